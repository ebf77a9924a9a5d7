"""From the text of a query to forms that the corpus has."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.model.spelling import MAX_SPELT_LENGTH, alphabet_of, corrections
from addcomp_spark.search.index import SearchIndex
from addcomp_spark.text.rules import Rules
from addcomp_spark.text.stems import forms_of, stems_of

# Of each part of a compound.
_MIN_PART_LENGTH = 3


class Form(NamedTuple):
    form: str
    occurrences: int
    stem: int


class ParsedQuery(NamedTuple):
    forms: list[Form]
    # The words that the corpus lacks in any inflection, each with what was taken for it, if anything.
    unknown: dict[str, str]


def parse_queries(texts: Sequence[str], rules: Rules, index: SearchIndex) -> list[ParsedQuery]:
    """Two words also stand for their compound if the corpus has it, as "wind farm" does for "windfarm"."""
    typed = [[form for word in rules.words(text) for form in forms_of(word)] for text in texts]
    compounds = [[a + b for a, b in pairwise(forms) if _may_compound(a, b)] for forms in typed]
    words = set(chain.from_iterable(typed))
    known = _inflections(words.union(*compounds), rules.language, index)
    guesses = _guesses(words - known.keys(), index)
    queries = []
    for forms, joined in zip(typed, compounds, strict=True):
        found = [known[form] for form in [*forms, *joined] if form in known]
        unknown = {form: guesses[form] for form in forms if form not in known}
        found += chain.from_iterable(unknown.values())
        queries.append(ParsedQuery(found, {a: " ".join(each.form for each in b) for a, b in unknown.items()}))
    return queries


def _may_compound(first: str, second: str) -> bool:
    return min(len(first), len(second)) >= _MIN_PART_LENGTH and (first + second).isalpha()


def _inflections(words: Collection[str], language: str, index: SearchIndex) -> dict[str, Form]:
    """For each word that has one: its own form, or else the commonest one of its stem."""
    known = _look_up(words, index)
    missing = [word for word in words if word not in known]
    stems = stems_of(missing, language)
    numbers = np.flatnonzero(pc.is_in(index.stems, pa.array(stems, pa.string())).to_numpy())
    names = dict(zip(numbers.tolist(), index.stems.take(numbers).to_pylist(), strict=True))
    forms = _forms(index.forms.filter(np.isin(index.forms["stem"].to_numpy(), numbers)))
    by_stem = {names[form.stem]: form for form in sorted(forms, key=_frequency)}
    return known | {word: by_stem[stem] for word, stem in zip(missing, stems, strict=True) if stem in by_stem}


def _guesses(words: Collection[str], index: SearchIndex) -> dict[str, list[Form]]:
    """For each word, the commonest form that is one edit away, or else the two forms that it is made of."""
    if not words:
        return {}
    alphabet = alphabet_of(index.table.forms or index.forms["form"].to_pylist())
    edits = {word: corrections(word, alphabet) for word in words}
    halves = [half for word in words for split in _splits(word) for half in split]
    known = _look_up([*chain.from_iterable(edits.values()), *halves], index)

    def guess(word: str) -> list[Form]:
        options = [[known[form]] for form in known.keys() & edits[word]] or [
            [known[first], known[last]] for first, last in _splits(word) if first in known and last in known
        ]
        return max(options, key=lambda forms: min(map(_frequency, forms)), default=[])

    return {word: guess(word) for word in words}


def _splits(word: str) -> list[list[str]]:
    cuts = range(len(word)) if len(word) <= MAX_SPELT_LENGTH else []
    return [[word[:cut], word[cut:]] for cut in cuts if _may_compound(word[:cut], word[cut:])]


def _look_up(words: Collection[str], index: SearchIndex) -> dict[str, Form]:
    is_wanted = pc.is_in(index.forms["form"], pa.array(words, pa.string()))
    return {form.form: form for form in _forms(index.forms.filter(is_wanted))}


def _forms(table: pa.Table) -> list[Form]:
    return list(map(Form, *table.to_pydict().values()))


def _frequency(form: Form) -> tuple[int, str]:
    return form.occurrences, form.form
