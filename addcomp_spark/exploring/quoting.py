"""From occurrences to their sentences, as they were written."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import StoredBlock, TextBlock, TokenBlock, stored_blocks
from addcomp_spark.exploring.search import BlockCounter, sentences_at
from addcomp_spark.storage.store import RunStore

SCHEMA = pa.schema(dict.fromkeys(("sentence", "before", "match", "after", "file", "document"), pa.string()))
# A sentence may be a whole corpus, so it is cut this many words from the phrase.
REACH = 100


def quote(store: RunStore, occurrences: pa.Table, reach: int = REACH) -> pa.Table:
    """A row for each occurrence, in their order. Only the blocks that hold one are read."""
    if not len(occurrences):
        return SCHEMA.empty_table()
    names = set(occurrences["block"].unique().to_pylist())
    blocks = [block for block in stored_blocks(store) if str(block.file) in names]
    numbered = occurrences.append_column("row", pa.array(np.arange(len(occurrences))))
    quoted = BlockCounter(partial(_quote_block, numbered, reach)).run(store, blocks)
    return quoted.sort_by("row").drop_columns("row")


def source_of(example: Mapping[str, Any]) -> str:
    """In short: the document's title or, if it has none, its file's name."""
    return example["document"] or PurePosixPath(example["file"] or "").name


def _quote_block(occurrences: pa.Table, reach: int, stored: StoredBlock) -> pa.Table:
    own = occurrences.filter(pc.equal(occurrences["block"], str(stored.file)))
    block = stored.read_text() or stored.read()
    starts, stops = own["start"].to_numpy(), own["stop"].to_numpy()
    sentences, firsts, ends = sentences_at(block, starts)
    documents = np.searchsorted(np.cumsum(block.document_lengths), sentences, side="right")
    rows = []
    for start, stop, sentence, first, end, document in zip(
        starts, stops, sentences, firsts, ends, documents, strict=True
    ):
        shown = slice(max(first, start - reach), min(end, stop + reach))
        text, spans = _excerpt(block, shown, sentence if shown.stop == end else None)
        left, right = spans[start - shown.start][0], spans[stop - 1 - shown.start][1]
        before = f"… {text[spans[0][0] : left]}" if shown.start > first else text[:left]
        match, after = text[left:right], text[right:] + (" …" if shown.stop < end else "")
        record = block.record_ids[document]
        file, title = block.records["file"][record].as_py(), block.fields["title"][record].as_py()
        values = before + match + after, before, match, after, file or None, title
        rows.append(dict(zip(SCHEMA.names, values, strict=True)))
    return pa.Table.from_pylist(rows, SCHEMA).append_column("row", own["row"])


def _excerpt(block: TokenBlock, tokens: slice, ending: int | None) -> tuple[str, list[tuple[int, int]]]:
    """Some tokens of a sentence, and each one's span. ``ending`` is that sentence, if they end it."""
    if not isinstance(block, TextBlock):
        words = block.words.take(block.tokens[tokens]).to_pylist()
        stops = np.cumsum([len(word) + 1 for word in words]) - 1
        return " ".join(words), [(stop - len(word), stop) for word, stop in zip(words, stops, strict=True)]
    alone = replace(
        block,
        sentence_lengths=np.array([tokens.stop - tokens.start]),
        spelling_ids=block.spelling_ids[tokens],
        gap_ids=block.gap_ids[tokens],
        ending_ids=block.gap_ids[[tokens.stop]] if ending is None else block.ending_ids[[ending]],
    )
    return alone.sentence(0)
