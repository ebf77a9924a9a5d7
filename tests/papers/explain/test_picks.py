from itertools import combinations_with_replacement

import numpy as np
import pytest
from scipy.sparse import csr_array

from addcomp_spark import count_corpus, explain_paraphrases
from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.counting import summing
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.shards import Shard
from addcomp_spark.papers.explain import picks
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.store import RunStore
from tests.papers.explain.plain import Plain
from tests.support import sentences_of, write_corpus


@pytest.fixture(scope="module")
def crowded(spark, tmp_path_factory):
    """Several files of so few words that they repeat within most windows, among unknown ones."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("picks")
    drawn = [rng.choice([*"aaabbcde", "?"], rng.integers(1, 14)).tolist() for _ in range(60)]
    sentences = [[f"rare{rng.integers(10**9)}" if word == "?" else word for word in s] for s in drawn]
    files = [write_corpus(folder / f"{part}.txt", [sentences[part::3]]) for part in range(3)]
    run = count_corpus(files, folder / "run", format="tokens", min_count=2, kinds="word")
    counts = Counts(RunStore.open(run))
    return counts, Plain(sentences, counts.lexicon.words.to_pylist(), counts.window)


def all_sets(sizes):
    """The third word of the lexicon is in none."""
    return sorted(words for size in sizes for words in combinations_with_replacement([0, 1, 3, 4], size))


def expected_rows(plain, sets):
    of_any = [
        [sum(n for (_, context), n in plain.picks[size].items() if context == word) for word in plain.words]
        for size in (2, 3)
    ]
    return np.array([plain.counts(*(plain.words[word] for word in words)) for words in sets] + of_any)


def test_counts_equal_brute_force_over_several_buckets(spark, crowded, tmp_path, monkeypatch):
    monkeypatch.setattr(summing, "BUCKET_CELLS", 60)
    (counts, plain), sets = crowded, all_sets([2, 3])
    matrix, totals = picks.count_picks(counts, sets, locate(tmp_path / "picks"))
    assert len(list(matrix.partitions())) > 1
    assert np.array_equal(matrix.load().toarray(), expected := expected_rows(plain, sets))
    assert np.array_equal(totals, expected.sum(axis=1))


@pytest.mark.parametrize("sizes", [[2], [3], [2, 3]])
def test_a_task_that_adds_up_its_picks_often_counts_the_same(crowded, sizes, monkeypatch):
    monkeypatch.setattr(picks, "_MAX_BUFFERED_PICKS", 50)
    (counts, plain), sets = crowded, all_sets(sizes)[1::2]
    buckets = [range(len(sets) + 2)]
    finder = picks.PickFinder.of(sets, counts.lexicon, counts.window)
    (rows,) = finder.rows(Shard(stored_blocks(counts.store)), buckets)
    assert np.array_equal(csr_array(rows).toarray(), expected_rows(plain, sets))


def test_tau_is_near_0_on_shuffled_text_but_not_on_the_text_itself(documents, run, tmp_path):
    sentences = sentences_of(documents)
    tokens = iter(np.random.default_rng(0).permutation([word for s in sentences for word in s]).tolist())
    corpus = write_corpus(tmp_path / "shuffled.txt", [[[next(tokens) for _ in s] for s in sentences]])
    shuffled = count_corpus(corpus, tmp_path / "shuffled", format="tokens", min_count=12, kinds="word")
    sets = ["king queen", "ship sail", "dog dog", "the king queen", "the of bread"]
    before, after = (explain_paraphrases(each, sets)["items"]["tau"].to_numpy() for each in (run, shuffled))
    assert np.abs(after).max() < 0.2
    assert before[:4].min() > 1
