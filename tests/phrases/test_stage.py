"""The stored ranking against dense vectors of halves that are counted in plain Python."""

import shutil
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from addcomp_spark import add_phrases, count_corpus, explain_phrase, rank_phrases
from addcomp_spark.api.phrases import phrase_evidence
from addcomp_spark.bias.stage import load_space
from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.corpus.export import as_text
from addcomp_spark.counting.kinds import SCHEMES
from addcomp_spark.counting.passages import FirstHalf, passage_tokens
from addcomp_spark.counting.reader import Counts
from addcomp_spark.phrases.stored import FOUND, SCHEMA
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors import triples
from addcomp_spark.vectors.stored import Vectors
from addcomp_spark.vectors.transforms import parse_transform
from tests.phrases.known import dense_vectors
from tests.support import sentences_of

# Of the phrase, of s and of t.
OFFSETS = (-4, -3, -2, -1, 2, 3, 4, 5), *2 * [(-5, -4, -3, -2, -1, 1, 2, 3, 4, 5)]


def plain_counts(sentences, rows, ids, offsets=OFFSETS):
    """The dense counts of each row's phrase, s and t."""
    found = [{} for _ in range(3)]
    for words in sentences:
        for i, word in enumerate(words):
            for table, key, own in zip(found, (" ".join(words[i : i + 2]), word, word), offsets, strict=True):
                near = [words[i + offset] for offset in own if 0 <= i + offset < len(words)]
                table.setdefault(key, []).extend(ids[word] for word in near if word in ids)
    return [
        np.array([np.bincount(np.array(table.get(row[name], []), int), minlength=len(ids)) for row in rows])
        for table, name in zip(found, ("phrase", "s", "t"), strict=True)
    ]


def first_half(counts):
    select = FirstHalf(counts.lexicon, passage_tokens(counts.tokens))
    blocks = [select(block.read()) for block in stored_blocks(counts.store)]
    return [line.split() for block in blocks for line in as_text(block).decode().splitlines()]


def column(rows, name):
    return np.array([row[name] for row in rows], float)


def dot(x, y):
    return np.sum(x * y, axis=-1)


def by_phrase(run, **options):
    return {row["phrase"]: row for row in rank_phrases(run, **options).to_pylist()}


def test_the_estimates_equal_those_of_dense_vectors(ranked, documents):
    rows, counts = rank_phrases(ranked).to_pylist(), Counts(RunStore.open(ranked))
    ids, space = counts.lexicon.ids, load_space(Vectors(counts, parse_transform("sqrt")), SCHEMES["ordinary"])
    wholes, firsts = (
        plain_counts(sentences_of(documents), rows, ids),
        plain_counts(first_half(counts), rows, ids),
    )
    halves = firsts, [whole - first for whole, first in zip(wholes, firsts, strict=True)]
    (n, s, t), (n_a, s_a, t_a), (n_b, s_b, t_b) = (
        [dense_vectors(x, np.sqrt, space.scale) for x in sample] for sample in (wholes, *halves)
    )
    bias = np.linalg.norm(n - (s + t) / 2, axis=1)
    np.testing.assert_allclose(column(rows, "bias"), bias, atol=1e-6)
    d_a, d_b = n_a - (s_a + t_a) / 2, n_b - (s_b + t_b) / 2
    square, variance = dot(d_a, d_b), dot(d_a - d_b, d_a - d_b) / 2
    left = np.clip((bias**2 - square) / variance, 0.5, 1)
    # The entries for s and t, as they are before a is subtracted.
    is_own = np.array([[word in (row["s"], row["t"]) for word in ids] for row in rows])
    raw = [
        [space.scale * np.sqrt(x / np.maximum(x.sum(1)[:, None], 1) + 1 / len(ids)) for x in h]
        for h in halves
    ]
    own_a, own_b = ((n - (s + t) / 2) * is_own for n, s, t in raw)
    centroid = space.scale * (space.offset - space.offset.mean())
    norms = dot(n_a - centroid, n_b - centroid)
    expected = {
        "denoised_bias": np.sqrt(np.maximum(square, 0)),
        "noise": np.sqrt(left * variance),
        "natural_error": np.sqrt(left * dot(n_a - n_b, n_a - n_b)),
        "corrected_bias": np.sqrt(
            np.maximum(square - dot(own_a, own_b), 0) / np.where(norms > 0, norms, np.nan)
        ),
    }
    is_in_both = halves[0][0].any(axis=1) & halves[1][0].any(axis=1)
    assert is_in_both.mean() > 0.9
    for name, values in expected.items():
        np.testing.assert_allclose(column(rows, name), np.where(is_in_both, values, np.nan), atol=1e-6)


