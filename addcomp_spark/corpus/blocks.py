"""The stored corpus: blocks of integer tokens, with their boundaries and the text that they came from.

Each block numbers its own words, rare ones too. So text is read once, before the lexicon is known, and any
later threshold can be applied to it.

A *section* is a record of the input, or part of one that is very long or is plain text. Counting treats
sections as documents, and ``document_lengths`` gives theirs. documents/ joins them into whole records.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.block_files import read_columns, write_columns
from addcomp_spark.storage import layout
from addcomp_spark.storage.checked import RunPath
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.migrations import format2_blocks
from addcomp_spark.storage.store import RunStore
from addcomp_spark.text.markup import BREAK

_TOKEN_COLUMNS = "words", "word_of_spelling", "spelling_ids", "sentence_lengths", "document_lengths", "breaks"
_RECORD_COLUMNS = "records", "fields", "record_ids", "sentence_lengths", "document_lengths"


@dataclass(frozen=True)
class TokenBlock:
    """Whole sentences, none of them empty, in whole sections."""

    words: pa.Array  # distinct large_strings
    tokens: np.ndarray  # int32 indices into ``words``
    sentence_lengths: np.ndarray  # int32 numbers of tokens
    document_lengths: np.ndarray  # int32 numbers of sentences
    breaks: np.ndarray  # for each token, whether a break parts it from the one before it in its sentence

    @cached_property
    def sentence_starts(self) -> np.ndarray:
        """The position of each sentence's first token, and the position after the last token."""
        return _starts(self.sentence_lengths)

    @cached_property
    def section_starts(self) -> np.ndarray:
        return self.sentence_starts[_starts(self.document_lengths)]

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

    def without_unused_words(self) -> Self:
        words, tokens = _used(self.words, self.tokens)
        return replace(self, words=words, tokens=tokens)

    def write(self, file: Location) -> None:
        """The ids would shrink by two fifths, but a query would have to unpack them all to read a few."""
        write_columns(file, self._columns(), plain=["spelling_ids"])

    def _columns(self) -> dict[str, Any]:
        columns = {field.name: getattr(self, field.name) for field in fields(self)}
        columns["spelling_ids"] = columns.pop("tokens")  # Without its text, each word is its own spelling.
        columns["word_of_spelling"] = np.arange(len(self.words), dtype=np.int32)
        return columns | {"breaks": np.packbits(self.breaks)}

    def _kept_per_document(self, kept: np.ndarray) -> np.ndarray:
        documents = np.repeat(np.arange(len(self.document_lengths)), self.document_lengths)
        return np.bincount(documents[kept], minlength=len(self.document_lengths)).astype(np.int32)


class Sentence(NamedTuple):
    text: str
    spans: list[tuple[int, int]]  # each token's start and end in ``text``


class BlockRecords(NamedTuple):
    """A block's records without their text. The first two members are those of ``TextBlock``."""

    records: pa.Table
    fields: pa.Table
    tokens: np.ndarray  # for each record


class BlockOutline(NamedTuple):
    """Those members of ``TextBlock`` that are quick to read, and tell what the corpus is like."""

    words: pa.Array
    spellings: pa.Array
    sentence_lengths: np.ndarray
    document_lengths: np.ndarray
    breaks: np.ndarray  # eight to a byte
    records: pa.Table


@dataclass(frozen=True)
class TextBlock(TokenBlock):
    """A block with its text: each token's *spelling* as it was written, and the *gaps* between tokens."""

    spellings: pa.Array  # distinct large_strings
    spelling_ids: np.ndarray  # for each token, an index into ``spellings``
    gaps: pa.Array  # distinct large_strings. One between sentences holds a line end.
    gap_ids: np.ndarray  # for each token, the gap before it
    ending_ids: np.ndarray  # for each sentence, the gap after it
    # A row for each record, even an empty one: its ``file``, the ``chunk`` of the file that it was read in,
    # whether it ``continues`` a record of an earlier chunk, and whether the format ``is_typed``.
    records: pa.Table
    fields: pa.Table  # for each record
    record_ids: np.ndarray  # for each section

    def word_of_spelling(self) -> np.ndarray:
        """For each spelling, an index into ``words``."""
        words = np.zeros(len(self.spellings), np.int32)
        words[self.spelling_ids] = self.tokens
        return words

    def sentence(self, number: int, tokens: slice | None = None) -> Sentence:
        """As it was written, less any markup. ``tokens`` selects part of it, by positions in the block."""
        stop = self.sentence_starts[number + 1]
        tokens = tokens or slice(self.sentence_starts[number], stop)
        spellings = _few_strings(self.spellings, self.spelling_ids[tokens])
        first, *gaps = _few_strings(self.gaps, self.gap_ids[tokens])
        ending_id = self.ending_ids[number] if tokens.stop == stop else self.gap_ids[tokens.stop]
        gaps = [*map(_shown, gaps), _shown(self.gaps[ending_id].as_py().partition("\n")[0]).rstrip()]
        parts = [_shown(first.rpartition("\n")[2]).lstrip()]
        spans, start = [], len(parts[0])
        for spelling, gap in zip(spellings, gaps, strict=True):
            spans.append((start, start + len(spelling)))
            parts += spelling, gap
            start += len(spelling) + len(gap)
        return Sentence("".join(parts), spans)

    def keep_records(self, kept: np.ndarray) -> Self:
        """The block with only the records that a boolean mask marks."""
        block = self.keep_sentences(np.repeat(kept[self.record_ids], self.document_lengths))
        return replace(
            block.without_unused_words(),
            records=self.records.filter(kept),
            fields=self.fields.filter(kept),
            record_ids=(np.cumsum(kept, dtype=np.int32) - 1)[block.record_ids],
        )

    def keep_sentences(self, kept: np.ndarray) -> Self:
        tokens = np.repeat(kept, self.sentence_lengths)
        return replace(
            super().keep_sentences(kept),
            spelling_ids=self.spelling_ids[tokens],
            gap_ids=self.gap_ids[tokens],
            ending_ids=self.ending_ids[kept],
            record_ids=self.record_ids[self._kept_per_document(kept) > 0],
        )

    def without_unused_words(self) -> Self:
        spellings, ids = _used(self.spellings, self.spelling_ids)
        return replace(super().without_unused_words(), spellings=spellings, spelling_ids=ids)

    def _columns(self) -> dict[str, Any]:
        """A spelling is always the same word, so a small table stands in for ``tokens``."""
        columns = super()._columns() | {"spelling_ids": self.spelling_ids}
        columns["word_of_spelling"] = self.word_of_spelling()
        for name in "records", "fields":
            columns[name] = getattr(self, name).to_struct_array().combine_chunks()
        return columns


