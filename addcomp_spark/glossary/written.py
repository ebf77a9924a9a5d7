"""The text of many spans of a block at once."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import TextBlock
from addcomp_spark.counting.stemmed import ranges
from addcomp_spark.text.markup import BREAK


def as_written(block: TextBlock, starts: np.ndarray, stops: np.ndarray) -> pa.Array:
    """Each span of tokens with the gaps inside it, in which any white space becomes one space."""
    lengths, tokens = stops - starts, ranges(starts, stops - starts)
    nothing = pa.array([""], block.gaps.type)
    gaps = _plain(block.gaps)
    gap_ids = len(block.spellings) + 1 + block.gap_ids[tokens].astype(np.int64)
    gap_ids[np.cumsum(lengths) - lengths] = len(block.spellings)
    ids = np.column_stack([gap_ids, block.spelling_ids[tokens]]).ravel()
    pieces = pa.concat_arrays([block.spellings, nothing, gaps]).take(ids)
    return pc.binary_join(
        pa.LargeListArray.from_arrays(np.append(0, 2 * np.cumsum(lengths)), pieces), nothing[0]
    )


def sentences_as_written(block: TextBlock, numbers: np.ndarray) -> pa.Array:
    """With the punctuation before their first token and after their last."""
    starts, stops = block.sentence_starts[numbers], block.sentence_starts[numbers + 1]
    # The gap between two sentences is parted by a line end.
    openings = _plain(pc.replace_substring_regex(block.gaps, r"(?s).*\n", "")).take(block.gap_ids[starts])
    endings = _plain(pc.replace_substring_regex(block.gaps, r"(?s)\n.*", "")).take(block.ending_ids[numbers])
    parts = openings, as_written(block, starts, stops), endings
    return pc.utf8_trim_whitespace(pc.binary_join_element_wise(*parts, pa.scalar("", block.gaps.type)))


def matches(strings: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(strings, pattern).to_numpy(zero_copy_only=False)


def _plain(gaps: pa.Array) -> pa.Array:
    """Where markup was dropped, one space is left at most."""
    gaps = pc.replace_substring(pc.replace_substring_regex(gaps, f"^{BREAK}+$", " "), BREAK, "")
    return pc.replace_substring_regex(gaps, r"[\s\pZ\pC]+", " ")
