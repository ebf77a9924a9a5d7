"""The counter that the commands use, against the plain one."""

from collections import Counter
from itertools import pairwise

import duckdb
import numpy as np
import pytest
from scipy.sparse import csr_array

from addcomp_spark import context_pairs, count_corpus, open_run
from addcomp_spark.counting import kernels, scan, shards, summing
from addcomp_spark.counting.kinds import KINDS
from addcomp_spark.counting.word_counts import default_min_count
from tests.support import MIN_COUNT, sentences_of, write_corpus

AWKWARD = ["null", "nan", "NA", "<unk>", "a_b", "a", "b", "=1+1", "<script>", "é", "z", "Z", "\uff5e", "😀"]


def random_documents(rng):
    words = [*AWKWARD, *(f"w{number}" for number in range(rng.integers(5, 150)))]
    weights = 1 / np.arange(3, len(words) + 3)

    def sentence():
        return [words[i] for i in rng.choice(len(words), rng.integers(1, 16), p=weights / weights.sum())]

    return [[sentence() for _ in range(rng.integers(1, 9))] for _ in range(40)]


def counts_by_word(run, kind):
    """Read with DuckDB, which shows that the tables need no code of ours."""
    query = """
        select s, t, word, label, counts.count
        from read_parquet($counts) counts
        join read_parquet($targets) targets on target = targets.id
        join read_parquet($lexicon) lexicon on context = lexicon.id
    """
    folders = {"counts": f"counts/kind={kind}", "targets": f"targets/kind={kind}", "lexicon": "lexicon"}
    files = {name: f"{run}/{folder}/*.parquet" for name, folder in folders.items()}
    return sorted(duckdb.execute(query, files).fetchall(), key=str)


@pytest.mark.parametrize("seed", range(3))
def test_fast_and_plain_counters_agree(spark, tmp_path, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    documents = random_documents(rng)
    options = {"min_count": int(rng.integers(1, 6)), "window": [5, 2, 6][seed]}
    frame = spark.createDataFrame([(s,) for s in sentences_of(documents)], "tokens array<string>")
    monkeypatch.setattr(shards, "SHARD_TOKENS", int(rng.integers(200, 2000)))
    if seed:  # On Spark. A corpus this small is otherwise counted on the driver.
        monkeypatch.setattr(scan.COUNTING, "local_limit", 0)
    monkeypatch.setattr(summing, "BUCKET_CELLS", int(rng.integers(3000, 8000)))
    if seed == 0:  # The other kinds are added to a counted run.
        count_corpus(frame, tmp_path / "run", kinds="right", **options)
    count_corpus(frame.repartition(1 + 2 * seed) if seed else frame, tmp_path / "run", **options)
    for kind in KINDS:
        plain = context_pairs(frame, kind, **options).groupBy("s", "t", "context", "label").count().collect()
        assert plain
        assert counts_by_word(tmp_path / "run", kind) == sorted(map(tuple, plain), key=str)


def test_ids_follow_counts_and_then_code_points(spark, tmp_path):
    sentences = [["😀", "\uff5e", "z", "Z", "é"]] * 2 + [["z", "z", "Z", "once"]]
    corpus = write_corpus(tmp_path / "corpus", [sentences])
    run = count_corpus(corpus, tmp_path / "run", format="tokens", min_count=2, kinds="unordered")
    assert run.table("lexicon").to_pydict() == {
        "id": [0, 1, 2, 3, 4],
        "word": ["z", "Z", "é", "\uff5e", "😀"],
        "count": [4, 3, 2, 2, 2],
    }
    assert [tuple(row.values()) for row in run.table("targets/kind=unordered").to_pylist()] == [
        (0, "z", "Z", 3, False),
        (1, "z", "\uff5e", 2, False),
        (2, "Z", "é", 2, False),
        (3, "\uff5e", "😀", 2, False),
    ]


def test_ordered_targets_are_the_frequent_adjacent_pairs(shared_run, documents):
    pairs = Counter(pair for sentence in sentences_of(documents) for pair in pairwise(sentence))
    targets = open_run(shared_run).table("targets/kind=ordered").to_pylist()
    assert {(row["s"], row["t"]): row["count"] for row in targets} == {
        pair: count for pair, count in pairs.items() if count >= MIN_COUNT
    }


def test_spark_reads_the_tables_with_the_promised_types(spark, shared_run):
    def types(table):
        return spark.read.parquet(str(shared_run / table)).schema.simpleString()

    assert types("lexicon") == "struct<id:int,word:string,count:bigint>"
    assert types("targets") == "struct<id:int,s:string,t:string,count:bigint,listed:boolean,kind:string>"
    assert types("counts") == "struct<target:int,context:int,label:string,count:bigint,kind:string>"


@pytest.mark.parametrize("buffer_bytes", [1, 1 << 30])
@pytest.mark.parametrize("width", [1, 64, 4096, 300_000])
def test_packed_pieces_add_up_past_32_bits(width, buffer_bytes):
    rng = np.random.default_rng(width)
    dense = np.zeros((4, 5, width), np.int64)
    for piece in dense:
        piece[rng.integers(4, size=300), rng.integers(-1, width, 300)] = 2 ** rng.integers(0, 50, 300)
    pieces = [kernels.pack(m.data, m.indices, m.indptr).tobytes() for m in map(csr_array, dense)]
    total = summing.add_pieces(pieces, (5, width), buffer_bytes)
    assert total.has_canonical_format
    assert np.array_equal(total.toarray(), dense.sum(axis=0))


def test_the_most_frequent_word_does_not_make_its_bucket_a_straggler():
    width, senders = 100_000, 300
    pairs = (2e9 / np.arange(1, width + 1)).astype(np.int64)
    bounds = [(b.start, b.stop) for b in summing.plan_buckets(pairs, width, senders, cores=64)]
    assert [stop for _, stop in bounds] == [*(first for first, _ in bounds[1:]), width]
    arrivals = [np.minimum(pairs[first:stop], width * senders).sum() for first, stop in bounds]
    cells = [np.minimum(pairs[first:stop], width).sum() for first, stop in bounds]
    assert max(arrivals) <= summing.BUCKET_ARRIVALS + width * senders
    assert max(cells) <= summing.BUCKET_CELLS + width


@pytest.mark.parametrize("tokens, expected", [(10, 2), (500_000, 14), (100_000_000, 200)])
def test_default_threshold(tokens, expected):
    assert default_min_count(tokens) == expected
