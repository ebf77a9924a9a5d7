"""The stored corpus: blocks of integer tokens, with their boundaries and the text that they came from.

Each block numbers its own words, rare ones too. So text is read once, before the lexicon is known, and any
later threshold can be applied to it.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.block_files import read_columns, write_columns
from addcomp_spark.storage import layout
from addcomp_spark.storage.checked import Readable
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore
from addcomp_spark.text.markup import BREAK


@dataclass(frozen=True)
class TokenBlock:
    """Whole sentences, none of them empty, in whole documents."""

    words: pa.Array  # distinct large_strings
    tokens: np.ndarray  # int32 places in ``words``
    sentence_lengths: np.ndarray  # int32 numbers of tokens
    document_lengths: np.ndarray  # int32 numbers of sentences
    breaks: np.ndarray  # for each token, whether a break parts it from the one before it in its sentence

    def keep_sentences(self, kept: np.ndarray) -> Self:
        """The block with only the sentences that a boolean mask marks. ``words`` stays as it is."""
        lengths = self._kept_per_document(kept)
        tokens = np.repeat(kept, self.sentence_lengths)
        return replace(
            self,
            tokens=self.tokens[tokens],
            sentence_lengths=self.sentence_lengths[kept],
            document_lengths=lengths[lengths > 0],
            breaks=self.breaks[tokens],
        )

    def write(self, file: Location) -> None:
        write_columns(file, self._columns())

    def _columns(self) -> dict[str, Any]:
        columns = {field.name: getattr(self, field.name) for field in fields(self)}
        return columns | {"breaks": np.packbits(self.breaks)}

    def _kept_per_document(self, kept: np.ndarray) -> np.ndarray:
        documents = np.repeat(np.arange(len(self.document_lengths)), self.document_lengths)
        return np.bincount(documents[kept], minlength=len(self.document_lengths)).astype(np.int32)


class Sentence(NamedTuple):
    text: str
    spans: list[tuple[int, int]]  # each token's start and end in ``text``


class Origin(NamedTuple):
    file: str
    label: str | None  # what the file calls the document, such as an article's title


@dataclass(frozen=True)
class TextBlock(TokenBlock):
    """A block with its text: each token's *spelling* as it was written, and the *gaps* between tokens."""

    spellings: pa.Array  # distinct large_strings
    spelling_ids: np.ndarray  # for each token, a place in ``spellings``
    gaps: pa.Array  # distinct large_strings. One between sentences holds a line end.
    gap_ids: np.ndarray  # for each token, the gap before it
    ending_ids: np.ndarray  # for each sentence, the gap after it
    files: pa.Array  # for each origin
    labels: pa.Array  # for each origin
    origin_ids: np.ndarray  # for each document

    def sentence(self, number: int) -> Sentence:
        """As it was written, less any markup."""
        tokens = slice(self._sentence_starts[number], self._sentence_starts[number + 1])
        spellings = self.spellings.take(self.spelling_ids[tokens]).to_pylist()
        first, *gaps = self.gaps.take(self.gap_ids[tokens]).to_pylist()
        ending = self.gaps[self.ending_ids[number]].as_py()
        gaps = [*map(_shown, gaps), _shown(ending.partition("\n")[0]).rstrip()]
        parts = [_shown(first.rpartition("\n")[2]).lstrip()]
        spans, start = [], len(parts[0])
        for spelling, gap in zip(spellings, gaps, strict=True):
            spans.append((start, start + len(spelling)))
            parts += spelling, gap
            start += len(spelling) + len(gap)
        return Sentence("".join(parts), spans)

    def origin(self, document: int) -> Origin:
        place = self.origin_ids[document]
        return Origin(self.files[place].as_py(), self.labels[place].as_py())

    def keep_sentences(self, kept: np.ndarray) -> Self:
        tokens = np.repeat(kept, self.sentence_lengths)
        return replace(
            super().keep_sentences(kept),
            spelling_ids=self.spelling_ids[tokens],
            gap_ids=self.gap_ids[tokens],
            ending_ids=self.ending_ids[kept],
            origin_ids=self.origin_ids[self._kept_per_document(kept) > 0],
        )

    @cached_property
    def _sentence_starts(self) -> np.ndarray:
        return np.concatenate([[0], np.cumsum(self.sentence_lengths)])

    def _columns(self) -> dict[str, Any]:
        """A spelling is always the same word, so a small table stands in for ``tokens``."""
        columns = super()._columns()
        columns["word_of_spelling"] = np.zeros(len(self.spellings), np.int32)
        columns["word_of_spelling"][self.spelling_ids] = columns.pop("tokens")
        return columns


@dataclass(frozen=True)
class StoredBlock:
    file: Readable
    tokens: int

    def read(self) -> TokenBlock:
        return TokenBlock(**_read_fields(self.file.read_bytes(), TokenBlock))

    def read_text(self) -> TextBlock:
        return TextBlock(**_read_fields(self.file.read_bytes(), TextBlock))


def stored_blocks(store: RunStore) -> list[StoredBlock]:
    record = store.require(layout.TOKENS, "Run `addcomp count` to its end first.")
    folder = store.stored(layout.TOKENS)
    return [StoredBlock(folder / name, size) for name, size in record.stats["blocks"].items()]


def _shown(gap: str) -> str:
    """Where markup was dropped, one space is left at most."""
    if BREAK not in gap:
        return gap
    return re.sub(" +", " ", gap.replace(BREAK, "")) or " "


def _read_fields(content: bytes, kind: type[TokenBlock]) -> dict[str, Any]:
    """The fields of this kind of block."""
    names = [field.name for field in fields(kind)]
    columns = read_columns(content, {*names, "spelling_ids", "word_of_spelling"})
    if "tokens" not in columns:
        columns["tokens"] = columns["word_of_spelling"].take(columns["spelling_ids"])
    columns["breaks"] = np.unpackbits(columns["breaks"], count=len(columns["tokens"])).view(bool)
    return {name: columns[name] for name in names if name in columns}
