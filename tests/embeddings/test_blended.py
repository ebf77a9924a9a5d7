"""The default recipe, from a corpus to queries and files."""

import json
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from chispa import assert_df_equality
from gensim.models import KeyedVectors

import addcomp_spark
from addcomp_spark import InputError, embed, load_model, open_embedding, run_pipeline
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings import weighted
from addcomp_spark.embeddings.checkpoint import Checkpoint
from addcomp_spark.embeddings.entries import Entries
from addcomp_spark.embeddings.sgns_fit import fit_sgns
from addcomp_spark.embeddings.stored import CHECKPOINT
from addcomp_spark.model.lengths import unit
from addcomp_spark.storage.store import RunStore
from tests.support import IDIOMS, MIN_COUNT, TOPICS, topical_documents, write_corpus

RARE = {"galleon": "sea", "sceptre": "royal", "odd_one": "food"}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    documents = topical_documents(120)
    for word, topic in RARE.items():
        for document in documents[list(TOPICS).index(topic) :: len(TOPICS)][:4]:
            max(document, key=len).insert(8, word)
    return write_corpus(tmp_path_factory.mktemp("blended") / "corpus.txt", documents)


@pytest.fixture(scope="module")
def blended(spark, corpus):
    options = {"format": "tokens", "min_count": MIN_COUNT, "kinds": "word,unordered,ordered"}
    run = Path(addcomp_spark.count_corpus(corpus, corpus.with_name("run"), **options))
    addcomp_spark.find_terms(run, keep=[*IDIOMS.values(), "the white house"])
    embed(run, dim=12, epochs=4)
    return run


def topic_of(model, text):
    return max(TOPICS, key=lambda topic: model.encode(text) @ model.encode(TOPICS[topic]))


def test_rare_words_and_idioms_lie_with_their_topics(blended):
    model = load_model(blended)
    assert {word: topic_of(model, word) for word in RARE} == RARE
    assert model.guessed("galleon galleons") == ["galleons"]
    assert {topic_of(model, idiom): idiom for idiom in IDIOMS.values()} == IDIOMS
    composed = model.encode("white house", composed=True)
    assert max(TOPICS, key=lambda topic: composed @ model.encode(TOPICS[topic])) == "home"