@dataclass(frozen=True)
class StoredBlock:
    file: RunPath
    tokens: int
    # A boolean mask of the sections to read, if not all. It may end at the last of them.
    sections: np.ndarray | None = field(default=None, kw_only=True, compare=False)
    # The block's words, if they are at hand, which spares unpacking them.
    words: pa.Array | None = field(default=None, kw_only=True, compare=False)

    def read(self) -> TokenBlock:
        return TokenBlock(**self._read_members(TokenBlock, _TOKEN_COLUMNS))

    def read_text(self) -> TextBlock:
        names = [*_TOKEN_COLUMNS, *(field.name for field in fields(TextBlock))]
        return TextBlock(**self._read_members(TextBlock, names))

    def read_records(self) -> BlockRecords:
        """It decodes no tokens."""
        columns = self._read_columns(_RECORD_COLUMNS)
        section_starts = _starts(columns["sentence_lengths"])[_starts(columns["document_lengths"])]
        tokens = np.bincount(columns["record_ids"], np.diff(section_starts), len(columns["records"]))
        return BlockRecords(columns["records"], columns["fields"], tokens.astype(np.int64))

    def read_outline(self) -> BlockOutline:
        columns = self._read_columns([*BlockOutline._fields, *_RECORD_COLUMNS])
        return BlockOutline(*(columns[name] for name in BlockOutline._fields))

    def read_record_ids(self) -> np.ndarray:
        return self._read_columns(_RECORD_COLUMNS)["record_ids"]

    def _read_members(self, kind: type[TokenBlock], names: Collection[str]) -> dict[str, Any]:
        known = {} if self.words is None else {"words": self.words.cast(pa.large_string())}
        columns = self._read_columns(set(names) - known.keys()) | known
        columns["breaks"] = np.unpackbits(columns["breaks"], count=len(columns["spelling_ids"])).view(bool)
        if self.sections is not None:
            columns |= _of_sections(columns, self.sections)
        columns["tokens"] = for_each_token(columns["word_of_spelling"], columns["spelling_ids"])
        return {field.name: columns[field.name] for field in fields(kind)}

    def _read_columns(self, names: Collection[str]) -> dict[str, Any]:
        content = self.file.read_mapped()
        columns = read_columns(content, names)
        if "record_ids" in names:
            if "record_ids" not in columns:
                columns |= format2_blocks.records_of(read_columns(content, format2_blocks.COLUMNS))
            columns |= {name: pa.Table.from_struct_array(columns[name]) for name in ("records", "fields")}
        return columns


def stored_blocks(store: RunStore) -> list[StoredBlock]:
    record = store.require(layout.TOKENS, "Run `addcomp count` to its end first.")
    folder = store.stored(layout.TOKENS)
    return [StoredBlock(folder / name, size) for name, size in record.stats["blocks"].items()]


def for_each_token(values: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """``values[ids]``, read-only, for ids that are in range. NumPy would first copy them, to widen them."""
    return pc.take(values, ids, boundscheck=False).to_numpy()


def _few_strings(strings: pa.Array, ids: np.ndarray) -> list[str]:
    """For a sentence's worth, this is quicker than ``take``."""
    return [strings[index].as_py() for index in ids.tolist()]


def _shown(gap: str) -> str:
    """Where markup was dropped, one space is left at most."""
    if BREAK not in gap:
        return gap
    return re.sub(" +", " ", gap.replace(BREAK, "")) or " "


def _starts(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths)])


def _used(strings: pa.Array, ids: np.ndarray) -> tuple[pa.Array, np.ndarray]:
    used = np.zeros(len(strings), bool)
    used[ids] = True
    return strings.filter(used), (np.cumsum(used, dtype=np.int32) - 1)[ids]


def _of_sections(columns: dict[str, Any], kept: np.ndarray) -> dict[str, Any]:
    """The columns that change when only some sections are kept. It copies only what it keeps."""
    sections = np.flatnonzero(np.diff(kept, prepend=False, append=False)).reshape(-1, 2)
    sentences = _starts(columns["document_lengths"])[sections]
    tokens = _starts(columns["sentence_lengths"])[sentences]
    ranges = {"document_lengths": sections, "record_ids": sections}
    ranges |= {"sentence_lengths": sentences, "ending_ids": sentences}
    ranges |= {"spelling_ids": tokens, "gap_ids": tokens, "breaks": tokens}
    return {
        name: np.concatenate([column[:0], *(column[start:stop] for start, stop in ranges[name].tolist())])
        for name, column in columns.items()
        if name in ranges
    }