def test_literalness_equals_its_definition(ranked, documents):
    rows, lexicon = rank_phrases(ranked).to_pylist(), Counts(RunStore.open(ranked)).lexicon
    is_other = np.array([[word not in (row["s"], row["t"]) for word in lexicon.ids] for row in rows])
    phrase, *words = (x * is_other for x in plain_counts(sentences_of(documents), rows, lexicon.ids))

    def shares(x):
        return x / x.sum(axis=1, keepdims=True)

    def denominators(counted, u):
        """The plain one, the one that leaves each token out of its own cue, and the cue."""
        size, safe = counted.sum(axis=1, keepdims=True), np.where(u > 0, u, 1)
        cue, leaving_out = ((x / size / safe) ** 0.25 for x in (counted, (counted - 1).clip(0)))
        return dot(shares(counted) - u, cue), dot(shares(counted), leaving_out) - dot(u, cue), cue

    background = lexicon.counts / lexicon.counts.sum()
    typical = Counts(RunStore.open(ranked)).matrix("word").rows(np.argsort(background, kind="stable")[:50])
    plain, leaving_out, _ = denominators(typical.toarray(), background)
    reliability = leaving_out.sum() / plain.sum()
    p, u, lifts = shares(phrase), shares(lexicon.counts * is_other), []
    # The windows of s and of t where they stand in the phrase, as offsets from s.
    for part, word, window in zip("st", words, (range(-5, 6), range(-4, 7)), strict=True):
        inside, *_ = plain_counts(sentences_of(documents), rows, lexicon.ids, (window, (), ()))
        plain, leaving_out, cue = denominators(word - inside * is_other, u)
        expected = np.minimum(reliability * plain, 2 * leaving_out)
        is_used = (1 - column(rows, "count") / column(rows, f"count_{part}") >= 1 / 3) & (expected > 0)
        lifts.append(np.array([dot(p - u, cue), expected]) * is_used)
        literal = np.where(is_used, dot(p - u, cue) / expected, np.nan)
        np.testing.assert_allclose(column(rows, f"literal_{part}"), literal, atol=1e-7)
    seen, expected = sum(lifts)
    pooled = seen / np.where(expected > 0, expected, np.nan)
    np.testing.assert_allclose(column(rows, "compositionality"), pooled, atol=1e-7)


def test_a_phrase_that_is_measured_alone_gets_the_stored_figures(ranked, run):
    for row in rank_phrases(ranked).to_pylist()[::150]:
        alone = explain_phrase(run, row["phrase"])
        assert {name: alone[name] for name in SCHEMA.names} == pytest.approx(
            {n: row[n] for n in SCHEMA.names}
        )
    assert not RunStore.open(run).has(FOUND)


def test_collocation_measures_equal_those_of_the_contingency_table(ranked, documents):
    words = Counter(word for sentence in sentences_of(documents) for word in sentence)
    total, rows = words.total(), rank_phrases(ranked).to_pylist()
    for row in rows[:3] + rows[-3:]:
        both, s, t = row["count"], words[row["s"]], words[row["t"]]
        table = [[both, s - both], [t - both, total - s - t + both]]
        g_squared = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
        pmi = np.log(both * total / s / t)
        assert row["npmi"] == pytest.approx(pmi / np.log(total / both))
        assert row["llr"] == pytest.approx(np.sign(pmi) * g_squared, abs=1e-6)


