import numpy as np
import pytest
from scipy.sparse import csc_array
from scipy.stats import spearmanr

from addcomp_spark import count_corpus
from addcomp_spark.counting.reader import Counts
from addcomp_spark.papers.diagnostics import spearman
from addcomp_spark.papers.diagnostics.exclusion import ColumnSample, Exclusions
from addcomp_spark.papers.diagnostics.independence import correlations
from addcomp_spark.papers.diagnostics.study import Study
from addcomp_spark.storage.store import RunStore


@pytest.fixture(scope="module")
def sentences():
    """So few words that "s t s", "s t t s" and "t t" all abound."""
    rng = np.random.default_rng(0)
    words = [*"abcdefg" * 3, *"aabbc", "rare"]
    drawn = [rng.choice(words, rng.integers(1, 16)).tolist() for _ in range(300)]
    return [[f"rare{rng.integers(10**9)}" if word == "rare" else word for word in s] for s in drawn]


@pytest.fixture(scope="module")
def counts(spark, sentences, tmp_path_factory):
    folder = tmp_path_factory.mktemp("independence")
    (folder / "corpus.txt").write_text("\n".join(map(" ".join, sentences)))
    options = {"format": "tokens", "min_count": 5, "window": 3, "kinds": "word,unordered"}
    return Counts(RunStore.open(count_corpus(folder / "corpus.txt", folder / "run", **options)))


def plain_exclusion(sentences, ids, word, partner):
    row = np.zeros(len(ids), int)
    for sentence in ([ids.get(token) for token in sentence] for sentence in sentences):
        for index, token in enumerate(sentence):
            before, after = sentence[:index][-3:], sentence[index + 1 :][:3]
            if token == word and partner not in before[-1:] + after[:1]:
                np.add.at(row, [context for context in before + after if context is not None], 1)
    return row


@pytest.fixture(scope="module")
def plain(sentences, counts):
    """The ids of the phrases of two different words, and the rows of their exclusion targets."""
    phrases = counts.targets("unordered")
    ids = np.flatnonzero(phrases.s != phrases.t)
    s, t = phrases.s[ids], phrases.t[ids]
    pairs = zip([*s, *t], [*t, *s], strict=True)
    return ids, np.array([plain_exclusion(sentences, counts.lexicon.ids, *pair) for pair in pairs])


def test_exclusion_counts_equal_brute_force(spark, counts, plain):
    (ids, expected), contexts = plain, np.array([0, 2, 5])
    words = ColumnSample.stack([ColumnSample.cut(contexts, counts.matrix("word").load())])
    found = Exclusions.count(counts, counts.targets("unordered").take(ids), words, contexts)
    assert np.array_equal([found.column(index) for index in range(3)], expected[:, contexts].T)
    assert np.array_equal(found.totals, expected.sum(axis=1))


def test_all_four_panels_equal_scipy_on_dense_rows(counts, plain):
    def shares(rows):
        return rows / rows.sum(axis=1, keepdims=True)

    ids, size = plain[0], len(counts.lexicon)
    words, bigrams = (shares(counts.matrix(kind).load().toarray()) for kind in ("word", "unordered"))
    own = shares(plain[1])
    partner, phrase = np.roll(own, len(ids), axis=0), np.vstack([bigrams[ids]] * 2)
    expected = {
        "words": spearmanr(words).statistic[np.triu_indices(size, 1)],
        "bigrams": spearmanr(bigrams).statistic[np.triu_indices(size, 1)],
        "exclusions": [spearmanr(own[:, i], partner[:, i]).statistic for i in range(size)],
        "phrase": [spearmanr(own[:, i], phrase[:, i]).statistic for i in range(size)],
    }
    panels = correlations(Study(counts), np.arange(size))
    for name, rho in expected.items():
        assert panels[name][0] == pytest.approx(rho)


def test_sparse_columns_with_ties_equal_scipy_and_constant_ones_have_no_rho():
    dense = np.random.default_rng(0).poisson(0.4, (200, 6)).astype(float)
    expected = spearmanr(dense).statistic[np.triu_indices(6, 1)]
    assert spearman.between_columns(csc_array(dense)) == pytest.approx(expected)
    assert spearman.pearson(*map(spearman.sparse_ranks, dense.T[:2])) == pytest.approx(expected[0])
    assert np.isnan(spearman.between_columns(csc_array([[0, 3, 1], [0, 3, 2], [0, 3, 0]]))).all()


def test_the_critical_rho_is_the_papers():
    assert round(spearman.critical_rho(45_398), 3) == 0.012
