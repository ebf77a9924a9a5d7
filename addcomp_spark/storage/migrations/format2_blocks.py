"""The records of a block of run format 2. This describes a release, and never changes."""

from typing import Any

import numpy as np
import pyarrow as pa

COLUMNS = "files", "labels", "origin_ids", "document_lengths"
_PSEUDO_DOCUMENT_SENTENCES = 100


def records_of(columns: dict[str, Any]) -> dict[str, Any]:
    """Format 2 has an *origin* for each section: a file, and a label if the record had a title or an id.

    An origin with a label is one record. So is plain text, which was cut into sections of equal length.
    In any other origin, each section was a record.
    """
    origins, lengths = columns["origin_ids"], columns["document_lengths"]
    follows = np.diff(origins, prepend=-1) == 0
    has_records = np.zeros(len(columns["files"]), bool)
    has_records[origins[follows & (np.roll(lengths, 1) != _PSEUDO_DOCUMENT_SENTENCES)]] = True
    has_records &= columns["labels"].is_null().to_numpy(zero_copy_only=False)
    is_first = ~follows | has_records[origins]
    files, labels = (columns[name].take(origins[is_first]).cast(pa.string()) for name in ("files", "labels"))
    no = np.zeros(len(files), bool)
    records = {"file": files.fill_null(""), "chunk": no.astype(np.int64), "continues": no, "is_typed": ~no}
    return {
        "records": pa.table(records).to_struct_array().combine_chunks(),
        "fields": pa.StructArray.from_arrays([pa.nulls(len(files)), labels], ["id", "title"]),
        "record_ids": (np.cumsum(is_first) - 1).astype(np.int32),
    }
