import numpy as np
import pytest
from chispa import assert_df_equality
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.classification import LogisticRegression
from pyspark.ml.evaluation import MulticlassClassificationEvaluator
from pyspark.ml.feature import CountVectorizer
from pyspark.ml.linalg import Vectors
from pyspark.ml.tuning import CrossValidator, ParamGridBuilder
from pyspark.sql import functions as F

from addcomp_spark import InputError, load_model
from addcomp_spark.ml import AddComp, AddCompModel, TermMerger, saving
from tests.model.made import made_contents, saved
from tests.support import TOPICS, topical_documents

TEXTS = ["A think tank in New York", "goverment", "", "?!", None]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    return saved(made_contents(), tmp_path_factory.mktemp("ml") / "m.addcomp")


@pytest.fixture(scope="module")
def texts(spark):
    return spark.createDataFrame([[text] for text in TEXTS], "text string").coalesce(1)


@pytest.fixture(scope="module")
def labelled(spark):
    rows = [
        ([word for sentence in document for word in sentence], float(number % len(TOPICS)))
        for number, document in enumerate(topical_documents(60))
    ]
    return spark.createDataFrame(rows, "tokens array<string>, label double").coalesce(1)


def test_an_exported_model_gives_ml_vectors_and_zeros_for_no_text(spark, exported, texts):
    found = AddCompModel(exported, inputCol="text", outputCol="a.b").transform(texts)
    vectors = load_model(exported).encode([text or "" for text in TEXTS])
    rows = [(text, Vectors.dense(vector)) for text, vector in zip(TEXTS, vectors, strict=True)]
    assert_df_equality(found, spark.createDataFrame(rows, found.schema))
    assert not vectors[2:].any()
    assert found.schema["a.b"].metadata == {"ml_attr": {"num_attrs": 33}}


def test_synonyms_and_vectors_have_word2vecs_columns(spark, exported):
    stage, model = AddCompModel(exported), load_model(exported)
    rows = [(row["text"], row["cosine"]) for row in model.similar("tank", 3)]
    expected = spark.createDataFrame(rows, "word string, similarity double")
    assert_df_equality(stage.findSynonyms("tank", 3), expected)
    assert stage.findSynonymsArray(Vectors.dense(model.encode("tank")), 1)[0][0] == "tank"
    vectors = {row.word: row.vector for row in stage.getVectors().collect()}
    assert list(vectors) == model.data.entries
    np.testing.assert_allclose(vectors["new york"], model.encode("new york"), atol=1e-6)


def test_merged_terms_are_counted_by_a_saved_pipeline(spark, exported, texts, tmp_path):
    merger = TermMerger(exported, inputCol="text", outputCol="terms")
    Pipeline(stages=[merger, CountVectorizer(inputCol="terms", outputCol="counts")]).fit(texts).save(
        str(tmp_path / "p")
    )
    loaded = PipelineModel.load(str(tmp_path / "p"))
    rows = [(["a", "think tank", "in", "new york"],), (["goverment"],), ([],), ([],), ([],)]
    expected = spark.createDataFrame(rows, "terms array<string>")
    assert_df_equality(loaded.transform(texts).select("terms"), expected, ignore_nullable=True)
    assert "think tank" in loaded.stages[1].vocabulary


def test_a_model_is_saved_in_chunks_that_each_fit_in_a_task(spark, exported, tmp_path, monkeypatch):
    stage = AddCompModel(exported)
    monkeypatch.setattr(saving, "_CHUNK_BYTES", len(stage._to_bytes()) // 2 + 1)
    stage.save(str(tmp_path / "m"))
    files = spark.read.parquet(str(tmp_path / "m/data")).select(F.input_file_name())
    assert files.distinct().count() == 2
    loaded = AddCompModel.load(str(tmp_path / "m"))
    np.testing.assert_array_equal(loaded.model.encode("think tank"), stage.model.encode("think tank"))


def test_a_stage_without_a_model_or_without_text_says_so(texts):
    with pytest.raises(InputError, match="Give it a model"):
        AddCompModel(inputCol="text").transform(texts)
    with pytest.raises(InputError, match="the DataFrame has no rows"):
        AddComp(inputCol="text", minCount=0).fit(texts.where("text = '' OR text IS NULL"))


def test_a_column_is_found_in_any_case_unless_the_session_says_otherwise(spark, exported, texts):
    stage = AddCompModel(exported, inputCol="TEXT", outputCol="features")
    assert_df_equality(stage.transform(texts), stage.copy({stage.inputCol: "text"}).transform(texts))
    spark.conf.set("spark.sql.caseSensitive", "true")
    try:
        with pytest.raises(InputError, match="no column 'TEXT'"):
            stage.transform(texts)
    finally:
        spark.conf.unset("spark.sql.caseSensitive")


def test_a_pipeline_on_text_is_saved_whole(spark, labelled, tmp_path):
    frame = labelled.select(F.array_join("tokens", " ").alias("text")).union(spark.sql("SELECT NULL"))
    stage = AddComp(inputCol="text", outputCol="features", termsCol="terms", vectorSize=8, maxIter=2)
    stage.setParams(minCount=0, workDir=str(tmp_path / "work")).save(str(tmp_path / "unfitted"))
    fitted = Pipeline(stages=[AddComp.load(str(tmp_path / "unfitted"))]).fit(frame)
    assert not list((tmp_path / "work").iterdir())
    fitted.save(str(tmp_path / "fitted"))
    loaded = PipelineModel.load(str(tmp_path / "fitted"))
    assert_df_equality(loaded.transform(frame), fitted.transform(frame))
    assert loaded.transform(frame).columns == ["text", "terms", "features"]
    assert loaded.stages[0].getVectorSize() == 8


def test_cross_validation_picks_among_sizes_on_token_arrays(labelled):
    stage = AddComp(inputCol="tokens", outputCol="features").setMaxIter(4)
    validator = CrossValidator(
        estimator=Pipeline(stages=[stage, LogisticRegression(maxIter=5)]),
        estimatorParamMaps=ParamGridBuilder().addGrid(stage.vectorSize, [1, 8]).build(),
        evaluator=MulticlassClassificationEvaluator(metricName="accuracy"),
        numFolds=2,
        parallelism=2,
        seed=0,
    )
    best = validator.fit(labelled)
    assert best.avgMetrics[0] < 0.6 < best.avgMetrics[1]
    assert best.bestModel.stages[0].getVectorSize() == 8


@pytest.mark.parametrize("column, message", [("other", "no column 'other'"), ("label", "holds double")])
def test_a_wrong_column_is_named(labelled, column, message):
    with pytest.raises(InputError, match=message):
        AddComp(inputCol=column, outputCol="features").fit(labelled)
