"""The stored ranking against dense vectors of halves that are counted in plain Python."""

import shutil
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from addcomp_spark import add_phrases, count_corpus, explain_phrase, rank_phrases
from addcomp_spark.bias.stage import load_space
from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.corpus.export import as_text
from addcomp_spark.counting.kinds import SCHEMES
from addcomp_spark.counting.quarters import Quarter, passage_tokens
from addcomp_spark.counting.reader import Counts
from addcomp_spark.phrases.ranking import phrase_evidence
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors import triples
from addcomp_spark.vectors.stored import Vectors
from addcomp_spark.vectors.transforms import parse_transform
from tests.phrases.known import dense_vectors
from tests.support import sentences_of

NEAR_FAR = [(-2, -1, 2, 3), (-4, -3, 4, 5)]
# For each kind of phrase, the offsets under each label: of the phrase, of s and of t.
OFFSETS = {
    "ordered": (NEAR_FAR, NEAR_FAR, [(-3, -2, 1, 2), (-5, -4, 3, 4)]),
    "unordered": ([(-4, -3, -2, -1, 2, 3, 4, 5)], *2 * [[(-5, -4, -3, -2, -1, 1, 2, 3, 4, 5)]]),
}


def plain_counts(sentences, kind, rows, ids):
    """The dense counts of each row's phrase, s and t."""
    labels = len(OFFSETS[kind][0])
    found = [{} for _ in range(3)]
    for words in sentences:
        for i, word in enumerate(words):
            pair = tuple(words[i : i + 2])
            keys = pair if kind == "ordered" else tuple(sorted(pair)), word, word
            for table, key, offsets in zip(found, keys, OFFSETS[kind], strict=True):
                table.setdefault(key, []).extend(
                    label * len(ids) + ids[words[i + offset]]
                    for label in range(labels)
                    for offset in offsets[label]
                    if 0 <= i + offset < len(words) and words[i + offset] in ids
                )
    pairs = [(row["s"], row["t"]) for row in rows]
    keys = [pair if kind == "ordered" else tuple(sorted(pair)) for pair in pairs], *zip(*pairs, strict=True)
    return [
        np.array([np.bincount(table.get(key, []), minlength=labels * len(ids)) for key in column])
        for table, column in zip(found, keys, strict=True)
    ]


def half(counts, numbers):
    quarters = [Quarter(number, counts.lexicon, passage_tokens(counts.tokens)) for number in numbers]
    blocks = [quarter(block.read()) for quarter in quarters for block in stored_blocks(counts.store)]
    return [line.split() for block in blocks for line in as_text(block).decode().splitlines()]


def column(rows, name):
    return np.array([row[name] for row in rows], float)


def dot(x, y):
    return np.sum(x * y, axis=-1)


def by_phrase(run, **options):
    return {row["phrase"]: row for row in rank_phrases(run, **options).to_pylist()}


@pytest.mark.parametrize(
    ("kind", "scheme", "transform", "function"),
    [("ordered", "nearfar", "sqrt", np.sqrt), ("unordered", "ordinary", "ln", np.log)],
)
def test_the_estimates_equal_those_of_dense_vectors(ranked, kind, scheme, transform, function):
    rows = rank_phrases(ranked, kind=kind, transform=transform).to_pylist()
    counts = Counts(RunStore.open(ranked))
    ids, parsed = counts.lexicon.ids, parse_transform(transform)
    # The project's sqrt may be any multiple of NumPy's.
    multiple = (parsed.function(np.array([2.0])) / function(2.0))[0]
    scale = multiple * load_space(Vectors(counts, parsed), SCHEMES[scheme]).scale
    halves = [plain_counts(half(counts, numbers), kind, rows, ids) for numbers in ((0, 2), (1, 3))]
    (n_a, s_a, t_a), (n_b, s_b, t_b) = ([dense_vectors(x, function, scale) for x in h] for h in halves)
    c_a, c_b = (s_a + t_a) / 2, (s_b + t_b) / 2
    d_a, d_b = n_a - c_a, n_b - c_b
    square, variance = dot(d_a, d_b), dot(d_a - d_b, d_a - d_b) / 2
    left = np.clip((column(rows, "bias") ** 2 - square) / variance, 0.5, 1)
    weight = np.clip((square - left * dot(d_a - d_b, c_a - c_b) / 2) / (square + left * variance), 0, 1)
    # The entries for s and t, as they are before a is subtracted.
    is_own = np.array([[word in (row["s"], row["t"]) for word in ids] for row in rows])
    raw = [
        [scale * function(x / np.maximum(x.sum(1)[:, None], 1) + 1 / x.shape[1]) for x in h] for h in halves
    ]
    own_a, own_b = ((n - (s + t) / 2) * np.tile(is_own, len(OFFSETS[kind][0])) for n, s, t in raw)
    norms = dot(n_a - n_a.mean(axis=0), n_b - n_b.mean(axis=0))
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
    np.testing.assert_allclose(column(rows, "weight"), weight * is_in_both, atol=1e-6)


