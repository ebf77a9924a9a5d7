"""The verdict on a phrase, from its compositionality, and the reason in plain words (docs/phrases.md).

The limits were chosen on the compounds that Reddy et al. (2011) had rated, and on model-labelled phrases.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from addcomp_spark.phrases.compositionality import Compositionality

VERDICTS = LITERAL, PARTLY, IDIOMATIC, UNKNOWN = "literal", "partly", "idiomatic", "unknown"
HEADLINES = {
    LITERAL: "literal",
    PARTLY: "partly literal",
    IDIOMATIC: "idiomatic",
    UNKNOWN: "too rare to tell",
}
MIN_COUNT = 5
_MAX_IDIOMATIC, _MIN_LITERAL = 0.38, 0.52
# A small corpus shows too few of a word's contexts, which makes many literal phrases look idiomatic. So an
# idiom must also lie this far below the reliability of those contexts, or else be under the second value.
_BELOW_RELIABILITY, _SURELY_IDIOMATIC = 0.25, 0.1
# A part has clearly lost its sense, or kept it, beyond these values of its literalness.
_MAX_LOST, _MIN_KEPT = 0.15, 0.8
# That matters only if it has this weight in the pooled figure, as "the" seldom has.
_MIN_WEIGHT = 0.25
# A verdict must lie so many standard errors from the opposite one.
_STANDARD_ERRORS = 1.5
# With a larger standard error, a figure between the two limits says nothing.
_MAX_ERROR_OF_PARTLY = 0.12
# A part needs this share of its occurrences outside the phrase to show what it means by itself.
MIN_OUTSIDE = 1 / 3


def verdicts(counts: np.ndarray, measured: Compositionality, outside: np.ndarray) -> np.ndarray:
    """``outside`` has a row for s and one for t, with the share of its occurrences outside the phrase."""
    figure, margin = measured.pooled, _STANDARD_ERRORS * measured.standard_error
    is_high = (figure >= _MIN_LITERAL) & (figure - margin > _MAX_IDIOMATIC)
    is_low = (figure <= _MAX_IDIOMATIC) & (figure + margin < _MIN_LITERAL)
    is_surely_low = figure <= max(measured.reliability - _BELOW_RELIABILITY, _SURELY_IDIOMATIC)
    is_between = (figure > _MAX_IDIOMATIC) & (figure < _MIN_LITERAL)
    parts = np.where(measured.weights > _MIN_WEIGHT, measured.of_parts, np.nan)
    has_lost_part, has_kept_part = (parts < _MAX_LOST).any(axis=0), (parts > _MIN_KEPT).any(axis=0)
    # The vector of a part that mostly occurs in the phrase is near the phrase's, so the sum is never far off.
    has_fixed_part = outside.min(axis=0) < MIN_OUTSIDE
    rules = [
        (counts < MIN_COUNT, UNKNOWN),
        (has_fixed_part, PARTLY),
        (is_high & has_lost_part, PARTLY),
        (is_low & has_kept_part, PARTLY),
        (is_high, LITERAL),
        (is_low & is_surely_low, IDIOMATIC),
        (is_between & (measured.standard_error <= _MAX_ERROR_OF_PARTLY), PARTLY),
    ]
    return np.select([holds for holds, _ in rules], [verdict for _, verdict in rules], UNKNOWN)


def reason(row: Mapping[str, Any]) -> str:
    """For a row with verdict, count, s, t, count_s, count_t, literal_s and literal_t."""
    if row["verdict"] == UNKNOWN:
        what = "It is" if row["count"] < MIN_COUNT else "It or its words are"
        return f"{what} too rare here to tell whether adding its words' vectors gives its meaning."
    if row["verdict"] == LITERAL:
        return "It is used in the same contexts as its words, so adding their vectors gives its meaning."
    if row["verdict"] == IDIOMATIC:
        return "It is used in other contexts than its words, so adding their vectors gives another meaning."
    if fixed := [row[part] for part in "st" if 1 - row["count"] / row[f"count_{part}"] < MIN_OUTSIDE]:
        names = " and of ".join(f"“{part}”" for part in dict.fromkeys(fixed))
        return f"Most uses of {names} are in this phrase, so adding comes near its meaning."
    literal = [row[part] for part in "st" if (row[f"literal_{part}"] or 0) >= _MIN_LITERAL]
    if len(literal) == 1:
        return f"Only “{literal[0]}” keeps its usual sense, so adding gives a part of its meaning."
    return "Some of its uses are like those of its words, so adding gives a part of its meaning."
