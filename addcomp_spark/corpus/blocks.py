"""The stored corpus: blocks of integer tokens with their sentence and document boundaries.

Each block numbers its own words, rare ones too. So text is read once, before the lexicon is known, and any
later threshold can be applied to it.
"""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np
import pyarrow as pa

from addcomp_spark.storage import layout
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore

# Writers close a block at the first document boundary past this size.
BLOCK_TOKENS = 2_000_000


@dataclass(frozen=True)
class TokenBlock:
    """Whole sentences, none of them empty, in whole documents."""

    words: pa.Array  # distinct large_strings
    tokens: np.ndarray  # int32 places in ``words``
    sentence_lengths: np.ndarray  # int32 numbers of tokens
    document_lengths: np.ndarray  # int32 numbers of sentences
    breaks: np.ndarray  # for each token, whether punctuation or dropped markup stands before it

    def keep_sentences(self, kept: np.ndarray) -> TokenBlock:
        """The block with only the sentences that a boolean mask marks. ``words`` stays as it is."""
        documents = np.repeat(np.arange(len(self.document_lengths)), self.document_lengths)
        lengths = np.bincount(documents[kept]).astype(np.int32)
        tokens = np.repeat(kept, self.sentence_lengths)
        return TokenBlock(
            self.words,
            self.tokens[tokens],
            self.sentence_lengths[kept],
            lengths[lengths > 0],
            self.breaks[tokens],
        )

    def write(self, file: Location) -> None:
        """As an Arrow file of one row, with a list for each field."""
        values = {field.name: pa.array(getattr(self, field.name)) for field in fields(self)[:-1]}
        row = pa.record_batch({k: pa.LargeListArray.from_arrays([0, len(v)], v) for k, v in values.items()})
        options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
        with file.create() as stream, pa.ipc.new_file(stream, row.schema, options=options) as writer:
            writer.write_batch(row)

    @staticmethod
    def read(file: Location) -> TokenBlock:
        options = pa.ipc.IpcReadOptions(use_threads=False)
        row = pa.ipc.open_file(pa.py_buffer(file.read_bytes()), options=options).get_batch(0)
        words, *numbers = (row[field.name].values for field in fields(TokenBlock)[:-1])
        tokens, sentences, documents = (array.to_numpy() for array in numbers)
        return TokenBlock(words, tokens, sentences, documents, np.zeros(len(tokens), bool))


@dataclass(frozen=True)
class StoredBlock:
    file: Location
    tokens: int

    def read(self) -> TokenBlock:
        return TokenBlock.read(self.file)


def stored_blocks(store: RunStore) -> list[StoredBlock]:
    record = store.require(layout.TOKENS, "Run `addcomp count` to its end first.")
    return [
        StoredBlock(store.root / layout.TOKENS / name, size) for name, size in record.stats["blocks"].items()
    ]
