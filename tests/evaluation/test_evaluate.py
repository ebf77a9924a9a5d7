import json
import shutil
from itertools import product

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.stats import spearmanr

import addcomp_spark
from addcomp_spark import InputError, evaluate, open_embedding
from addcomp_spark.evaluation import analogies, choosing, comparison, systems, unreduced
from addcomp_spark.evaluation.coverage import cover
from addcomp_spark.evaluation.datasets import Analogies
from addcomp_spark.evaluation.results import stored_comparisons
from addcomp_spark.model.composing import WordVectors
from addcomp_spark.model.vocabulary import Vocabulary
from addcomp_spark.storage.store import RunStore
from tests.support import TOPICS

pytestmark = pytest.mark.filterwarnings("ignore:Call to deprecated `init_sims`")
WORDS = " ".join(TOPICS.values()).split()


@pytest.fixture
def run(embedded_run, tmp_path):
    return shutil.copytree(embedded_run, tmp_path / "run")


def write(file, rows, mark="\t"):
    file.write_text("".join(mark.join(map(str, row)) + "\n" for row in rows))
    return file


def rated(count, length=1):
    rng = np.random.default_rng(length)
    terms = [" ".join(rng.choice(WORDS, length, replace=False)) for _ in range(2 * count)]
    return list(
        dict(zip(zip(terms[::2], terms[1::2], strict=True), rng.integers(1, 12, count), strict=True)).items()
    )


def pair_file(tmp_path, count=60, length=1, more=()):
    return write(tmp_path / "pairs.tsv", [(*pair, rating) for pair, rating in [*rated(count, length), *more]])


def questions_for(keyed, count=150):
    """Each expects one of the three best answers, so that any change of rank shows in the accuracy."""
    rng = np.random.default_rng(0)
    asked = [rng.choice(WORDS, 3, replace=False).tolist() for _ in range(count)]
    return [(a, b, c, keyed.most_similar([b, c], [a])[rng.integers(3)][0]) for a, b, c in asked]


def keyed_vectors(words, vectors):
    keyed = KeyedVectors(len(vectors[0]))
    keyed.add_vectors(words, vectors)
    return keyed


def scores(rows, *keys):
    return {tuple(row[key] for key in keys) if len(keys) > 1 else row[keys[0]]: row["score"] for row in rows}


@pytest.mark.parametrize("is_outside", [False, True])
def test_scores_equal_gensims(run, tmp_path, monkeypatch, is_outside):
    monkeypatch.setattr(systems, "BLOCK_WORDS", 20)
    monkeypatch.setattr(analogies, "_MAX_TERMS", 50)
    open_embedding(run).export(tmp_path / "v.bin")
    keyed = KeyedVectors.load_word2vec_format(tmp_path / "v.bin", binary=True)
    questions = questions_for(keyed)
    lines = [(":", "one"), *questions[:50], ("King", "Queen", "man", "woman"), (":", "two"), *questions[50:]]
    files = (
        pair_file(tmp_path, more=[(("King", "QUEEN"), 9), (("king", "zebra"), 1)]),
        write(tmp_path / "q.txt", lines, " "),
    )
    chosen = {"vectors": tmp_path / "v.bin"} if is_outside else {"embeddings": "default"}
    similarity, *rows = evaluate(run, files, **chosen)
    _, expected, missing = keyed.evaluate_word_pairs(files[0])
    assert similarity["score"] == pytest.approx(expected.statistic)
    assert similarity["covered"] / similarity["total"] == pytest.approx(1 - missing / 100)
    found = scores(rows, "section", "measure")
    for section in keyed.evaluate_word_analogies(files[1])[1]:
        right, name = len(section["correct"]), section["section"].replace("Total accuracy", "all")
        assert 0 < found[name, "3cosadd"] == right / (right + len(section["incorrect"]))
    multiplied = [keyed.most_similar_cosmul([b, c], [a])[0][0] == d for a, b, c, d in questions]
    assert found["all", "3cosmul"] == np.mean(multiplied)
    assert (rows[-1]["covered"], rows[-1]["total"]) == (150, 151)


