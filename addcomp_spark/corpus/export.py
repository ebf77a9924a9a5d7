"""The stored corpus as text of format `tokens`, for other tools to read."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.corpus.blocks import TokenBlock, stored_blocks
from addcomp_spark.storage.exports import check_destination, open_export
from addcomp_spark.storage.locate import PathLike, locate
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore


def write_tokens(
    store: RunStore, path: PathLike, *, overwrite: bool = False, keep_breaks: bool = False
) -> Location:
    """One sentence a line and a blank line between documents, packed if the name ends in .gz or the like."""
    blocks, file = stored_blocks(store), locate(path)
    check_destination(file, store, overwrite)
    with progress.step("Writing the tokens"), open_export(file) as stream:
        for number, block in enumerate(blocks):
            stream.write(b"\n" if number else b"")
            stream.write(as_text(cut_at_breaks(block.read()) if keep_breaks else block.read()))
            progress.advance(number + 1, len(blocks))
    return file


def cut_at_breaks(block: TokenBlock) -> TokenBlock:
    """With a new sentence at each break, which is how format `tokens` can keep a phrase from crossing it."""
    sentence_ends = np.cumsum(block.sentence_lengths)
    document_ends = sentence_ends[np.cumsum(block.document_lengths) - 1]
    ends = np.union1d(sentence_ends, np.flatnonzero(block.breaks))
    documents = np.diff(np.searchsorted(ends, document_ends, side="right"), prepend=0)
    return TokenBlock(
        block.words, block.tokens, np.diff(ends, prepend=0), documents, np.zeros_like(block.breaks)
    )


def as_text(block: TokenBlock) -> bytes:
    text = block.words.take(block.tokens)
    for lengths, separator in (
        (block.sentence_lengths, " "),
        (block.document_lengths, "\n"),
        ([len(block.document_lengths)], "\n\n"),
    ):
        groups = pa.LargeListArray.from_arrays(np.concatenate([[0], np.cumsum(lengths)]), text)
        text = pc.binary_join(groups, pa.scalar(separator, text.type))
    return text[0].as_buffer().to_pybytes() + b"\n"
