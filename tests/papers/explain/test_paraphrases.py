import json

import numpy as np
import pytest
from scipy.sparse import csr_array

from addcomp_spark import InputError, explain_paraphrase, explain_paraphrases
from addcomp_spark.papers.explain import paraphrases
from addcomp_spark.papers.explain.error_terms import Distributions, Events, paraphrase_error
from tests.papers.explain.plain import rms

OPTIONS = {"smoothing": 0.2, "min_picks": 10}


def exactly(value):
    return pytest.approx(value, abs=1e-9, rel=0)


@pytest.mark.parametrize("text", ["king queen", "the king queen", "dog dog"])
def test_each_term_follows_its_definition_and_the_identities_hold(small_run, plain, text):
    result, words = explain_paraphrase(small_run, text, "prince", **OPTIONS), text.split()
    pmi, pmi_sum = plain.pmi("prince"), sum(map(plain.pmi, words))
    rho, sigma, tau = plain.rho(words, ["prince"]), plain.sigma(*words), plain.tau(*words)
    stored = {name: result["contexts"][name].to_numpy() for name in ("error", "rho", "sigma", "p", "p_star")}
    induced = plain.induced(*words)
    vectors = {"error": pmi - pmi_sum, "rho": rho, "sigma": sigma}
    for name, vector in (vectors | {"p": induced, "p_star": plain.induced("prince")}).items():
        assert stored[name] == exactly(vector), name
    expected = {name: rms(vector) for name, vector in vectors.items()} | {
        "picks": plain.counts(*words).sum(),
        "tau": tau,
        "kl": plain.kl(words, ["prince"]),
        "reverse_kl": plain.kl(["prince"], words),
        "expected_word": induced @ pmi,
        "expected_sum": induced @ pmi_sum,
        "expected_sigma": induced @ sigma,
    }
    assert {name: result[name] for name in expected} == exactly(expected)
    assert stored["error"] == exactly(stored["rho"] + stored["sigma"] - result["tau"])  # Lemma 1
    theorem_4 = result["expected_sum"] - result["kl"] + result["expected_sigma"] - result["tau"]
    assert result["expected_word"] == exactly(theorem_4)


def test_the_best_paraphrases_are_those_of_a_dense_search(small_run, plain, monkeypatch):
    monkeypatch.setattr(paraphrases, "_CELLS_PER_BATCH", 2 * len(plain.words))
    lines = ["king queen", "ship sail -> bread", "hot dog → dog", "the of cat"]
    result = explain_paraphrases(small_run, lines, **OPTIONS)
    for item in result["items"].to_pylist():
        words = item["words"].split()
        for direction, rank in (("forward", "rank"), ("reverse", "reverse_rank")):
            step = 1 if direction == "forward" else -1
            kl = {word: plain.kl(*(words, [word])[::step]) for word in plain.words}
            order = sorted((word for word in kl if word not in words), key=kl.get)
            best = [
                row
                for row in result["best"].to_pylist()
                if (row["words"], row["direction"]) == (item["words"], direction)
            ]
            assert [row["word"] for row in best] == order[:10]
            assert [row["kl"] for row in best] == exactly([kl[word] for word in order[:10]])
            assert item[rank] == 1 + sum(kl[word] < kl[item["word"]] for word in order)
    assert result["items"]["rank"].take([0, 3]).to_pylist() == [1, 1]


def test_chance_rho_matches_rho_for_one_distribution_but_not_for_two():
    rng, size = np.random.default_rng(0), 2000
    p, q = rng.dirichlet(np.ones(size), 2)
    rows = csr_array([rng.multinomial(picks, shares) for picks, shares in ((3000, p), (9000, p), (9000, q))])
    model = Distributions(np.ones(size), 0.5)
    events = Events(model, {(word,): (rows, word) for word in range(3)}, {1: rows.sum()})
    same, other = (rms(paraphrase_error(events.of(0), events.of(word))) for word in (1, 2))
    assert same == pytest.approx(events.chance_rho((0,), (1,)), rel=0.05)
    assert other > 1.5 * events.chance_rho((0,), (2,))


def test_rare_and_unknown_sets_are_reported_with_their_counts(small_run, plain):
    picks = int(plain.counts("king", "queen").sum())
    lines = ["# a comment", "king queen", "king onion", "king unicorn", ""]
    enough, too_few = (
        explain_paraphrases(small_run, lines, min_picks=least)["items"] for least in (picks, picks + 1)
    )
    assert enough["status"].to_pylist() == ["explained", "too rare", "unknown word"]
    assert too_few["status"].to_pylist() == ["too rare", "too rare", "unknown word"]
    assert too_few["picks"].to_pylist() == [picks, 0, None]
    assert too_few["rho"].null_count == 3


def test_more_smoothing_shrinks_rho_and_counts_nothing_again(small_run):
    weak = explain_paraphrase(small_run, "king queen", "prince", **OPTIONS)
    counted = set((small_run / "explanations/sets").iterdir())
    strong = explain_paraphrase(small_run, "queen king", "prince", smoothing=0.9, min_picks=10)
    assert strong["rho"] < weak["rho"] and strong["kl"] < weak["kl"] and strong["tau"] == weak["tau"]
    assert set((small_run / "explanations/sets").iterdir()) == counted


def test_the_command_prints_a_set_a_rare_set_and_a_file(small_run, plain, addcomp, tmp_path):
    command = "explain", small_run, "--paraphrase", "king", "queen", "--word", "prince", "--smoothing", 0.2
    result = json.loads(addcomp(*command, "--min-picks", 10, "--json").out)
    assert result["kl"] == exactly(plain.kl(["king", "queen"], ["prince"]))
    shares = (plain.induced("prince") - plain.induced("king", "queen")) * plain.rho(
        ["king", "queen"], ["prince"]
    )
    assert result["contexts"][0]["context"] == plain.words[np.argmax(shares)]
    printed = addcomp(*command, "--min-picks", 10).out
    assert "Theorem 4" in printed and f"{result['rho']:.3f}" in printed
    printed = addcomp(*command, "--min-picks", 10**6).out
    assert f"has {result['picks']:,} picks" in printed and "too rare" in printed and "Lemma" not in printed
    (tmp_path / "sets.txt").write_bytes(b"\xef\xbb\xbfking queen -> prince\r\nking unicorn\r\n")
    printed = addcomp("explain", small_run, "--paraphrases", tmp_path / "sets.txt", "--min-picks", 10).out
    assert "1 explained, 1 unknown word" in printed


@pytest.mark.parametrize("line", ["king", "a king of the", "king queen -> ", "king\tqueen\tprince"])
def test_a_line_that_is_no_set_is_named(small_run, line):
    with pytest.raises(InputError, match="line 2"):
        explain_paraphrases(small_run, ["king queen", line])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--paraphrase king", "2 or 3"),
        ("--paraphrase king quean", "queen"),
        ("--paraphrase king queen --smoothing 0", "--smoothing"),
        ("--paraphrase king queen --smoothing nan", "--smoothing"),
        ("--paraphrase king queen --min-picks 0", "--min-picks"),
        ("--analogy king queen king dog", "four different"),
        ("--analogy king queen dog cat --word hot", "--word"),
        ("--analogy king queen dog cat --dim 0", "--dim"),
        ("--analogies no-such-file.txt", "no-such-file"),
        ("", "required"),
    ],
)
def test_bad_input_is_named(small_run, addcomp, arguments, message):
    assert message in addcomp("explain", small_run, *arguments.split(), status=2).err
