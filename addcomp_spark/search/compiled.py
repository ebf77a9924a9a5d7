"""The best documents by words for a batch of queries. They score as in ``bm25``, but a query at a time.

One search does not use this, since loading Numba would take longer than the search.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from addcomp_spark.jit import kernel
from addcomp_spark.search.bm25 import DENSE_SHARE, PROXIMITY_PASSAGES, PROXIMITY_WEIGHT, QueryTerms, damping
from addcomp_spark.search.index import MAX_COUNT, STRETCHES

# The starts of a sparse matrix's rows, and each cell's column and value.
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]
_LOW_HALF = 0xFFFFFFFF
_BITS = 1 << np.arange(STRETCHES, dtype=np.int32)
_RESULTS_AT_ONCE = 1 << 16


def best_documents(
    terms: QueryTerms, allowed: np.ndarray, top: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each query: the numbers of its best documents, and their scores."""
    index, postings, queries = terms.index, terms.postings, terms.queries
    stems, equivalents = _rows(postings.matrix), _rows(postings.of_equivalents)
    lengths, owners = index.passages["lengths"], index.owners
    in_passages = _weights(stems, postings.rows, equivalents, np.arange(len(owners)), damping(lengths))
    in_documents = in_passages
    if len(index.documents) < len(owners):
        in_documents = _weights(
            stems, postings.rows, equivalents, owners, damping(np.bincount(owners, lengths))
        )
    columns, top = queries.indices, min(top, len(allowed))
    cells = columns, queries.data * terms.burstiness[columns], postings.rows[columns], terms.idf[columns]
    step = max(1, _RESULTS_AT_ONCE // top)
    for first in range(0, queries.shape[0], step):
        starts = queries.indptr[first : first + step + 1]
        sizes, best, scores = _rank(starts, *cells, stems, in_passages, in_documents, owners, allowed, top)
        for size, documents, own in zip(sizes.tolist(), index.documents[best], scores, strict=True):
            yield documents[:size], own[:size]


def _rows(matrix: csr_array) -> Rows:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data


@kernel
def _weights(
    stems: Rows, rows: np.ndarray, equivalents: Rows, texts: np.ndarray, dampings: np.ndarray
) -> Rows:
    """BM25's weights of each term. Each passage is in one of the ``texts``. A common term's row is dense."""
    (starts, passages, values), (more_starts, more_passages, more_counts) = stems, equivalents
    width, sizes = len(dampings), starts[rows + 1] - starts[rows] + np.diff(more_starts)
    is_dense = sizes > DENSE_SHARE * width
    capacity = np.where(is_dense, width, sizes).sum()
    columns, weights = np.empty(capacity, np.int32), np.empty(capacity, np.float32)
    firsts, counts, held = (
        np.zeros(len(rows) + 1, np.int64),
        np.zeros(width, np.float32),
        np.empty(width + 1, np.int32),
    )
    for term, row in enumerate(rows):
        size = 0
        for cell in range(starts[row], starts[row + 1]):
            held[size] = text = texts[passages[cell]]
            size += counts[text] == 0
            counts[text] += np.float32(values[cell] & MAX_COUNT)
        idf = np.float32(np.log1p((width - size + 0.5) / (size + 0.5)))
        for cell in range(more_starts[term], more_starts[term + 1]):
            held[size] = text = texts[more_passages[cell]]
            size += counts[text] == 0
            counts[text] += more_counts[cell]
        firsts[term + 1] = firsts[term] + (width if is_dense[term] else size)
        own = weights[firsts[term] : firsts[term + 1]]
        if is_dense[term]:
            for text in range(width):
                own[text] = idf * counts[text] / (counts[text] + dampings[text])
            counts[:] = 0
        else:
            for cell, text in enumerate(held[:size]):
                columns[firsts[term] + cell], own[cell] = (
                    text,
                    idf * counts[text] / (counts[text] + dampings[text]),
                )
                counts[text] = 0
    return firsts, columns, weights


@kernel
def _rank(
    starts: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
    idfs: np.ndarray,
    stems: Rows,
    in_passages: Rows,
    in_documents: Rows,
    owners: np.ndarray,
    allowed: np.ndarray,
    top: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each query, the number of results and a row of documents and of scores. Its terms have a start."""
    sizes = np.zeros(len(starts) - 1, np.int64)
    found, found_scores = np.zeros((len(sizes), top), np.int64), np.zeros((len(sizes), top), np.float32)
    for query in range(len(sizes)):
        own = slice(starts[query], starts[query + 1])
        of_passages = _sum(terms[own], weights[own], in_passages, len(owners))
        scores = np.zeros(len(allowed), np.float32)
        for passage, owner in enumerate(owners.view(np.uint64)):
            scores[owner] = np.fmax(scores[owner], of_passages[passage])
        if len(allowed) < len(owners):
            whole = _sum(terms[own], weights[own], in_documents, len(allowed))
            for document in range(len(scores)):
                scores[document] = (scores[document] + whole[document]) / np.float32(2)
        best = _highest(of_passages, PROXIMITY_PASSAGES)
        raised = scores[owners[best]] + np.float32(PROXIMITY_WEIGHT) * _proximity(
            rows[own], idfs[own], stems, best
        )
        for index, owner in enumerate(owners[best]):
            scores[owner] = max(scores[owner], raised[index])
        for document in range(len(scores)):
            scores[document] *= np.float32(allowed[document])
        best = _highest(scores, top)
        sizes[query], found[query, : len(best)], found_scores[query, : len(best)] = (
            len(best),
            best,
            scores[best],
        )
    return sizes, found, found_scores


@kernel
def _sum(terms: np.ndarray, weights: np.ndarray, matrix: Rows, width: int) -> np.ndarray:
    (starts, columns, values), total = matrix, np.zeros(width, np.float32)
    for index, term in enumerate(terms):
        weight, own = weights[index], values[starts[term] : starts[term + 1]]
        if len(own) == width:
            for column in range(width):
                total[column] += weight * own[column]
        else:
            for cell, column in enumerate(columns[starts[term] : starts[term + 1]].view(np.uint32)):
                total[column] += weight * own[cell]
    return total


@kernel
def _proximity(rows: np.ndarray, idfs: np.ndarray, stems: Rows, passages: np.ndarray) -> np.ndarray:
    """For each passage, the highest sum of idf in two stretches next to each other."""
    (starts, columns, values), sums = stems, np.zeros((len(passages), STRETCHES), np.float32)
    for term, row in enumerate(rows):
        holders, idf = columns[starts[row] : starts[row + 1]], idfs[term]
        # Binary searches that go in step and have no branches, which the processor overlaps.
        cells, size = np.zeros(len(passages), np.uint64), len(holders)
        while size > 1:
            half = np.uint64(size // 2)
            for index in range(len(passages)):
                cells[index] += half * np.uint64(holders[cells[index] + half] <= passages[index])
            size -= size // 2
        for index, cell in enumerate(cells):
            if holders[cell] == passages[index]:
                bits = values[starts[row] + np.int64(cell)] // (MAX_COUNT + 1)
                own, pairs = sums[index], np.int32(bits | bits >> 1)
                for stretch in range(len(own)):
                    own[stretch] += idf if pairs & _BITS[stretch] else np.float32(0)
    return np.array([own.max() for own in sums])


@kernel
def _highest(scores: np.ndarray, top: int) -> np.ndarray:
    """As ``scoring.highest``, of the scores above 0. Such floats have the order of their bits."""
    bits, threshold, groups = scores.view(np.int32), np.int32(1), 2 * top
    if len(bits) > 2 * groups:
        maxima = np.zeros(groups, np.int32)
        for start in range(0, len(bits) - groups + 1, groups):
            some = bits[start : start + groups]
            for group in range(groups):
                maxima[group] = max(maxima[group], some[group])
        threshold = max(threshold, np.partition(maxima, top)[top])
    keys, size = np.empty(len(bits), np.int64), 0
    for index in range(len(bits)):
        if bits[index] >= threshold:
            keys[size] = -np.int64(bits[index]) << 32 | index
            size += 1
    return np.sort(keys[:size])[:top] & _LOW_HALF
