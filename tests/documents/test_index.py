import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from addcomp_spark import InputError, find_terms
from addcomp_spark.corpus import chunks, splits
from addcomp_spark.counting.reader import Counts
from addcomp_spark.documents.frequencies import count_texts, counts_by_document
from addcomp_spark.documents.matcher import Matcher
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.phrases.single import Phrase
from addcomp_spark.storage.store import RunStore

_RANDOM = random.Random(0)
TEXTS = [
    [f"w{int(_RANDOM.paretovariate(0.7))}" for _ in range(_RANDOM.choice([3, 9, 400]))] for _ in range(30)
]


@pytest.fixture
def documents(counted, monkeypatch):
    """Each text is a file, and the long ones span blocks."""
    monkeypatch.setattr(splits, "CHUNK_BYTES", 900)
    monkeypatch.setattr(chunks, "PIECE_BYTES", 100)
    lines = [[" ".join(text[start : start + 3]) for start in range(0, len(text), 3)] for text in TEXTS]
    return counted({f"{number}.txt": "\n".join(own) for number, own in enumerate(lines)}, format="tokens")


def test_the_index_holds_the_count_of_every_word_in_every_document(documents):
    texts = [TEXTS[int(source.removesuffix(".txt"))] for source in documents.table()["source"].to_pylist()]
    words, found = sorted({"none", *np.hstack(TEXTS).tolist()}), Counter()
    for part in documents.parts:
        index = part.index()
        is_first = np.arange(len(index.tokens)) == 0
        for sections in is_first, ~is_first:
            for word, section, count in zip(*index.postings(pa.array(words), sections), strict=True):
                found[words[word], index.documents[section]] += int(count)
    assert found == Counter((word, number) for number, text in enumerate(texts) for word in text)


def test_a_phrase_is_found_by_reading_part_of_the_corpus(documents):
    corpus, matcher = Subcorpus.choose(documents), Matcher(["w7 w1"])
    texts = [TEXTS[int(source.removesuffix(".txt"))] for source in documents.table()["source"].to_pylist()]
    expected = [sum(text[n : n + 2] == ["w7", "w1"] for n in range(len(text)) if n % 3 < 2) for text in texts]
    assert counts_by_document(corpus, matcher).tolist() == expected
    assert 0 < sum(expected) < sum(corpus.scan(lambda found: found.stored.tokens, matcher)) < corpus.tokens


@pytest.mark.parametrize("size", [20, 3])
def test_frequencies_are_those_of_a_plain_count(documents, size):
    chosen = [number for number, text in enumerate(TEXTS) if size > 3 or len(text) < 10][:size]
    corpus = Subcorpus.choose(documents, {"source": [f"{number}.txt" for number in chosen]})
    assert corpus.chosen.sum() == size
    found = count_texts(corpus, pa.array(["w1", "w2", "w3", "w1 w1"]), np.array([0, 1, 1, 2]))
    texts = [TEXTS[number] for number in chosen]
    pairs = [sum(text[n : n + 2] == ["w1", "w1"] for n in range(len(text)) if n % 3 < 2) for text in texts]
    counts = np.array([[t.count("w1") for t in texts], [t.count("w2") + t.count("w3") for t in texts], pairs])
    sizes = np.array(list(map(len, texts)))
    residuals = counts - np.outer(counts.sum(axis=1), sizes) / sizes.sum()
    assert found.counts.tolist() == counts.sum(axis=1).tolist()
    assert found.documents.tolist() == (counts > 0).sum(axis=1).tolist()
    assert found.variances == pytest.approx((residuals**2).sum(axis=1) * size / (size - 1))


def test_a_long_record_is_one_document_of_a_term_or_a_phrase(counted, monkeypatch):
    monkeypatch.setattr(splits, "CHUNK_BYTES", 9000)
    monkeypatch.setattr(chunks, "PIECE_BYTES", 100)
    rng, words = random.Random(1), [a + b for a in "bdfgklmnpr" for b in ("at", "ob", "un", "ip", "ed")]
    phrases = "New York", "Marsh & Sons", "ate cold", "we saw"
    lines = ["\n".join(" ".join([*rng.sample(words, 5), each]) + "." for each in phrases) for _ in range(250)]
    run = counted({"long.txt": "\n".join(lines), "a.txt": lines[0], "b.txt": "Nothing."}).store.root
    terms = find_terms(run, keep=["Marsh & Sons", "ate cold"]).select(["term", "count", "documents"])
    rows = {row.pop("term"): row for row in terms.to_pylist()}
    assert rows["new york"] == rows["marsh sons"] == rows["ate cold"] == {"count": 251, "documents": 2}
    within = find_terms(run, where="true").select(terms.column_names)
    assert within.sort_by("term") == terms.sort_by("term")
    assert Phrase(Counts(RunStore.open(run)), "we saw").documents == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("salt pepper", "occurs only across punctuation"),
        ("pepper salt", r"never occurs in the corpus\.$"),
        ("salt peper", "nor does 'peper'. Near spellings: pepper"),
    ],
)
def test_a_phrase_without_a_verdict_is_told_why(counted, text, message):
    counts = Counts(counted({"a.txt": "Add salt, pepper and oil."}).store)
    with pytest.raises(InputError, match=message):
        Phrase.occurring(counts, text.split())