def test_phrase_similarity_is_against_every_rating_with_tensor_and_upper_bound(run, tmp_path):
    rng, nearfar = np.random.default_rng(0), open_embedding(run, "nearfar")
    ratings = [(pair, mean + rng.integers(5)) for (pair, mean), _ in product(rated(20, 2), range(4))]
    rows = [("p", "verbobjects", 0, *a.split()[::-1], *b.split()[::-1], rating) for (a, b), rating in ratings]
    results = evaluate(run, write(tmp_path / "ml.txt", rows, " "), embeddings="nearfar", tensor=True)
    human = np.array([rating for _, rating in ratings])
    predicted = {
        "nearfar": [nearfar.similarity(*pair) for pair, _ in ratings],
        "nearfar (tensor)": [nearfar.similarity(*pair, composition="tensor") for pair, _ in ratings],
        "upper bound": human.reshape(-1, 4).mean(axis=1).repeat(4),
    }
    expected = {name: spearmanr(values, human).statistic for name, values in predicted.items()}
    by_type = [row for row in results if row["section"] == "verb-object"]
    assert scores(by_type, "system") == pytest.approx(expected)
    assert {(row["covered"], row["total"]) for row in results} == {(20, 20)}


def test_reversed_pairs_stand_apart_and_only_nearfar_ranks_them(run, tmp_path):
    mirrored = [((a, " ".join(a.split()[::-1])), rating) for (a, _), rating in rated(10, 2)]
    rows = evaluate(run, pair_file(tmp_path, 30, 2, [*mirrored, (("hot dog", "bread"), 5)]))
    found = {(row["system"], row["section"]): row for row in rows}
    assert [found["default", name]["total"] for name in ("reversed", "not reversed", "all")] == [10, 31, 41]
    assert found["default", "reversed"]["score"] is None
    assert found["nearfar", "reversed"]["score"] is not None


def test_systems_are_compared_on_the_items_that_all_cover(run, tmp_path):
    vectors, known = open_embedding(run), WORDS[:50]
    file = write(tmp_path / "glove.txt", [(word, *vectors.vector(word)) for word in [*known, "king"]], " ")
    questions = questions_for(keyed_vectors(WORDS, [vectors.vector(word) for word in WORDS]))
    files = pair_file(tmp_path), write(tmp_path / "q.txt", questions)
    rows = evaluate(run, files, embeddings="default", vectors=file)
    ours, theirs = ([row for row in rows if row["system"] == name] for name in ("default", "glove.txt"))
    assert scores(ours, "measure") == pytest.approx(scores(theirs, "measure"))
    shared = sum(set(pair) <= set(known) for pair, _ in rated(60))
    assert [(row["covered"], row["covered_alone"]) for row in (ours[0], theirs[0])] == [
        (shared, ours[0]["total"]),
        (shared, shared),
    ]


def test_phrase_analogies_are_answered_among_the_files_phrases(run, tmp_path):
    vectors = np.eye(6, dtype=int)
    words = ["boston", "globe", "denver", "post", "paper", "tribune"]
    vectors[1, 4] = vectors[3, 4] = 3  # Both names are close to "paper".
    file = write(tmp_path / "v.txt", [(word, *row) for word, row in zip(words, vectors, strict=True)], " ")
    rows = [
        "Boston Boston_Globe Denver Denver_Post",
        "Denver Denver_Post Boston Boston_Globe",
        "Denver Denver_Post Boston Boston_Tribune",
    ]
    found = evaluate(run, write(tmp_path / "q.txt", map(str.split, rows), " "), vectors=file)
    assert found[0]["score"] == 2 / 3


def test_an_analogy_within_one_lemma_is_not_covered():
    vocabulary = Vocabulary.of(["walk", "run", "cat", "dog"], lambda text: [text.removesuffix("s")])
    dataset = Analogies(
        "q", [("walk", "walks", "run", "runs"), ("walks", "cats", "runs", "dogs")], [None] * 2
    )
    assert cover(
        dataset, [systems.System.averaging("s", vocabulary, WordVectors(*[np.eye(4)] * 3), vocabulary.find)]
    ).shared.tolist() == [
        False,
        True,
    ]


