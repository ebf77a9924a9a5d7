"""The terms that are units by themselves, and so can be offered as neighbours.

The list of terms is generous, since a doubtful one does little harm to a text's vector. Among neighbours it
does: "the king" and "york city" lie nearer to "king" and "new york" than any real answer.
"""

from collections.abc import Iterator, Mapping

# Each end word must add this to the gain. The "the" of a name adds about 1, and "cells" in biology more.
_MIN_ADDED_GAIN = 1.25
# A term with this share of its occurrences inside one longer term is a fragment of it.
_FRAGMENT_SHARE = 0.7


def whole_terms(gains: Mapping[str, float], counts: Mapping[str, int]) -> set[str]:
    """Those of the terms in ``counts`` that have no loose word at an end, and are no fragment."""
    tight = {term for term in counts if _added_gain(term, gains) >= _MIN_ADDED_GAIN}
    fragments = {
        part
        for term in tight
        for part in _sub_phrases(term)
        if part in counts and counts[term] >= _FRAGMENT_SHARE * counts[part]
    }
    return tight - fragments


def _added_gain(term: str, gains: Mapping[str, float]) -> float:
    without_first, without_last = term.partition(" ")[2], term.rpartition(" ")[0]
    return gains[term] - max(gains.get(without_first, 0), gains.get(without_last, 0))


def _sub_phrases(term: str) -> Iterator[str]:
    words = term.split(" ")
    for length in range(2, len(words)):
        for start in range(len(words) - length + 1):
            yield " ".join(words[start : start + length])
