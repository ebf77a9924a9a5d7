"""The acronyms that a corpus defines, as search uses them: each stands for its long form, and the reverse."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.search.index import ACRONYM_COLUMNS, read_acronyms
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.corrections import read_corrections
from addcomp_spark.text.rules import Rules
from addcomp_spark.text.stems import forms_of, stems_of

# Only an acronym with a capital after its start, or one before a digit, can be told from a word.
CAPITALS = r".\p{Lu}|\p{Lu}\d"


def usual_meanings(definitions: pa.Table, in_capitals: Collection[str], rules: Rules) -> dict[str, Any]:
    """The ``ACRONYM_COLUMNS``, for each long form that has at least half of its acronym's definitions.

    ``in_capitals`` has the stems that are mostly written so. Any other acronym is also a word, as WHO is.
    """
    spellings: dict[tuple[str, str], tuple[str, str]] = {}
    of_pairs, of_acronyms = Counter[tuple[str, str]](), Counter[str]()
    order = [("count", "descending"), ("acronym", "ascending"), ("long_form", "ascending")]
    for row in definitions.sort_by(order).to_pylist():
        short, long = (" ".join(_stems(row[name], rules)) for name in ("acronym", "long_form"))
        if len(row["acronym"]) <= 2 and " " not in long:  # Two letters fit too many words by chance.
            continue
        spellings.setdefault((short, long), (row["acronym"], row["long_form"]))
        of_pairs[short, long] += row["count"]
        of_acronyms[short] += row["count"]
    rows = []
    for (short, long), count in of_pairs.items():
        acronym, long_form = spellings[short, long]
        if 2 * count < of_acronyms[short]:
            continue
        if any(stem in in_capitals for stem in short.split()):
            rows += [(short, long_form, ""), (long, acronym, "")]
        else:
            rows.append((short, long_form, acronym))
    columns = [
        [row[0].partition(" ")[0] for row in rows],
        *([row[index] for row in rows] for index in range(3)),
    ]
    return {
        name: pa.array(column, pa.string()) for name, column in zip(ACRONYM_COLUMNS, columns, strict=True)
    }


class Acronyms:
    """Those of a run that has the stage `search`. Phrases are compared by their stems."""

    def __init__(self, store: RunStore) -> None:
        self._rules, self._table = run_rules(store).rules, read_acronyms(store)
        self._dropped = {tuple(_stems(term, self._rules)) for term in read_corrections(store).drop}

    def equivalents(self, phrase: str) -> list[str]:
        """The long forms of an acronym, or the acronyms of a long form, as the corpus writes them."""
        stems = _stems(phrase, self._rules)
        return [other for span, other in self.find({phrase: stems})[phrase] if len(span) == len(stems)]

    def find(self, texts: Mapping[str, list[str]]) -> dict[str, list[tuple[range, str]]]:
        """From each text's stems: the indices of each acronym and long form, and what that stands for."""
        wanted = pa.array(set[str]().union(*texts.values()), pa.string())
        table = self._table.filter(pc.is_in(self._table["first_stem"], wanted))
        stems = pc.split_pattern(table["stems"].combine_chunks(), " ")
        lacking = stems.value_parent_indices().filter(pc.invert(pc.is_in(stems.flatten(), wanted)))
        rows = table.take(np.delete(np.arange(len(table)), lacking.to_numpy())).to_pydict().values()
        phrases: dict[str, list[_Phrase]] = defaultdict(list)
        for first, joined, equivalent, spelling in zip(*rows, strict=True):
            if not self._is_dropped(own := joined.split(" "), equivalent):
                phrases[first].append(_Phrase(own, equivalent, spelling))
        return {text: _longest_matches(text, stems, phrases) for text, stems in texts.items()}

    def _is_dropped(self, stems: list[str], equivalent: str) -> bool:
        if not self._dropped:
            return False
        return tuple(stems) in self._dropped or tuple(_stems(equivalent, self._rules)) in self._dropped


class _Phrase(NamedTuple):
    stems: list[str]
    equivalent: str
    spelling: str


def _longest_matches(
    text: str, stems: list[str], phrases: Mapping[str, list[_Phrase]]
) -> list[tuple[range, str]]:
    """One that lies inside another, as CSF does in G-CSF, is left out."""
    found = [
        (range(start, start + len(own)), equivalent)
        for start, stem in enumerate(stems)
        if stem in phrases
        for own, equivalent, spelling in phrases[stem]
        if stems[start : start + len(own)] == own and (not spelling or _is_typed_as(spelling, text))
    ]
    if len(found) < 2:
        return found
    spans = {span for span, _ in found}
    return [(span, other) for span, other in found if not any(_lies_inside(span, each) for each in spans)]


def _lies_inside(inner: range, outer: range) -> bool:
    return inner != outer and outer.start <= inner.start and inner.stop <= outer.stop


def _is_typed_as(acronym: str, text: str) -> bool:
    """Capitals say nothing in a longer text that is all in capitals."""
    return acronym in text and (text.strip() == acronym or not text.isupper())


def _stems(text: str, rules: Rules) -> list[str]:
    return stems_of([form for word in rules.words(text) for form in forms_of(word)], rules.language)
