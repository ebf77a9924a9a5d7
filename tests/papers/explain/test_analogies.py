import json

import numpy as np
import pytest

from addcomp_spark import InputError, explain_analogies, explain_analogy
from addcomp_spark.papers.explain import analogies
from addcomp_spark.papers.explain.linear import LinearEmbedding
from addcomp_spark.papers.explain.summary import auc
from addcomp_spark.storage.locate import locate
from tests.papers.explain.plain import rms

OPTIONS = {"smoothing": 0.2, "min_picks": 3, "dim": 8}
LINES = """\
: royal
king queen prince princess
queen prince king crown
the king of queen
king king queen prince
: mixed
king queen ship sail
ship sail ocean harbour
bread cheese soup onion
ship sail ocean unicorn
""".splitlines()


def exactly(value):
    return pytest.approx(value, abs=1e-9, rel=0)


@pytest.fixture(scope="module")
def result(small_run):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(analogies, "_SPARSE_BATCH", 3)
        patch.setattr(analogies, "_DENSE_BATCH", 2)
        return explain_analogies(small_run, LINES, **OPTIONS)


@pytest.fixture(scope="module")
def embedding(result, small_run):
    return LinearEmbedding.read(locate(small_run / "explanations/embeddings/smoothing=0.2/dim=8"))


def explained(result):
    return [row for row in result["items"].to_pylist() if row["status"] == "explained"]


def words_of(row):
    return [row[name] for name in ("a", "a_star", "b", "b_star")]


def test_the_embedding_is_the_svd_of_the_plain_pmi_matrix(embedding, plain):
    u, values, v = np.linalg.svd([plain.pmi(word) for word in plain.words])
    assert embedding.words @ embedding.contexts.T == pytest.approx((u[:, :8] * values[:8]) @ v[:8], abs=1e-3)


def test_each_term_follows_its_definition_in_lemma_2_and_corollary_2_1(result, plain, embedding):
    vectors, inverse = (
        dict(zip(plain.words, embedding.words, strict=True)),
        np.linalg.pinv(embedding.contexts),
    )
    assert len(explained(result)) == 5
    for row in explained(result):
        a, a_star, b, b_star = words_of(row)
        signs = {b_star: 1, a_star: -1, a: 1, b: -1}
        tau = plain.tau(a_star, b) - plain.tau(b_star, a)
        terms = {
            "rho": plain.rho([a_star, b], [b_star, a]),
            "sigma": plain.sigma(a_star, b) - plain.sigma(b_star, a),
            "tau": np.full(len(plain.words), tau),
            "residual": sum(s * (plain.pmi(w) - embedding.contexts @ vectors[w]) for w, s in signs.items()),
        }
        error = sum(sign * plain.pmi(word) for word, sign in signs.items())
        embedded_error = sum(sign * vectors[word] for word, sign in signs.items())
        lemma_2 = terms["rho"] + terms["sigma"] - terms["tau"]
        assert error == exactly(lemma_2)
        assert embedded_error == exactly(inverse @ (lemma_2 - terms["residual"]))
        expected = {
            **{name: rms(term) for name, term in terms.items()},
            **{f"embedded_{name}": np.linalg.norm(inverse @ term) for name, term in terms.items()},
            **{"error": rms(error), "embedded_error": np.linalg.norm(embedded_error), "signed_tau": tau},
            **{"kl": plain.kl([a_star, b], [b_star, a])},
        }
        assert {name: row[name] for name in expected} == exactly(expected)


def test_answers_and_ranks_are_those_of_a_plain_search(result, plain, embedding):
    vectors = dict(zip(plain.words, embedding.words, strict=True))
    for row in explained(result):
        a, a_star, b, b_star = words_of(row)
        query = vectors[a_star] - vectors[a] + vectors[b]
        scores = {w: v @ query / np.linalg.norm(v) for w, v in vectors.items() if w not in (a, a_star, b)}
        order = sorted(scores, key=scores.get, reverse=True)
        assert (row["answer"], row["rank"]) == (order[0], order.index(b_star) + 1)


def test_the_control_is_another_analogys_set_from_the_same_section(result, plain):
    first, second = (row for row in explained(result) if row["section"] == "mixed")
    for row, other in ((first, second), (second, first)):
        rho = plain.rho([row["a_star"], row["b"]], [other["b_star"], other["a"]])
        assert row["control_rho"] == exactly(rms(rho))


def test_sections_count_every_line_and_average_the_explained(result):
    assert result["statuses"] == {"explained": 5, "repeated word": 1, "too rare": 1, "unknown word": 1}
    sections = result["sections"].to_pylist()
    sizes = [(row["section"], row["total"], row["explained"], row["too_rare"]) for row in sections]
    assert sizes == [("royal", 4, 3, 0), ("mixed", 4, 2, 1), ("all", 8, 5, 1)]
    rows = explained(result)
    assert sections[0]["rho"] == exactly(np.mean([row["rho"] for row in rows[:3]]))
    assert sections[2]["beats_control"] == exactly(np.mean([row["rho"] < row["control_rho"] for row in rows]))


def test_auc_is_the_share_of_pairs_in_which_the_wrong_analogy_is_larger():
    rng = np.random.default_rng(0)
    values, is_right, groups = rng.integers(0, 5, 60), rng.random(60) < 0.4, rng.integers(0, 3, 60)
    pairs = np.outer(~is_right, is_right) & (groups[:, None] == groups)
    assert auc(values, is_right, groups) == exactly((np.sign(values[:, None] - values)[pairs].mean() + 1) / 2)
    assert auc(values, np.ones(60, bool), groups) is None


def test_one_analogy_equals_its_line_and_a_full_embedding_leaves_no_residual(small_run, result):
    one, line = explain_analogy(small_run, LINES[1], **OPTIONS | {"dim": 500}), explained(result)[0]
    contexts = {name: one["contexts"][name].to_numpy() for name in ("error", "rho", "sigma")}
    assert contexts["error"] == exactly(contexts["rho"] + contexts["sigma"] - one["signed_tau"])
    assert one["rho"] == exactly(line["rho"])
    assert one["residual"] < 1e-3 < 0.1 < line["residual"]


def test_the_command_prints_an_analogy_a_rare_one_and_files(small_run, result, addcomp, tmp_path):
    command, file = ("explain", small_run, "--smoothing", 0.2, "--dim", 8), tmp_path / "analogies.txt"
    printed = addcomp(*command, "--min-picks", 3, "--analogy", *LINES[1].split()).out
    assert "Corollary 2.1" in printed and f"{explained(result)[0]['embedded_rho']:.3f}" in printed
    printed = addcomp(*command, "--min-picks", 10**6, "--analogy", *LINES[1].split()).out
    assert f"has {explained(result)[0]['picks']} picks" in printed and "too rare" in printed
    file.write_text("\n".join(LINES))
    as_json = json.loads(addcomp(*command, "--min-picks", 3, "--analogies", file, "--json").out)
    assert as_json["sections"] == result["sections"].to_pylist()
    assert "5 explained" in addcomp(*command, "--min-picks", 3, "--analogies", file).out
    assert "0 explained, 6 too rare" in addcomp(*command, "--min-picks", 10**6, "--analogies", file).out


def test_a_list_with_nothing_to_explain_says_why(small_run):
    assert explain_analogies(small_run, LINES[4:5], **OPTIONS)["statuses"]["repeated word"] == 1
    with pytest.raises(InputError, match="no line whose words"):
        explain_analogies(small_run, LINES[-1:])
    with pytest.raises(InputError, match="holds no analogies"):
        explain_analogies(small_run, ["king queen 7.5", "ship dog 1.5"])
