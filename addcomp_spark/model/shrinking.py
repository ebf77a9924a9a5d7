"""Fitting a model to a number of bytes."""

import io
import json
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from addcomp_spark.errors import InputError
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.file import row_bytes, write_model
from addcomp_spark.model.model import Model
from addcomp_spark.model.retrieval import RetrievalTable
from addcomp_spark.model.spelling import Spelling

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}
_NARROW_BITS = 4
# The n-grams' share of the bytes, unless the entries leave more.
_SPELLING_SHARE = 0.15
# Likewise for the table for retrieval.
_RETRIEVAL_SHARE = 0.15
# Only so many times as many entries as fit are weighed, the most frequent ones.
_CONSIDERED = 3
# Bytes of plain numbers beside each vector: its scale; then a count and a weight; then a gain and a flag.
_NUMBER_BYTES, _WORD_BYTES, _TERM_BYTES = 4, 12, 17


def parse_file_size(size: int | str) -> int:
    """Bytes, from such as 20m. A megabyte is a million, so the file fits under either reading."""
    if not (found := re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmg]?)(?:i?b)?", str(size).strip().lower())):
        raise InputError(f"--max-size takes a size such as 500k, 20m or 1.5g, not {size!r}.")
    return int(float(found[1]) * _UNITS[found[2]])


def shrink(data: ModelData, size: int) -> ModelData:
    """Narrower numbers first. If that is not enough, only the entries whose own vectors gain the most."""
    assert data.spelling
    spare = size - _file_size(subset(data, np.arange(0), 0, 8))
    if spare >= _entry_sizes(data, 8).sum() + _gram_sizes(data.spelling, 8).sum():
        return data
    sizes, gram_sizes = _entry_sizes(data, _NARROW_BITS), _gram_sizes(data.spelling, _NARROW_BITS)
    if table := data.retrieval:
        allowed = max(size * _RETRIEVAL_SHARE, size - sizes.sum() - gram_sizes.sum())
        data = replace(data, retrieval=table.first(_how_many_fit(_stem_sizes(table), allowed)))
    spare = size - _file_size(subset(data, np.arange(0), 0, _NARROW_BITS))
    grams = _how_many_fit(gram_sizes, max(spare * _SPELLING_SHARE, spare - sizes.sum()))
    spare -= gram_sizes[:grams].sum()
    if spare < sizes.max():
        raise InputError(f"No model fits in {size:,} bytes. Give a larger --max-size, such as 1m.")
    frequent = np.argsort(-data.counts.astype(np.int64), kind="stable")
    rows = frequent[: _CONSIDERED * _how_many_fit(sizes[frequent], spare)]
    if sizes[rows].sum() > spare:
        rows = rows[np.argsort(-_own_gains(data, rows, grams), kind="stable")]
    return subset(data, np.sort(rows[: _how_many_fit(sizes[rows], spare)]), grams, _NARROW_BITS)


def _own_gains(data: ModelData, rows: np.ndarray, grams: int) -> np.ndarray:
    """The squared error that dropping each entry would add, over all its uses in the corpus.

    A word would be guessed from the first ``grams`` n-grams, and a term composed of its words.
    """
    assert data.spelling
    spelling, model = data.spelling.take(np.arange(grams)), Model(data)
    errors = data.weights[rows, None] * data.vectors[rows]
    for error, row in zip(errors, rows.tolist(), strict=True):
        entry = data.entries[row]
        error -= spelling.spell([entry])[0] if row < len(data.words) else model.sum(entry.split(" "))
    return data.counts[rows] * np.square(errors).sum(axis=1)


def subset(data: ModelData, rows: np.ndarray, grams: int, bits: int) -> ModelData:
    """With these entries, in ascending order, and the commonest n-grams."""
    assert data.spelling
    kept, spelling = data.take(rows), data.spelling.take(np.arange(grams))
    spelling = replace(spelling, vectors=spelling.vectors.narrowed(bits))
    table = data.retrieval and replace(data.retrieval, vectors=data.retrieval.vectors.narrowed(bits))
    return replace(kept, vectors=kept.vectors.narrowed(bits), spelling=spelling, retrieval=table)


def _entry_sizes(data: ModelData, bits: int) -> np.ndarray:
    numbers = np.repeat([_WORD_BYTES, _TERM_BYTES], [len(data.words), len(data.terms)])
    return _text_sizes(data.entries) + numbers + row_bytes(data.vectors.dim, bits)


def _gram_sizes(spelling: Spelling, bits: int) -> np.ndarray:
    return _text_sizes(spelling.grams) + _NUMBER_BYTES + row_bytes(spelling.vectors.dim, bits)


def _stem_sizes(table: RetrievalTable) -> np.ndarray:
    forms = np.bincount(table.form_rows, _text_sizes(table.forms) + _NUMBER_BYTES, len(table.vectors))
    return forms + _NUMBER_BYTES + row_bytes(table.vectors.dim, _NARROW_BITS)


def _text_sizes(texts: Sequence[str]) -> np.ndarray:
    """In a JSON list, with a comma."""
    as_json = json.JSONEncoder(ensure_ascii=False).encode
    return np.array([len(as_json(text).encode()) + 1 for text in texts], np.int64)


def _how_many_fit(sizes: np.ndarray, spare: float) -> int:
    return int(np.searchsorted(np.cumsum(sizes), spare, side="right"))


def _file_size(data: ModelData) -> int:
    stream = io.BytesIO()
    write_model(stream, data)
    return stream.tell()
