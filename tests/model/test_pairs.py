import numpy as np
import pytest

from addcomp_spark.model import pairs
from addcomp_spark.model.pairs import nearest_pairs


def unit(x):
    return (x / np.linalg.norm(x, axis=-1, keepdims=True)).astype(np.float32)


def plain_pairs(query, first, second, ids, ordered):
    found = {
        (s, t): unit(first[s] + second[t]) @ query for s in ids for t in ids if (s != t if ordered else s < t)
    }
    return sorted(found.items(), key=lambda item: -item[1])


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize(("size", "dim", "top"), [(90, 3, 8), (90, 12, 1), (70, 40, 30), (4, 5, 50)])
def test_the_search_equals_a_ranking_of_all_pairs(monkeypatch, ordered, size, dim, top):
    monkeypatch.setattr(pairs, "_TILE", 8)
    monkeypatch.setattr(pairs, "_SKETCH_DIMENSIONS", 6)
    rng = np.random.default_rng(dim)
    first, second = unit(rng.normal(size=(2, size, dim)))
    second, ids, query = second if ordered else first, np.arange(1, size), unit(rng.normal(size=dim))
    found, cosines = nearest_pairs(query, first, second, ids, top, ordered=ordered)
    expected = plain_pairs(query, first, second, ids, ordered)[:top]
    assert [tuple(pair if ordered else sorted(pair)) for pair in found] == [pair for pair, _ in expected]
    np.testing.assert_allclose(cosines, [cosine for _, cosine in expected], atol=1e-4)


def test_two_distant_words_win_if_all_else_in_them_cancels(monkeypatch):
    monkeypatch.setattr(pairs, "_TILE", 16)
    rng = np.random.default_rng(0)
    query, other = np.eye(50, dtype=np.float32)[:2]
    words = unit(
        np.vstack([0.1 * query + other, 0.1 * query - other, rng.normal(size=(200, 50)) + 5 * query])
    )
    assert set(np.argsort(words @ query)[:2]) == {0, 1}
    found, cosines = nearest_pairs(query, words, words, np.arange(len(words)), 1, ordered=False)
    assert sorted(found[0]) == [0, 1]
    assert cosines[0] == pytest.approx(1, abs=1e-4)


def test_no_candidates_give_no_pairs():
    words = np.eye(2, dtype=np.float32)
    assert len(nearest_pairs(words[0], words, words, np.arange(0), 3, ordered=True)[0]) == 0