def test_literalness_equals_its_definition(ranked, documents):
    rows, lexicon = rank_phrases(ranked).to_pylist(), Counts(RunStore.open(ranked)).lexicon
    counted = plain_counts(sentences_of(documents), "ordered", rows, lexicon.ids)
    is_other = np.array([[word not in (row["s"], row["t"]) for word in lexicon.ids] for row in rows])
    phrase, *words = (x.reshape(len(rows), 2, -1).sum(axis=1) * is_other for x in counted)

    def shares(x):
        return x / x.sum(axis=1, keepdims=True)

    p, u, lifts = shares(phrase), shares(lexicon.counts * is_other), []
    for name, word in zip(("literal_s", "literal_t"), words, strict=True):
        q = shares(word - phrase)
        cue = (q / np.where(is_other, u, 1)) ** 0.25
        lifts.append(np.array([dot(p - u, cue), dot(q - u, cue)]))
        np.testing.assert_allclose(column(rows, name), np.divide(*lifts[-1]), atol=1e-8)
    np.testing.assert_allclose(column(rows, "compositionality"), np.divide(*sum(lifts)), atol=1e-8)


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
    roomy = rank_phrases(ranked, transform="sqrt").to_pylist()
    run = shutil.copytree(ranked, tmp_path / "run")
    store = RunStore.open(run)
    del store.manifest.stages["phrases/kind=ordered/transform=sqrt"]
    store.manifest.write(store.root)
    monkeypatch.setenv("ADDCOMP_MEMORY", "1.3m")
    monkeypatch.setattr(triples, "_SUMS_SHARE_OF_MEMORY", 0)
    monkeypatch.setattr(triples, "_FEWEST_TRIPLES", 700)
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
    assert {added[phrase]["advice"] for phrase in in_one_half} == {"compose"}
    assert rows == {phrase: pytest.approx(row, abs=1e-9) for phrase, row in by_phrase(ranked).items()}
    before, after = (phrase_evidence(folder, kind=None, transform="sqrt") for folder in (ranked, run))
    for name in ("noise", "held_out", "bound"):
        assert after[name] == [pytest.approx(row) for row in before[name]]
    assert explain_phrase(run, in_one_half[0])["weight"] == 0


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_corpus_too_small_to_halve_is_ranked_without_noise(spark, addcomp, tmp_path):
    corpus = tmp_path / "tiny.txt"
    corpus.write_text("=1+1 <b> very very very good\n=1+1 <b> null good\nnull good very very\nalone\n")
    run = count_corpus(corpus, tmp_path / "run", format="tokens", min_count=2, kinds="ordered")
    rows = by_phrase(run)
    assert set(rows) == {"=1+1 <b>", "very very", "null good"}
    assert {(row["advice"], row["noise"]) for row in rows.values()} == {("compose", None)}
    assert "=1+1 <b>" in addcomp("phrases", tmp_path / "run").out
    assert "very very: 3 times" in addcomp("phrases", tmp_path / "run", "very very").out
    assert "too small" in addcomp("phrases", tmp_path / "run", "--evidence").out
    addcomp("phrases", tmp_path / "run", "--to", tmp_path / "all.csv")
    assert '"\'=1+1 <b>"' in (tmp_path / "all.csv").read_text()