def test_a_large_core_starts_from_its_most_frequent_words(blended, tmp_path, monkeypatch):
    fits = []

    def fit(tiles, objective, **options):
        vectors = fit_sgns(tiles, objective, **options)
        fits.append((options, vectors))
        return vectors

    monkeypatch.setattr(weighted, "_LARGE_CORE", 20)
    monkeypatch.setattr(weighted, "fit_sgns", fit)
    embed(run := shutil.copytree(blended, tmp_path / "run"), "large", dim=12, epochs=4)
    (first, (head, _)), (second, (core, _)) = fits
    assert (first["epochs"], second["epochs"], len(head)) == (4, 2, len(core) // 4)
    np.testing.assert_array_equal(second["start"][0][: len(head)], head)
    model = load_model(run, "large")
    assert {topic_of(model, idiom): idiom for idiom in IDIOMS.values()} == IDIOMS


@pytest.mark.parametrize(
    ("change", "words", "expected"),
    [
        (0, 20_000, (1, 0.01)),
        (0.1, 20_000, (1, 0.01)),
        (0.5, 20_000, (6, 0.015)),
        (1, 20_000, (12, 0.03)),
        (0, 500, (2, 0.03)),
        (0.1, 500, (5, 0.03)),
        (0.5, 500, (12, 0.03)),
    ],
)
def test_training_from_a_checkpoint_grows_with_the_change(change, words, expected):
    assert weighted._to_catch_up(change, words, 12) == expected


def test_the_vectors_of_a_small_corpus_keep_their_weaker_directions(blended, tmp_path, monkeypatch):
    def singular_values(run, name):
        checkpoint = Checkpoint.read(RunStore.open(run).stored(f"embeddings/{name}/{CHECKPOINT}"))
        return np.linalg.svd(checkpoint.targets[:, :12].astype(np.float32), compute_uv=False)

    monkeypatch.setattr(weighted, "_SMALL_CORPUS", 1)
    embed(run := shutil.copytree(blended, tmp_path / "run"), "full", dim=12, epochs=4)
    assert singular_values(run, "default")[6] > 3 * singular_values(run, "full")[6]


def test_a_low_threshold_does_not_swell_the_core(spark, corpus, tmp_path):
    run = addcomp_spark.count_corpus(corpus, tmp_path / "run", format="tokens", min_count=1, kinds="word")
    entries, counts = Entries.of(Counts(RunStore.open(run)), dim=12), Counter(corpus.read_text().split())
    assert len(entries.words) == len(counts)
    assert entries.core_size == sum(count >= 3 for count in counts.values()) < len(counts) / 3


def test_queries_use_the_best_vector_unless_asked_for_the_composed_one(addcomp, blended):
    def nearest(*options):
        return json.loads(
            addcomp("similar", blended, "white house", "--json", "--among", "words", *options).out
        )[0]

    assert nearest()["text"] in TOPICS["state"].split()
    assert nearest("--composed")["text"] in TOPICS["home"].split()
    vectors = open_embedding(blended)
    assert vectors.similarity("white house", "vote") > vectors.similarity(
        "white house", "vote", composition="additive"
    )
    assert vectors.similarity("hot dog", "dog hot", composition="additive") == pytest.approx(1)
    assert vectors.similarity("hot dog", "dog hot", composition="matrices") < 0.9999
    assert vectors.similar("senate", among="terms", top=1)[0]["text"].endswith("white house")
    batch = vectors.similar(["king", vectors.vector("sail")], among="words", top=1)
    assert [rows[0]["text"] for rows in batch] == [vectors.similar("king", among="words")[0]["text"], "sail"]


def test_a_query_says_what_it_guessed(addcomp, blended):
    printed = addcomp("similar", blended, "presidnet", "--top", 1, "--json")
    assert json.loads(printed.out)[0]["text"] in TOPICS["state"].split()
    assert "guessed from spelling: presidnet" in printed.err
    assert "presidnet" not in open_embedding(blended)
    assert "galleon" in open_embedding(blended)


@pytest.mark.parametrize("b, has_terms", [("queen", False), ("red wolf", True)])
def test_an_analogy_leaves_out_a_phrases_own_words(blended, b, has_terms):
    answers = {row["text"] for row in open_embedding(blended).analogy("king", b, "hot dog", top=10_000)}
    assert "crown" in answers
    assert ("white house" in answers) == has_terms
    assert not answers & {"king", b, *b.split(), "hot", "dog", "hot dog"}


def test_no_row_is_null_for_an_unknown_word(spark, blended):
    texts, model = ["the white house", "unheard-of galleons", "", None], load_model(blended)
    found = open_embedding(blended).with_vectors(
        spark.createDataFrame([[t] for t in texts], "text string"), "text"
    )
    rows = [(text, model.encode(text).tolist() if text else None) for text in texts]
    assert_df_equality(found, spark.createDataFrame(rows, found.schema))


def test_an_exported_model_answers_as_its_run_does(addcomp, blended, tmp_path):
    addcomp("export", blended, "--to", tmp_path / "m.addcomp")
    texts = ["the hot dog of the king", "presidnet"]
    np.testing.assert_array_equal(
        load_model(tmp_path / "m.addcomp").encode(texts), load_model(blended).encode(texts)
    )
    assert "4 bits" in addcomp("export", blended, "--to", tmp_path / "s.addcomp", "--max-size", "4k").out
    assert (tmp_path / "s.addcomp").stat().st_size <= 4000
    assert (
        "is for a model"
        in addcomp("export", blended, "--to", tmp_path / "v.bin", "--max-size", "4k", status=2).err
    )
    addcomp("export", blended, "--to", tmp_path / "m.model2vec")
    assert "--overwrite" in addcomp("export", blended, "--to", tmp_path / "m.model2vec", status=2).err


def test_word2vec_files_hold_rare_words_and_terms(blended, tmp_path):
    vectors = open_embedding(blended)
    written = vectors.export(tmp_path / "v.bin", with_terms=True)
    keyed = KeyedVectors.load_word2vec_format(tmp_path / "v.bin", binary=True)
    assert len(keyed) == written["words"] + written["terms"]
    for text in ("galleon", "the white house"):
        np.testing.assert_allclose(keyed[text.replace(" ", "_")], vectors.vector(text), atol=1e-6)
    assert "odd_one" not in keyed


def test_corrections_hold_at_once_in_queries_and_exports(addcomp, blended, tmp_path):
    run = shutil.copytree(blended, tmp_path / "run")
    assert "already done" in addcomp("embed", run, "--dim", 12, "--epochs", 4).err
    assert "duke court" not in load_model(run).data.terms
    addcomp_spark.find_terms(run, drop=["hot dog"], keep=["duke court"])
    model = open_embedding(run)
    model.export(tmp_path / "m.addcomp")
    for each in (model, load_model(run), load_model(tmp_path / "m.addcomp")):
        assert each.segment("hot dog duke court") == ["hot", "dog", "duke court"]
        assert topic_of(each, "duke court") == "royal"
        assert "hot dog" not in {row["text"] for row in each.similar("bread", top=10_000)}
    for option in ("with_terms", "with_phrases"):
        model.export(tmp_path / f"{option}.npz", **{option: True})
        keys = np.load(tmp_path / f"{option}.npz")["keys"]
        assert "white house" in keys and "hot dog" not in keys


def test_the_papers_methods_average_words_and_refuse_unknown_ones(blended, tmp_path):
    run = shutil.copytree(blended, tmp_path / "run")
    embed(run, method="svd", dim=4, overwrite=True)
    with pytest.raises(InputError, match="--method blended"):
        load_model(run).export(tmp_path / "m.addcomp")
    with pytest.raises(InputError, match="not in the lexicon"):
        load_model(run).encode(["king", "galleon"])
    with pytest.raises(InputError, match="not in the lexicon"):
        open_embedding(run).vector("galleon")
    vectors = open_embedding(run)
    assert vectors.similar("hot dog") == vectors.similar("hot dog", among="words")
    assert vectors.similarity("hot dog", "dog hot") == 1
    np.testing.assert_allclose(
        vectors.vector("hot dog"), unit(vectors.vector("hot") + vectors.vector("dog")), atol=1e-6
    )
    answers = vectors.analogy("king", "queen", "hot dog", top=10_000)
    assert not {row["text"] for row in answers} & {"hot", "dog"}


def test_compositions_are_scored_on_held_out_bigrams_and_on_rated_pairs(addcomp, blended, tmp_path):
    pairs = [
        "king queen\tcrown throne\t9",
        "ship sail\tocean wave\t8",
        "king queen\tocean wave\t1",
        "dog cat\tsoup\t2",
    ]
    (tmp_path / "rated.tsv").write_text("\n".join(pairs))
    rows = json.loads(addcomp("compositions", blended, tmp_path / "rated.tsv", "--json").out)
    assert [row["composition"] for row in rows] == ["additive", "weighted", "dilation", "matrices", "network"]
    assert rows[0]["cosine"] > 0.5 and rows[0]["identified"] > 1 / rows[0]["held_out"]
    assert rows[0]["scores"][0]["covered"] == 4 and rows[0]["scores"][0]["score"] > 0.5


def test_vectors_that_outgrow_the_memory_are_refused_before_training(run, monkeypatch):
    monkeypatch.setattr("addcomp_spark.embeddings.blended.fit_words", None)
    monkeypatch.setenv("ADDCOMP_MEMORY", "700m")
    with pytest.raises(InputError, match=r"words and terms needs about .* and --memory is 700 MiB"):
        embed(run, dim=12)


def test_the_whole_job_is_refused_before_its_contexts_are_counted(tmp_path, monkeypatch):
    monkeypatch.setenv("ADDCOMP_MEMORY", "700m")
    (tmp_path / "text.txt").write_text("the cat saw the dog\n" * 9)
    with pytest.raises(InputError, match="An embedding of 4 words"):
        run_pipeline(tmp_path / "text.txt", tmp_path / "run", min_count=2)
    assert not (tmp_path / "run" / "counts").exists()
