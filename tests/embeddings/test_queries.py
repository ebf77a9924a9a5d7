import json
import subprocess
import sys

import numpy as np
import pytest
from chispa import assert_df_equality
from gensim.models import KeyedVectors
from pyspark.sql import functions as F

import addcomp_spark
from addcomp_spark import InputError, open_embedding
from tests.support import TOPICS

pytestmark = pytest.mark.filterwarnings("ignore:Call to deprecated `init_sims`")


def texts(neighbours):
    return [neighbour["text"] for neighbour in neighbours]


@pytest.fixture(scope="module")
def vectors(embedded_run):
    return open_embedding(embedded_run)


@pytest.fixture(scope="module")
def keyed(embedded_run):
    embedding, keyed = open_embedding(embedded_run).data, KeyedVectors(12)
    keyed.add_vectors(embedding.words, embedding.vectors[:])
    return keyed


def assert_same(found, expected, key):
    assert texts(found) == [word for word, _ in expected]
    np.testing.assert_allclose([row[key] for row in found], [score for _, score in expected], rtol=1e-4)


def test_neighbours_and_analogies_equal_gensims(vectors, keyed):
    assert_same(vectors.similar("King queen"), keyed.most_similar(["king", "queen"]), "cosine")
    question = {"positive": ["ship", "bread"], "negative": ["king"], "topn": 5}
    assert_same(vectors.analogy("king", "ship", "bread", top=5), keyed.most_similar(**question), "score")
    multiplied = vectors.analogy("king", "ship", "bread", top=5, objective="3cosmul")
    assert_same(multiplied, keyed.most_similar_cosmul(**question), "score")


def test_an_idioms_natural_vector_leaves_the_topic_of_its_words(vectors):
    assert set(texts(vectors.similar("white house", top=3))) <= set(
        TOPICS["state"].split() + TOPICS["home"].split()
    )
    assert set(texts(vectors.similar("red wolf", top=5, natural=True))) <= set(TOPICS["sea"].split())
    assert not np.allclose(vectors.vector("red wolf"), vectors.vector("red wolf", natural=True), atol=0.05)
    with pytest.raises(InputError, match="no natural vector"):
        vectors.vector("king bread", natural=True)


def test_attested_phrases_come_in_their_usual_order_and_without_the_query(vectors):
    everything = texts(vectors.similar("house white", among="phrases", top=10_000))
    assert {"hot dog", "red wolf"} <= set(everything)
    assert not {"dog hot", "wolf red", "white house", "house white"} & set(everything)


def test_nearfar_pairs_depend_on_order_and_hold_none_of_the_querys_words(embedded_run, vectors):
    nearfar = open_embedding(embedded_run, "nearfar")
    forward, backward = (nearfar.similar(text, among="pairs") for text in ("hot dog", "dog hot"))
    assert texts(forward) != texts(backward)
    assert not {"hot", "dog"} & set(" ".join(texts(forward)).split())
    for pair in forward:
        assert pair["cosine"] == pytest.approx(nearfar.similarity("hot dog", pair["text"]), abs=1e-5)
    assert vectors.similar("hot dog", among="pairs") == vectors.similar("dog hot", among="pairs")


def test_tensor_similarity_multiplies_the_words_cosines(vectors):
    expected = vectors.similarity("king", "queen") * vectors.similarity("ship", "sail")
    assert vectors.similarity("king ship", "queen sail", composition="tensor") == pytest.approx(expected)
    with pytest.raises(InputError, match="differ in length"):
        vectors.similarity("king ship", "queen", composition="tensor")


def test_commands_print_tables_and_json(addcomp, embedded_run, vectors):
    printed = addcomp("similar", embedded_run, "hot", "dog", "--among", "pairs", "--top", 3, "--json")
    assert json.loads(printed.out) == vectors.similar("hot dog", among="pairs", top=3)
    printed = addcomp("analogy", embedded_run, "king", "ship", "queen", "--top", 1)
    assert printed.out.split()[-2] == vectors.analogy("king", "ship", "queen")[0]["text"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["kingg queen"], "'kingg' is not in the lexicon. Near spellings: king"),
        (["king", "--top", 0], "--top must be at least 1"),
        (["king", "--embedding", "other"], "It has: default, nearfar"),
    ],
)
def test_a_bad_query_gets_a_message(addcomp, embedded_run, arguments, message):
    assert message in addcomp("similar", embedded_run, *arguments, status=2).err


def test_a_query_imports_neither_spark_nor_numba(embedded_run):
    code = (
        "import sys; from addcomp_spark.cli.main import main; assert main(sys.argv[1:]) == 0;"
        "assert not {'pyspark', 'numba', 'scipy'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", code, "similar", embedded_run, "hot dog", "--among", "phrases"]
    subprocess.run(command, check=True, capture_output=True)


def test_a_dataframe_gets_composed_vectors(spark, embedded_run):
    nearfar = addcomp_spark.open_embedding(embedded_run, "nearfar")
    phrases = ["Hot dog", "dog hot", "king", "the white house", "hot zebra", "", None]
    frame = spark.createDataFrame([(phrase,) for phrase in phrases], "`a.b` string")
    rows = [(text, nearfar.vector(text).tolist() if text and text in nearfar else None) for text in phrases]
    found = nearfar.with_vectors(frame, "a.b")
    assert found.dtypes == [("a.b", "string"), ("vector", "array<float>")]
    assert_df_equality(found, spark.createDataFrame(rows, found.schema))
    assert_df_equality(nearfar.with_vectors(frame, F.split("`a.b`", " ")), found)
    for text, output, message in [("c", "v", "no column"), ("a.b", "a.b", "already"), (F.lit(1), "v", "int")]:
        with pytest.raises(InputError, match=message):
            nearfar.with_vectors(frame, text, output)
