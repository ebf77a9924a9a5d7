"""The part of a passage that shows best why it was found."""

from collections.abc import Mapping
from heapq import nlargest
from typing import Any

import numpy as np

from addcomp_spark.corpus.blocks import StoredBlock, TextBlock
from addcomp_spark.documents.matcher import ranges_at
from addcomp_spark.text.stems import forms_of, stems_of

MAX_TOKENS = 50
# In a long sentence, so many tokens are shown before the first match.
_LEAD_IN = 8
# So many more may be shown to finish a sentence.
_RUN_ON = 25
# A stem with less than this share of the highest weight, such as that of "the", is not marked.
_MIN_MARKED_SHARE = 0.1
_MAX_MARKED_STEMS = 50


def snippet(
    stored: StoredBlock, start: int, stop: int, weights: Mapping[str, float], language: str
) -> dict[str, Any]:
    """``stored`` is cut to the passage's section. ``weights`` are those of the query's stems."""
    block, threshold = stored.read_text(), _MIN_MARKED_SHARE * max(weights.values())
    heaviest = nlargest(_MAX_MARKED_STEMS, weights, key=weights.__getitem__)
    marked = {stem for stem in heaviest if weights[stem] >= threshold}
    words = block.words.take(block.tokens[start:stop]).to_pylist()
    stems = [marked.intersection(stems_of(forms_of(word), language)) for word in words]
    matches = [position for position, own in enumerate(stems, start) if own]
    sentences = block.sentence_starts[(block.sentence_starts > start) & (block.sentence_starts < stop)]

    def weight(first: int) -> float:
        return sum(weights[stem] for stem in sorted(set().union(*stems[first - start :][:MAX_TOKENS])))

    whole = [start, *sentences.tolist()]
    first = max([*whole, *(max(start, match - _LEAD_IN) for match in matches)], key=weight)
    last = max([first, *(match for match in matches if match < first + MAX_TOKENS)])
    ends = [end for end in [*sentences.tolist(), stop] if last < end <= first + MAX_TOKENS + _RUN_ON]
    end = min(ends, key=lambda end: abs(end - first - MAX_TOKENS), default=first + MAX_TOKENS)
    return _quote(block, first, end, set(matches))


def _quote(block: TextBlock, start: int, stop: int, matches: set[int]) -> dict[str, Any]:
    """The ``passage`` as it was written, and the start and end of each of its ``matches``."""
    bounds, spans = block.sentence_starts, []
    text = "" if start in bounds else "… "
    first, last = ranges_at(bounds, np.array([start, stop - 1]))
    for number in range(first, last + 1):
        tokens = range(max(start, bounds[number]), min(stop, bounds[number + 1]))
        sentence = block.sentence(number, slice(tokens.start, tokens.stop))
        found = [span for token, span in zip(tokens, sentence.spans, strict=True) if token in matches]
        spans += [(len(text) + begin, len(text) + end) for begin, end in found]
        text += f"{sentence.text} "
    return {"passage": text[:-1] if stop in bounds else f"{text}…", "matches": spans}
