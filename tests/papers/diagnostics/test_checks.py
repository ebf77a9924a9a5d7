import json
import shutil

import numpy as np
import pytest

from addcomp_spark import count_corpus, diagnose, open_run
from addcomp_spark.counting.kinds import SCHEMES
from addcomp_spark.counting.reader import Counts
from addcomp_spark.papers.diagnostics.claims import CLAIMS
from addcomp_spark.papers.diagnostics.power_law import fit_power_law
from addcomp_spark.papers.diagnostics.study import Study
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors.stored import Vectors
from addcomp_spark.vectors.transforms import parse_transform


@pytest.fixture(scope="module")
def diagnosed(shared_run, tmp_path_factory):
    folder = shutil.copytree(shared_run, tmp_path_factory.mktemp("diagnosed") / "run")
    diagnose(folder)
    return folder


def rows(run, name, **where):
    table = open_run(run).table(f"diagnostics/{name}").to_pylist()
    return [row for row in table if all(row[key] == value for key, value in where.items())]


def dense_ratios(run, kind):
    counts = Counts(RunStore.open(run))
    dense, words = counts.matrix(kind).load().toarray(), counts.lexicon.counts
    dense = dense.reshape(len(dense), -1, len(words)).sum(axis=1)
    return dense * words.sum() / (dense.sum(axis=1, keepdims=True) * words)


@pytest.mark.parametrize("kind", ["word", "unordered", "ordered"])
def test_fits_and_ranked_ratios_follow_from_dense_ratios(diagnosed, kind):
    ratios = np.sort(dense_ratios(diagnosed, kind))
    fits = [fit_power_law(row[row > 0]) for row in ratios]
    stored = rows(diagnosed, "tails/fits", kind=kind)
    assert [row["alpha"] for row in stored] == pytest.approx(
        [fit.alpha if fit.tail else None for fit in fits]
    )
    for row in rows(diagnosed, "tails/ranked", kind=kind):
        values = ratios[[fit.tail >= row["rank"] for fit in fits], -row["rank"]]
        assert (row["targets"], row["mean"], row["sd"]) == pytest.approx(
            (len(values), values.mean(), values.std())
        )


def test_ratios_fall_into_the_bins_of_table_4(spark, tmp_path):
    """Each group of words keeps to itself, so the rarer the group, the higher its ratios."""
    sizes = {"a": 1000, "b": 50, "c": 25, "d": 12, "e": 3}
    (tmp_path / "corpus.txt").write_text("".join(f"{w}1 {w}2 {w}1 {w}2\n" * n for w, n in sizes.items()))
    run = count_corpus(tmp_path / "corpus.txt", tmp_path / "run", format="tokens", min_count=2, kinds="word")
    diagnose(run, checks="chi-square")
    expected = [np.histogram(x, [0, 16, 32, 64, 128, np.inf])[0] for x in dense_ratios(run, "word").T]
    assert np.all(np.sum(expected, axis=0) > 0)
    assert np.array_equal([list(row.values())[2:7] for row in rows(run, "chi-square/contexts")], expected)


@pytest.mark.parametrize("power", [0, 0.3, 1])
def test_the_spread_of_norms_is_that_of_the_natural_vectors(diagnosed, power):
    vectors = Vectors(Counts(RunStore.open(diagnosed)), parse_transform(f"power-{power}"))
    norms = vectors.fit(SCHEMES["ordinary"])[1]
    (row,) = rows(diagnosed, "norms/by_lambda", power=power)
    assert (row["sd"], row["near_one"]) == pytest.approx((norms.std(), np.mean(abs(norms - 1) <= 0.1)))


def test_a_sample_of_figure_9_equals_a_count_of_that_sample(diagnosed, shared_run, tmp_path):
    corpus = shared_run.parent / "corpus.txt"
    sample = count_corpus(corpus, tmp_path / "run", format="tokens", sample=0.1, kinds="unordered")
    expected = diagnose(sample, checks="norms")["figures"]["norms"]["sd"]
    assert [row["sd"] for row in rows(diagnosed, "sizes/by_size", fraction=0.1)] == pytest.approx(expected)


def test_the_command_resumes_and_prints_the_stored_verdicts(diagnosed, addcomp):
    before = (diagnosed / "manifest.json").read_text()
    result = json.loads(addcomp("diagnose", diagnosed, "--json").out)
    assert result["verdicts"] == rows(diagnosed, "verdicts")
    assert [row["claim"] for row in result["verdicts"]] == [claim.statement for claim in CLAIMS]
    outcomes = {row["claim"]: row["holds"] for row in result["verdicts"]}
    assert outcomes["B1: they are strictly independent"] is False  # The corpus's contexts go by topic.
    assert {row["check"] for row in result["verdicts"] if row["holds"] is None} == {"chi-square", "tails"}
    assert "Figure 9" in addcomp("diagnose", diagnosed).out
    assert (diagnosed / "manifest.json").read_text() == before


def test_a_verdict_follows_its_rule(diagnosed):
    study = Study(Counts(RunStore.open(diagnosed)))
    verdicts = [CLAIMS[0].evaluate(study, {"zipf": {"exponent": x}})["holds"] for x in (0.7, 1, 1.3, None)]
    assert verdicts == [False, True, False, None]


def test_another_seed_needs_overwrite(diagnosed, addcomp, tmp_path):
    run = shutil.copytree(diagnosed, tmp_path / "run")
    assert "--overwrite" in addcomp("diagnose", run, "--seed", 1, status=2).err
    diagnose(run, checks="independence", seed=1, overwrite=True)
    assert len(rows(run, "verdicts")) == len(CLAIMS)


def test_a_tiny_run_of_words_alone_says_what_it_cannot_test(spark, addcomp, tmp_path):
    (tmp_path / "corpus.txt").write_text("a b c a\nb c\n")
    run = count_corpus(tmp_path / "corpus.txt", tmp_path / "run", format="tokens", kinds="word")
    printed = addcomp("diagnose", tmp_path / "run").out
    assert "The kind unordered is not counted" in printed and "too small" in printed
    assert {row["holds"] for row in rows(run, "verdicts", check="norms")} == {None}
    assert "--kinds" in addcomp("diagnose", tmp_path / "run", "--checks", "norms", status=2).err
    assert "Unknown check" in addcomp("diagnose", tmp_path / "run", "--checks", "zip", status=2).err
