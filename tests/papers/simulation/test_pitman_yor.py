import json
from collections import Counter

import numpy as np
import pyarrow.parquet as pq
import pytest
from scipy import stats
from scipy.special import gamma

from addcomp_spark import open_run, simulate
from addcomp_spark.papers.diagnostics.power_law import fit_power_law
from addcomp_spark.papers.simulation.pitman_yor import (
    Parameters,
    hierarchical,
    modified_hierarchical,
    pitman_yor,
)

(ALPHA_1, THETA_1), (ALPHA_2, THETA_2) = OWN, BASE = Parameters(0.6, 0.8), Parameters(0.3, -0.1)


def plain_steps(words):
    """Definition 11: the weight of each word that may come next."""
    counts = Counter(words)
    return {word: count - ALPHA_1 for word, count in counts.items()} | {
        len(counts): THETA_1 + ALPHA_1 * len(counts)
    }


def reference_steps(draws, is_modified):
    """Definitions 13 and 14: the weight of each (word, whether its reference is new) that may come next."""
    counts, references = Counter(w for w, _ in draws), Counter(w for w, is_new in draws if is_new)
    total = references.total()
    new = 1 if is_modified else (THETA_1 + ALPHA_1 * total) / (THETA_2 + total)
    steps = {(len(counts), True): new * (THETA_2 + ALPHA_2 * len(counts))}
    for word, own in references.items():
        copy = (own - ALPHA_2) / (THETA_1 + ALPHA_1 * own) if is_modified else 1
        steps |= {(word, True): new * (own - ALPHA_2), (word, False): copy * (counts[word] - ALPHA_1 * own)}
    return steps


def exact_law(first, steps, length):
    law = {(first,): 1.0}
    for _ in range(length - 1):
        law = {
            (*start, step): chance * weight / sum(steps(start).values())
            for start, chance in law.items()
            for step, weight in steps(start).items()
        }
    return law


def assert_follows(law, sample, size=6000):
    seen = Counter(sample() for _ in range(size))
    assert seen.keys() <= law.keys()
    assert stats.chisquare([seen[key] for key in law], [size * p for p in law.values()]).pvalue > 0.001


def test_short_sequences_have_the_probabilities_of_definition_11():
    rng = np.random.default_rng(0)
    assert_follows(exact_law(0, plain_steps, 5), lambda: tuple(pitman_yor(5, OWN, rng)))


@pytest.mark.parametrize("sampler", [hierarchical, modified_hierarchical])
def test_short_sequences_have_the_probabilities_of_definitions_13_and_14(sampler):
    rng = np.random.default_rng(0)
    law = exact_law((0, True), lambda draws: reference_steps(draws, sampler is modified_hierarchical), 4)
    assert_follows(law, lambda: tuple(zip(*sampler(4, OWN, BASE, rng), strict=True)))


@pytest.mark.parametrize("process", ["py", "hpy", "mhpy"])
def test_z_settles_and_ranked_shares_near_its_inverse(process):
    result = simulate(process, draws=1_000_000, alpha=0.8, theta=20, base_alpha=0.8, base_theta=20)
    z = [row["z"] for row in result["growth"]]
    assert z[-1] == pytest.approx(z[-2], rel=0.03) and z[1] != pytest.approx(z[-1], rel=0.03)
    last = result["ranked"][-1]
    limit = last["share"] * (last["rank"] * gamma(0.2)) ** (1 / 0.8)
    assert limit == pytest.approx(1 / z[-1], rel=0.15)
    assert limit != pytest.approx(z[-1], rel=0.5)  # As Theorem 4 is printed.
    assert last["product"] == pytest.approx(limit * z[-1])


def test_the_tail_of_assumption_b2_emerges_in_the_hierarchical_process_but_not_in_the_modified():
    index = {process: simulate(process, draws=2_000_000)["tails"][0]["alpha"] for process in ("hpy", "mhpy")}
    assert index["hpy"] == pytest.approx(1, abs=0.2)
    assert index["mhpy"] > 3


@pytest.mark.parametrize("theta", [0.3, 1.0])
def test_across_sequences_z_has_a_tail_of_index_theta_plus_alpha(theta):
    """Section 2.6 expects index 1 where θ = 1. Equation 11 gives θ + α."""
    rng, alpha, size = np.random.default_rng(0), 0.7, 1500
    distinct = np.array([pitman_yor(size, Parameters(alpha, theta), rng).max() + 1 for _ in range(8000)])
    fit = fit_power_law(np.sort(size / distinct ** (1 / alpha)))
    assert fit.alpha == pytest.approx(theta + alpha, rel=0.15)


def test_the_command_is_seeded_and_keeps_an_existing_file(addcomp, tmp_path):
    command = "simulate", "mhpy", "--draws", "2k", "--seed", 3, "--out", tmp_path / "draws.parquet"
    assert json.loads(addcomp(*command, "--json").out)["growth"][0] == {"draws": 1, "words": 1, "z": 1}
    assert "exists" in addcomp(*command, status=2).err
    words = pq.read_table(tmp_path / "draws.parquet")["word"].to_pylist()
    same, other = (simulate("mhpy", draws=2000, seed=seed)["sequence"]["word"].tolist() for seed in (3, 4))
    assert words == same != other
    assert "Assumption B2" in addcomp("simulate", "hpy", "--draws", 1).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("py --alpha 1", "between 0 and 1"),
        ("hpy --base-theta -0.9", "--base-theta must be"),
        ("py --theta nan", "--theta must be"),
        ("py --draws 0", "at least 1"),
        ("py --draws 900B", "room for"),
        ("py --draws many", "not a number"),
        ("py --tokens 5", "does not apply"),
        ("corpus --tokens 5", "--out"),
    ],
)
def test_bad_options_are_named(addcomp, arguments, message):
    assert message in addcomp("simulate", *arguments.split(), status=2).err


def test_a_run_keeps_each_simulation_once(addcomp, run):
    for process in ("py", "mhpy", "py"):
        addcomp("simulate", process, "--draws", "20k", "--run", run)
    assert sorted(folder.name for folder in (run / "simulations").iterdir()) == ["1-py", "2-mhpy"]
    assert (
        open_run(run).table("simulations/2-mhpy/growth").to_pylist()
        == simulate("mhpy", draws=20_000)["growth"]
    )
