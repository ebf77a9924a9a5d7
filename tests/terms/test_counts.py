"""The counts of n-grams and terms, against plain twins."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from chispa import assert_df_equality

from addcomp_spark import InputError, find_terms, open_run
from addcomp_spark.counting import scan, shards
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms import counters
from addcomp_spark.terms.kept import count_terms
from addcomp_spark.terms.stage import default_min_count
from tests.terms.plain import counted, ngram_frame, plain_counts, prose


def random_documents(seed):
    """Documents of sentences of clauses. Few words make for long, nested and overlapping runs."""
    rng = np.random.default_rng(seed)

    def clause():
        return [
            rng.choice(["aa", "aa", "bb", "cc", f"rare{rng.integers(99)}"])
            for _ in range(rng.integers(1, 14))
        ]

    return [[[clause() for _ in range(rng.integers(1, 4))] for _ in range(8)] for _ in range(25)]


def run_of(folder, documents, mark=", ", **options):
    lines = [[mark.join(map(" ".join, sentence)) for sentence in document] for document in documents]
    return counted(folder, lines, **options)


def clauses_of(documents):
    return [clause for document in documents for sentence in document for clause in sentence]


@pytest.mark.parametrize(("mark", "format_", "longest"), [(", ", "jsonl", 6), (" ; ", "tokens", 4)])
def test_every_frequent_run_is_counted_exactly_and_none_crosses_punctuation(tmp_path, mark, format_, longest):
    documents = random_documents(seed=longest)
    run = run_of(tmp_path, documents, mark, format=format_)
    find_terms(run, min_count=2, max_words=longest)
    table = open_run(run).table("ngrams").to_pydict()
    expected = {
        run: n for run, n in plain_counts(clauses_of(documents), longest).items() if n >= 2 and " " in run
    }
    assert dict(zip(table["ngram"], table["count"], strict=True)) == expected
    assert max(table["words"]) == longest


def test_spark_gives_the_table_of_the_dataframe_twin(spark, tmp_path, monkeypatch):
    documents = random_documents(seed=1)
    run = run_of(tmp_path, documents)
    monkeypatch.setattr(scan, "choose_engine", lambda spark, *_: spark)
    find_terms(run, max_words=3, spark=spark)
    clauses = spark.createDataFrame(
        [([str(w) for w in c],) for c in clauses_of(documents)], "clause array<string>"
    )
    found = open_run(run).dataframe("ngrams", spark=spark)
    assert_df_equality(found, ngram_frame(clauses, 3, 3), ignore_row_order=True, ignore_nullable=True)


def test_listed_phrases_get_their_counts_documents_and_tightest_parts(tmp_path):
    documents = random_documents(seed=2)
    counts = plain_counts(clauses_of(documents), 8)
    spread = Counter(run for document in documents for run in plain_counts(clauses_of([document]), 8))
    phrases = [*sorted(run for run in counts if " " in run)[::40], "aa never"]
    for row in count_terms(RunStore.open(run_of(tmp_path, documents)), pa.array(phrases)).to_pylist():
        words = row["term"].split()
        splits = [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words))]
        s, t = min(splits, key=lambda parts: counts[parts[0]] * counts[parts[1]])
        found = [row[name] for name in ("count", "documents", "s", "t", "count_s", "count_t")]
        assert found == [counts[row["term"]], spread[row["term"]], s, t, counts[s], counts[t]]


def test_the_terms_do_not_depend_on_how_the_work_is_divided(tmp_path, monkeypatch):
    footer = ["Printed on paper by the black hole press."]
    documents = [document + footer for document in prose(60)]
    whole = find_terms(counted(tmp_path / "whole", documents))
    monkeypatch.setattr("addcomp_spark.corpus.splits.CHUNK_BYTES", 4000)
    monkeypatch.setattr(shards, "SHARD_TOKENS", 500)
    run = counted(tmp_path / "divided", documents)
    assert len(RunStore.open(run).stats("tokens")["blocks"]) > 4
    assert len(whole) and find_terms(run).equals(whole)


def test_too_many_ngrams_are_refused_before_they_reach_the_driver(prose_run, monkeypatch):
    monkeypatch.setattr(counters, "MAX_KEYS", 100)
    with pytest.raises(InputError, match="Raise --min-count"):
        find_terms(prose_run, min_count=2)
    assert len(find_terms(prose_run))


@pytest.mark.parametrize("text", ["One owl.", "Owl. Owl. Owl.", "A b a c a d."])
def test_a_corpus_without_frequent_runs_has_no_terms(tmp_path, text):
    assert len(find_terms(counted(tmp_path, [[text]], min_count=1, kinds="word"))) == 0


def test_the_default_threshold_follows_the_corpus():
    assert [default_min_count(tokens) for tokens in (50_000, 10**7, 10**8, 10**9)] == [3, 3, 10, 32]
