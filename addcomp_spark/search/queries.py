"""From the text of a query to forms that the corpus has."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.model.spelling import MAX_SPELT_LENGTH, WILDCARD, edits1
from addcomp_spark.search.acronyms import Acronyms
from addcomp_spark.search.index import SearchIndex
from addcomp_spark.text.rules import Rules
from addcomp_spark.text.stems import forms_of, stems_of

# Of each part of a compound.
_MIN_PART_LENGTH = 3
# An acronym or a long form that is a smaller share of the query's words is not expanded.
_MIN_EXPANDED_SHARE = 0.2


class Form(NamedTuple):
    form: str
    occurrences: int
    stem: int


class Term(NamedTuple):
    """A stem of a query. If it is in an acronym or a long form, it has the stems of what that stands for."""

    stem: int
    equivalents: tuple[tuple[int, ...], ...] = ()
    # What a use of an equivalent counts for: the share of the query's words that it replaces.
    # A longer query has other words to find its documents by, and is led astray more often than helped.
    share: float = 0

    def also(self, phrase: tuple[int, ...], share: float) -> Term:
        return Term(self.stem, tuple(sorted({*self.equivalents, phrase})), max(self.share, share))


class ParsedQuery(NamedTuple):
    forms: list[Form]
    terms: list[Term]  # for each form
    # The words that the corpus lacks in any inflection, each with what was taken for it, if anything.
    unknown: dict[str, str]
    # What its acronyms and long forms stand for, each with its share of the query's words.
    expansions: dict[str, float]


def parse_queries(
    texts: Sequence[str], rules: Rules, index: SearchIndex, acronyms: Acronyms
) -> list[ParsedQuery]:
    """Two words also stand for their compound if the corpus has it, as "wind farm" does for "windfarm"."""
    cut = cache(forms_of)

    @cache
    def forms_in(text: str) -> list[str]:
        return list(chain.from_iterable(map(cut, rules.words(text))))

    compounds = {text: _compounds(pairwise(forms_in(text))) for text in texts}
    words = list(set(chain.from_iterable(map(forms_in, texts))))
    stems = dict(zip(words, stems_of(words, rules.language), strict=True))
    matches = acronyms.find({text: [stems[form] for form in forms_in(text)] for text in texts})
    for text, found in matches.items():
        found[:] = [each for each in found if len(each[0]) / len(forms_in(text)) >= _MIN_EXPANDED_SHARE]
    others = [forms_in(other) for own in matches.values() for _, other in own]
    known = _inflections({*words}.union(*compounds.values(), *others), rules.language, index)
    guesses = _guesses(stems.keys() - known.keys(), index)
    plain = {stem: Term(stem) for stem in {form.stem for form in chain(known.values(), *guesses.values())}}

    def parse(text: str) -> ParsedQuery:
        typed = forms_in(text)
        unknown = {form: guesses[form] for form in typed if form not in known}
        forms = [known[form] for form in [*typed, *compounds[text]] if form in known]
        forms += chain.from_iterable(unknown.values())
        terms, expansions = [plain[form.stem] for form in forms], {}
        for span, other in matches[text]:
            share = len(span) / len(typed)
            phrase = tuple(known[form].stem for form in forms_in(other) if form in known)
            if not {form.stem for form in forms}.issuperset(phrase):
                expansions[other] = share
                replaced = {known[form].stem for form in typed[span.start : span.stop] if form in known}
                terms = [term.also(phrase, share) if term.stem in replaced else term for term in terms]
        meant = {word: " ".join(each.form for each in guess) for word, guess in unknown.items()}
        return ParsedQuery(forms, terms, meant, expansions)

    return list(map(parse, texts))


def _compounds(pairs: Iterable[tuple[str, str]]) -> list[str]:
    joined = [first + last for first, last in pairs if len(first) >= _MIN_PART_LENGTH <= len(last)]
    return list(filter(str.isalpha, joined))


def _inflections(words: Collection[str], language: str, index: SearchIndex) -> dict[str, Form]:
    """For each word that has one: its own form, or else the commonest one of its stem."""
    known = _look_up(pa.array(words, pa.string()), index)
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
    edits, owners = _corrections(words, index.alphabet)
    halves = pa.array([half for word in words for split in _splits(word) for half in split], pa.string())
    known = _look_up(pa.concat_arrays([edits, halves]), index)
    found = pc.indices_nonzero(pc.is_in(edits, pa.array(known, pa.string()))).to_numpy()
    near: list[list[list[Form]]] = [[] for _ in words]
    for owner, form in zip(owners[found].tolist(), edits.take(found).to_pylist(), strict=True):
        near[owner].append([known[form]])

    def guess(word: str, options: list[list[Form]]) -> list[Form]:
        options = options or [
            [known[first], known[last]] for first, last in _splits(word) if first in known and last in known
        ]
        return max(options, key=lambda forms: min(map(_frequency, forms)), default=[])

    return {word: guess(word, options) for word, options in zip(words, near, strict=True)}


def _corrections(words: Collection[str], alphabet: set[str]) -> tuple[pa.Array, np.ndarray]:
    """What ``corrections`` gives all the words, and for each spelling the index of its word."""
    of_words = [list(edits1(word)) for word in words]
    patterns = pa.array(chain.from_iterable(of_words), pa.string())
    owners = np.repeat(np.arange(len(words)), list(map(len, of_words)))
    has_wildcard = pc.match_substring(patterns, WILDCARD).to_numpy(zero_copy_only=False)
    unfilled = patterns.filter(has_wildcard)
    filled = [pc.replace_substring(unfilled, WILDCARD, letter) for letter in alphabet]
    spellings = pa.concat_arrays([patterns.filter(~has_wildcard), *filled])
    return spellings, np.append(owners[~has_wildcard], np.tile(owners[has_wildcard], len(alphabet)))


def _splits(word: str) -> list[list[str]]:
    cuts = (
        range(_MIN_PART_LENGTH, len(word) - _MIN_PART_LENGTH + 1)
        if word.isalpha() and len(word) <= MAX_SPELT_LENGTH
        else []
    )
    return [[word[:cut], word[cut:]] for cut in cuts]


def _look_up(words: pa.Array, index: SearchIndex) -> dict[str, Form]:
    is_wanted = pc.is_in(index.forms["form"], words)
    return {form.form: form for form in _forms(index.forms.filter(is_wanted))}


def _forms(table: pa.Table) -> list[Form]:
    return list(map(Form, *table.to_pydict().values()))


def _frequency(form: Form) -> tuple[int, str]:
    return form.occurrences, form.form
