"""From occurrences to their sentences, as they were written."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.documents.matcher import ranges_at
from addcomp_spark.documents.parts import IndexPart
from addcomp_spark.documents.table import STANDARD_COLUMNS, Documents

# A sentence may be a whole corpus, so it is cut this many words from the phrase.
REACH = 100

_TEXTS = dict.fromkeys(("sentence", "before", "match", "after", "file"), pa.string())
_SCHEMA = pa.schema(_TEXTS | {"row": pa.int64()})


def quote(documents: Documents, occurrences: pa.Table, reach: int = REACH) -> pa.Table:
    """A row of ``find_examples`` for each occurrence, in their order. Only their sections are read."""
    blocks = set(occurrences["block"].unique().to_pylist())
    parts = [part for part in documents.parts if str(part.block.file) in blocks]
    numbered = occurrences.append_column("row", pa.array(np.arange(len(occurrences))))
    quoted = documents.map(partial(_quote_block, numbered, reach), parts)
    table = pa.concat_tables([_SCHEMA.empty_table(), *quoted]).sort_by("row").drop_columns("row")
    sources = documents.take(occurrences["document"].to_numpy())
    table = table.append_column("document", pc.coalesce(sources["title"], sources["id"].cast(pa.string())))
    table = table.append_column("id", sources["id"]).append_column("number", occurrences["document"])
    fields = sources.drop_columns(list(STANDARD_COLUMNS))
    return table.append_column("fields", fields.to_struct_array()) if fields.num_columns else table


def _quote_block(occurrences: pa.Table, reach: int, part: IndexPart) -> pa.Table:
    own = occurrences.filter(pc.equal(occurrences["block"], str(part.block.file)))
    distinct, sections = np.unique(own["section"], return_inverse=True)
    block = replace(part.block, sections=np.bincount(distinct) > 0).read_text()
    starts = block.section_starts[sections] + own["offset"].to_numpy()
    files = block.records["file"].take(block.record_ids[sections]).to_pylist()
    sentences = ranges_at(block.sentence_starts, starts)
    rows = []
    for start, length, sentence, file, row in zip(
        starts.tolist(), own["length"].to_pylist(), sentences, files, own["row"].to_pylist(), strict=True
    ):
        first, end = block.sentence_starts[sentence : sentence + 2].tolist()
        shown = slice(max(first, start - reach), min(end, start + length + reach))
        text, spans = block.sentence(sentence, shown)
        left, right = spans[start - shown.start][0], spans[start + length - 1 - shown.start][1]
        before = f"… {text[spans[0][0] : left]}" if shown.start > first else text[:left]
        match, after = text[left:right], text[right:] + (" …" if shown.stop < end else "")
        values = before + match + after, before, match, after, file or None, row
        rows.append(dict(zip(_SCHEMA.names, values, strict=True)))
    return pa.Table.from_pylist(rows, _SCHEMA)