def test_an_unordered_phrase_is_spelled_in_its_commoner_order(ranked, documents):
    pairs = Counter(pair for sentence in sentences_of(documents) for pair in pairwise(sentence))
    spelled = [tuple(phrase.split()) for phrase in by_phrase(ranked, kind="unordered")]
    assert ("hot", "dog") in spelled
    assert all(pairs[s, t] >= pairs[t, s] for s, t in spelled)


def test_little_memory_gives_the_same_table(ranked, tmp_path, monkeypatch):
    roomy = rank_phrases(ranked).to_pylist()
    run = shutil.copytree(ranked, tmp_path / "run")
    store = RunStore.open(run)
    del store.manifest.stages[FOUND]
    store.manifest.write(store.root)
    monkeypatch.setenv("ADDCOMP_MEMORY", "1.3m")
    monkeypatch.setattr(triples, "_SUMS_SHARE_OF_MEMORY", 0)
    monkeypatch.setattr(triples, "_MIN_TRIPLES", 700)
    assert rank_phrases(run).to_pylist() == [pytest.approx(row, abs=1e-6) for row in roomy]


def test_added_phrases_get_rows_and_change_nothing_else(ranked, documents, tmp_path):
    pairs = Counter(pair for sentence in sentences_of(documents) for pair in pairwise(sentence))
    scarce = {" ".join(pair): n for pair, n in pairs.items() if n < 5 and "rare" not in "".join(pair)}
    run = shutil.copytree(ranked, tmp_path / "run")
    add_phrases(run, list(scarce))
    add_phrases(run, ["king onion"])  # It never occurs, so this list is empty.
    rows = by_phrase(run)
    added = {phrase: rows.pop(phrase) for phrase in scarce}
    assert {phrase: row["count"] for phrase, row in added.items() if row["listed"]} == scarce
    assert {row["priority"] for row in added.values()} == {None}
    assert rank_phrases(run, top=0)["listed"].to_pylist() == [False] * len(rows) + [True] * len(added)
    in_one_half = [phrase for phrase, row in added.items() if row["noise"] is None]
    assert 0 < len(in_one_half) < len(added)
    assert {row["verdict"] for row in added.values()} == {"unknown"}
    assert rows == {phrase: pytest.approx(row, abs=1e-9) for phrase, row in by_phrase(ranked).items()}
    before, after = (phrase_evidence(folder) for folder in (ranked, run))
    for name in ("noise", "bound"):
        assert after[name] == [pytest.approx(row) for row in before[name]]
    assert explain_phrase(run, in_one_half[0])["weight"] == 0


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_corpus_too_small_to_halve_is_ranked_without_noise(spark, addcomp, tmp_path):
    corpus = tmp_path / "tiny.txt"
    corpus.write_text("=1+1 <b> very very very good\n=1+1 <b> null good\nnull good very very\nalone\n")
    run = count_corpus(corpus, tmp_path / "run", format="tokens", min_count=2, kinds="ordered")
    rows = by_phrase(run)
    assert set(rows) == {"=1+1 <b>", "very very", "null good"}
    assert {(row["verdict"], row["noise"]) for row in rows.values()} == {("unknown", None)}
    assert "=1+1 <b>" in addcomp("phrases", tmp_path / "run").out
    assert "very very: too rare to tell" in addcomp("phrases", tmp_path / "run", "very very").out
    assert "too small" in addcomp("phrases", tmp_path / "run", "--evidence").out
    addcomp("phrases", tmp_path / "run", "--to", tmp_path / "all.csv")
    assert '"\'=1+1 <b>"' in (tmp_path / "all.csv").read_text()
