import json
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from addcomp_spark import InputError, count_corpus, simulate_corpus
from addcomp_spark.papers.simulation import corpus
from addcomp_spark.papers.simulation.language import write_text


@pytest.fixture(scope="module")
def text():
    return write_text(400_000, np.random.default_rng(0)).decode()


def test_the_vocabulary_keeps_growing(text):
    tokens = text.split()
    assert len(tokens) == 400_000
    assert 0.6 < np.log10(len(set(tokens)) / len(set(tokens[:40_000]))) < 0.9


def test_some_words_go_together(text):
    words = Counter(text.split())
    pairs = Counter(pair for line in text.splitlines() for pair in pairwise(line.split()))
    assert sum(count > 0.5 * max(words[s], words[t]) for (s, t), count in pairs.items() if count >= 10) >= 5


def test_documents_keep_to_topics(text):
    """A document's two halves share more content words than halves of different documents do."""
    common = {word for word, _ in Counter(text.split()).most_common(300)}
    documents = [document.split() for document in text.split("\n\n")]
    firsts, seconds = (
        [set(words[part]) - common for words in documents if len(words) >= 400]
        for part in (slice(200), slice(200, 400))
    )
    own, foreign = (
        sum(len(a & b) for a, b in zip(firsts[1:], others, strict=True))
        for others in (seconds[1:], seconds[:-1])
    )
    assert own > 3 * foreign


def test_each_file_follows_from_the_seed_and_its_number_and_counts_as_documents(
    spark, addcomp, tmp_path, monkeypatch
):
    monkeypatch.setattr(corpus, "FILE_TOKENS", 2000)
    out = tmp_path / "corpus"
    result = json.loads(
        addcomp("simulate", "corpus", "--tokens", "4.5k", "--seed", 7, "--out", out, "--json").out
    )
    texts = [write_text(size, np.random.default_rng([7, n])) for n, size in enumerate([2000, 2000, 500])]
    assert [file.read_bytes() for file in sorted(out.iterdir())] == texts
    assert result["bytes"] == sum(map(len, texts))
    count_corpus(out, tmp_path / "run", format="tokens", kinds="word")
    stats = json.loads((tmp_path / "run/manifest.json").read_text())["stages"]["tokens"]["stats"]
    assert (stats["tokens"], stats["documents"]) == (4500, sum(text.count(b"\n\n") + 1 for text in texts))


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    for out in (tmp_path, tmp_path / "mine.txt"):
        with pytest.raises(InputError, match="not an empty folder"):
            simulate_corpus(out, tokens=10)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_a_failed_job_leaves_the_folder_empty(spark, tmp_path, monkeypatch):
    def fail(_, items, write):
        write(items[0])
        raise OSError("No space left on device")

    monkeypatch.setattr(corpus.SparkEngine, "map", fail)
    with pytest.raises(OSError, match="No space"):
        simulate_corpus(tmp_path, tokens=10)
    assert not list(tmp_path.iterdir())
