"""The SVD recipes against an exact SVD of the dense matrix."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from addcomp_spark import embed, open_embedding, open_run
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.randomized import CentredMatrix, randomized_svd
from addcomp_spark.embeddings.stored import load_embedding
from addcomp_spark.embeddings.tiles import Tiles
from addcomp_spark.storage.store import RunStore

FUNCTIONS = {"ln": np.log, "sqrt": np.sqrt, "id": lambda x: x, "xlnx": lambda x: x * np.log(x)}
KINDS = {"ordinary": (["word"], "unordered"), "nearfar": (["left", "right"], "ordered")}


def dense_rows(counts, transform, scheme):
    """The rows that are factorised, and the phrases' rows."""
    word_kinds, phrase_kind = KINDS[scheme]
    words, phrases = (
        np.vstack([rows.toarray() for kind in kinds for _, rows in counts.matrix(kind).partitions()])
        for kinds in (word_kinds, [phrase_kind])
    )
    width, both = words.shape[1], np.vstack([words, phrases])
    p = both / both.sum(axis=1, keepdims=True)
    if transform == "ppmi":
        smoothed = words.sum(axis=0) ** 0.75
        rows = np.log(np.maximum(p / (smoothed / smoothed.sum()), 1))
    elif transform == "pmi":
        shares = np.resize(counts.lexicon.counts, width)
        rows = np.log((p + 1 / width) / (shares / shares.sum()))
    else:
        rows = FUNCTIONS[transform](p + 1 / width)
        rows -= rows.mean(axis=1, keepdims=True)
        rows -= rows[: len(words)].mean(axis=0)
    return rows[: len(words)], rows[len(words) :]


@pytest.mark.parametrize(
    "transform, scheme, exponent",
    [
        *((transform, "ordinary", 0.5) for transform in (*FUNCTIONS, "pmi", "ppmi")),
        ("sqrt", "nearfar", 0.25),
        ("pmi", "nearfar", 1),
    ],
)
def test_vectors_equal_those_of_an_exact_svd(run, transform, scheme, exponent):
    embed(run, transform=transform, scheme=scheme, exponent=exponent, dim=5)
    store = RunStore.open(run)
    words, phrases = dense_rows(Counts(store), transform, scheme)
    _, values, basis = np.linalg.svd(words)
    expected = np.vstack([words, phrases]) @ basis[:5].T * values[:5] ** (exponent - 1)
    lengths = np.linalg.norm(expected, axis=1, keepdims=True)
    found = load_embedding(store)
    model = open_embedding(run)
    vectors = np.vstack([*(model.data.sides or [model.data.vectors[:]]), model.bigrams.attested.vectors])
    assert found.singular_values() == pytest.approx(values[:5], rel=1e-4)
    np.testing.assert_allclose(vectors @ vectors.T, expected @ expected.T / lengths / lengths.T, atol=2e-3)
    column = "left_length" if scheme == "nearfar" else "length"
    assert found.table("words")[column].to_numpy() == pytest.approx(
        lengths[: len(model.data.words), 0], rel=1e-3
    )


def test_power_iterations_close_in_on_a_slow_spectrum():
    rng, spectrum = np.random.default_rng(0), np.arange(1, 301) ** -0.5
    left, right = (np.linalg.qr(rng.standard_normal((size, 300)))[0] for size in (600, 400))
    matrix = CentredMatrix(Tiles.of(csr_array(left * spectrum @ right.T)), np.zeros(400), is_centred=False)

    def error(iterations):
        values, _ = randomized_svd(matrix, 20, oversample=12, power_iterations=iterations, seed=0)
        return np.abs(values / spectrum[:20] - 1).max()

    assert error(0) > 0.1 > error(2) > 0.005 > error(7)


def test_the_reduced_bias_is_the_distance_between_unit_vectors(run):
    summary = embed(run, transform="sqrt", scheme="nearfar", dim=8)
    first, second, natural = open_embedding(run).bigrams.examples()
    distances = np.linalg.norm(natural - (first + second) / 2, axis=1)
    table = open_run(run).table("embeddings/default/bias")
    bounds = open_run(run).table("bias/scheme=nearfar/normalize=contexts/transform=sqrt")["bound"].to_numpy()
    assert table["bias"].to_numpy() == pytest.approx(distances, abs=1e-6)
    assert summary["bias"]["within"] == pytest.approx(np.mean(distances <= bounds))