@pytest.mark.parametrize("choice", ["ln", "pmi", "nearfar:sqrt"])
def test_unreduced_scores_equal_those_of_dense_natural_vectors(run, tmp_path, monkeypatch, choice):
    monkeypatch.setattr(unreduced, "BLOCK_WORDS", 30)
    opened, (scheme, _, transform) = addcomp_spark.open_run(run), choice.rpartition(":")
    addcomp_spark.measure_bias(run, transforms=transform)
    words, kinds = opened.table("lexicon")["word"].to_pylist(), ["left", "right"] if scheme else ["word"]
    dense = np.array(
        [[opened.vector(word, kind=kind, transform=transform) for word in words] for kind in kinds]
    )
    keyed, first, second = (keyed_vectors(words, rows) for rows in (dense.mean(axis=0), dense[0], dense[-1]))
    questions = questions_for(keyed)
    found = evaluate(
        run, [pair_file(tmp_path, 40, 2), write(tmp_path / "q.txt", questions)], unreduced=choice
    )

    def composed(s, t):
        vector = first.get_vector(s, norm=True) + second.get_vector(t, norm=True)
        return vector / np.linalg.norm(vector)

    cosines = [composed(*a.split()) @ composed(*b.split()) for (a, b), _ in rated(40, 2)]
    assert found[0]["score"] == pytest.approx(spearmanr(cosines, [rating for _, rating in rated(40, 2)])[0])
    assert found[1]["score"] == np.mean(
        [keyed.most_similar([b, c], [a])[0][0] == d for a, b, c, d in questions]
    )


def test_seeds_give_the_mean_and_deviation_of_retrainings(run, tmp_path):
    file = pair_file(tmp_path)
    for seed in (5, 6, 7):
        addcomp_spark.embed(run, f"s{seed}", method="svd", dim=8, power_iterations=0, oversample=0, seed=seed)
    single = [row["score"] for row in evaluate(run, file, embeddings="s5,s6,s7")]
    (row,) = evaluate(run, file, embeddings="s5", seeds=3)
    assert row["sd"] > 0
    assert (row["score"], row["sd"], row["seeds"]) == pytest.approx(
        (np.mean(single), np.std(single, ddof=1), 3)
    )


def test_scores_are_stored_until_their_embedding_or_data_set_changes(run, tmp_path, monkeypatch):
    file = pair_file(tmp_path)
    alone, both = evaluate(run, file, embeddings="default"), evaluate(run, file)
    assert stored_comparisons(RunStore.open(run)) == [both]
    with monkeypatch.context() as patch:
        patch.delattr(comparison, "cover")
        patch.delattr(choosing, "open_model")
        assert evaluate(run, file) == both
    addcomp_spark.embed(run, "nearfar", method="svd", scheme="nearfar", dim=4, overwrite=True)
    assert stored_comparisons(RunStore.open(run)) == [alone]
    assert evaluate(run, pair_file(tmp_path, 20), embeddings="default")[0]["total"] == 20


def test_a_busy_run_still_prints_its_scores(addcomp, run, tmp_path):
    with RunStore.open(run).writing():
        printed = addcomp("evaluate", run, pair_file(tmp_path), "--json")
    assert "not stored" in printed.err
    assert not stored_comparisons(RunStore.open(run))
    assert json.loads(printed.out) == evaluate(run, tmp_path / "pairs.tsv")


def test_the_command_shows_scores_with_intervals_and_coverage(addcomp, run, tmp_path):
    (folder := tmp_path / "sets").mkdir()
    (folder / "README.md").write_text("Not a data set.")
    file = pair_file(folder, 20, more=[(("king", "zebra"), 1)])
    write(folder / "unknown.txt", [("w", "x", "y", "z")])
    printed = addcomp("evaluate", run, folder, "--embedding", "default", "--embedding", "nearfar")
    lines = [" ".join(line.split()) for line in printed.out.splitlines()]
    for row in evaluate(run, file):
        assert "{system} {score:.3f} [{low:.3f}, {high:.3f}] 20 of 21 {score_all:.3f}".format(**row) in lines
    assert "default – – 0 of 1 0.0 0.0" in lines
    assert "unknown.txt: no item" in printed.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"embeddings": "other"}, "It has: default, nearfar"),
        ({"vectors": "absent.bin"}, "does not exist"),
        ({"unreduced": "far:ln"}, "Unknown scheme"),
        ({"seeds": 0}, "at least 1"),
    ],
)
def test_bad_options_get_a_message(embedded_run, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        evaluate(embedded_run, pair_file(tmp_path), **options)


def test_a_run_without_embeddings_says_how_to_make_one(shared_run, tmp_path):
    with pytest.raises(InputError, match="addcomp embed"):
        evaluate(shared_run, pair_file(tmp_path))
