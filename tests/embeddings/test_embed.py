from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from addcomp_spark import InputError, add_phrases, count_corpus, embed, machine, open_embedding
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.stored import load_embedding, to_matrix
from addcomp_spark.embeddings.train import project
from addcomp_spark.storage.store import RunStore
from tests.support import MIN_COUNT, TOPICS, sentences_of

METHODS = ("blended", "svd", "glove", "sgns")


def vectors(run, name):
    found = load_embedding(RunStore.open(run), name)
    return np.vstack([to_matrix(found.table(table)["vector"]) for table in ("words", "phrases")])


@pytest.mark.parametrize("method", METHODS)
def test_words_and_idioms_lie_with_their_topics(run, method):
    embed(run, method=method, dim=12, **{"epochs": 60} if method == "glove" else {})
    found = open_embedding(run)
    for word, topic in (("king", "royal"), ("sail", "sea"), ("vote", "state")):
        assert {row["text"] for row in found.similar(word, among="words", top=4)} <= set(
            TOPICS[topic].split()
        )
    if method != "glove":  # It ignores empty cells, which are all that tells these topics apart.
        assert found.similar("white house", natural=True, among="words")[0]["text"] in TOPICS["state"].split()


@pytest.mark.parametrize("method", METHODS)
def test_the_seed_alone_decides_the_vectors(monkeypatch, run, method):
    options = {"method": method, "dim": 20} | ({"oversample": 0} if method == "svd" else {"epochs": 2})
    embed(run, "first", **options)
    embed(run, "other", seed=1, **options)
    add_phrases(run, ["king queen", "duke court"])
    monkeypatch.setattr(machine, "cores", lambda: 1)
    embed(run, "again", **options)
    np.testing.assert_array_equal(vectors(run, "first"), vectors(run, "again"))
    assert not np.allclose(vectors(run, "first"), vectors(run, "other"), atol=1e-3)


@pytest.mark.parametrize("options", [{"method": "blended"}, {"method": "sgns", "scheme": "nearfar"}])
def test_working_in_small_blocks_changes_no_table(monkeypatch, run, options):
    embed(run, "whole", dim=12, epochs=2, **options)
    for module in ("blending", "context_map"):
        monkeypatch.setattr(f"addcomp_spark.embeddings.{module}.BLOCK_ROWS", 3)
    monkeypatch.setattr("addcomp_spark.embeddings.assembly._WORDS_AT_ONCE", 3)
    monkeypatch.setattr("addcomp_spark.embeddings.tabulating._PHRASES_AT_ONCE", 7)
    embed(run, "blocks", dim=12, epochs=2, **options)
    np.testing.assert_allclose(vectors(run, "blocks"), vectors(run, "whole"), atol=1e-5)
    whole, blocks = (load_embedding(RunStore.open(run), name) for name in ("whole", "blocks"))
    assert blocks.table("phrases").select(["s", "t"]) == whole.table("phrases").select(["s", "t"])
    for column in ("bias", "control_bias", "reversed_bias"):
        np.testing.assert_allclose(blocks.table("bias")[column], whole.table("bias")[column], atol=1e-5)
    np.testing.assert_allclose(
        *(open_embedding(run, name).data.vectors[:] for name in ("whole", "blocks")), atol=0.01
    )


def test_the_reversed_bias_holds_a_phrases_words_against_the_vector_of_its_reverse(run):
    embed(run, scheme="nearfar", dim=12)
    model, rows = open_embedding(run), load_embedding(RunStore.open(run)).table("bias").to_pylist()
    bigrams, (first, second), ids = model.bigrams.attested, model.data.sides, model.data.rows
    natural = {
        tuple(text.split()): vector for text, vector in zip(bigrams.texts, bigrams.vectors, strict=True)
    }
    reversible = [row for row in rows if row["s"] != row["t"] and (row["t"], row["s"]) in natural]
    assert 0 < len(reversible) == sum(row["reversed_bias"] is not None for row in rows)
    for row in reversible:
        composed = (first[ids[row["s"]]] + second[ids[row["t"]]]) / 2
        distance = np.linalg.norm(natural[row["t"], row["s"]] - composed)
        assert row["reversed_bias"] == pytest.approx(distance, abs=1e-5)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"method": "glove", "transform": "sqrt"}, "use --method svd"),
        ({"method": "sgns", "exponent": 1}, "takes no --exponent"),
        ({"method": "blended", "scheme": "nearfar"}, "has no nearfar form"),
        ({"transform": "cube"}, "also takes ppmi"),
        ({"exponent": 2}, "from 0 to 1"),
        ({"dim": 0}, "--dim"),
        ({"dim": 2.5}, "whole number"),
        ({"name": "../up"}, "cannot name an embedding"),
    ],
)
def test_bad_settings_are_named(shared_run, options, message):
    with pytest.raises(InputError, match=message):
        embed(shared_run, **options)


def test_other_settings_need_overwrite(addcomp, run):
    assert "within bound" in addcomp("embed", run, "--transform", "ln", "--dim", 5).out
    assert "already done" in addcomp("embed", run, "--method", "svd", "--dim", 5).err
    assert "--overwrite" in addcomp("embed", run, "--method", "svd", "--dim", 6, status=2).err
    addcomp("embed", run, "--method", "svd", "--dim", 6, "--overwrite")
    assert vectors(run, None).shape[1] == 6


def test_a_tiny_lexicon_gets_fewer_dimensions(spark, tmp_path):
    (tmp_path / "tiny.txt").write_text("a b c a\nb c a b\n")
    run = count_corpus(tmp_path / "tiny.txt", tmp_path / "run", format="tokens", kinds="word,unordered")
    for method in METHODS:
        assert embed(run, method, method=method)["dim"] == 2
        assert np.isfinite(vectors(run, method)).all()


@pytest.mark.parametrize("method", ["blended", "svd"])
def test_a_listed_phrase_gets_the_vector_that_it_would_have_in_lambda(run, documents, method, tmp_path):
    embed(run, method=method, dim=12)
    store, sea = RunStore.open(run), set(TOPICS["sea"].split())
    found, matrix = load_embedding(store), Counts(store).matrix("unordered")
    np.testing.assert_allclose(
        project(found, matrix.rows([0, 7])), to_matrix(found.table("phrases")["vector"])[[0, 7]], atol=1e-5
    )
    pairs = Counter(frozenset(pair) for words in sentences_of(documents) for pair in pairwise(words))
    phrase = next(
        " ".join(sorted(p)) for p, n in pairs.items() if len(p) == 2 and p < sea and 5 < n < MIN_COUNT
    )
    add_phrases(run, [phrase])
    listed = open_embedding(run)
    own = listed.vector(phrase, natural=True)
    assert max(TOPICS, key=lambda topic: own @ listed.vector(TOPICS[topic])) == "sea"
    assert listed.export(tmp_path / "v.npz", with_phrases=True)["phrases"] == matrix.shape[0] + 1
