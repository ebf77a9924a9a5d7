"""A client with no Java, and a Spark Connect server whose workers lack the package."""

import os
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from chispa import assert_df_equality
from pyspark.sql import SparkSession

from addcomp_spark import InputError, count_corpus, open_embedding, open_run, open_segmenter
from addcomp_spark.engine import connect_client
from addcomp_spark.engine.spark import SparkEngine
from addcomp_spark.engine.text_columns import with_column_from_text
from addcomp_spark.engine.threads import ThreadEngine
from addcomp_spark.model.model import Model
from tests.engine.servers.programs import connect_server, free_port
from tests.engine.tables import assert_updated_run
from tests.model.made import made_contents
from tests.support import MIN_COUNT


@pytest.fixture(scope="module")
def url(s3, bare_python, tmp_path_factory):
    with connect_server(tmp_path_factory.mktemp("connect"), bare_python, s3.environment) as address:
        yield address


@pytest.fixture(scope="module")
def remote(url):
    with SparkSession.builder.remote(url).create() as session:
        yield session
    del os.environ["SPARK_CONNECT_MODE_ENABLED"]


def test_the_main_job_and_its_update_in_an_object_store(
    url, s3, earlier_corpus, corpus, options, local_run, tmp_path
):
    s3.system.create_dir("connect")
    s3.upload(earlier_corpus, "connect/corpus")
    command = [sys.executable, "-m", "addcomp_spark", "run", "s3a://connect/corpus", "--out=s3://connect/run"]
    no_java = os.environ | s3.environment | {"PATH": "", "JAVA_HOME": "/no/java"}
    subprocess.run([*command, *options, f"--remote={url}"], env=no_java, check=True)
    s3.upload(corpus / "a/b", "connect/corpus/a/b")
    subprocess.run([*command, *options, f"--remote={url}", "--update"], env=no_java, check=True)
    assert_updated_run(s3.download("connect/run", tmp_path / "run"), local_run)


def test_a_dataframe_is_counted_onto_a_shared_mount(remote, documents, local_run, tmp_path):
    sentences = [(sentence,) for document in documents[:180] for sentence in document]
    frame = remote.createDataFrame(sentences, "words array<string>")
    run = count_corpus(frame, tmp_path / "run", min_count=MIN_COUNT, kinds="word", spark=remote)
    assert run.table("lexicon") == open_run(local_run).table("lexicon")
    found, expected = (r.dataframe("counts/kind=word", spark=remote) for r in (run, open_run(local_run)))
    assert_df_equality(found, expected, ignore_row_order=True)


def test_the_dataframe_functions(remote, local_run):
    text = "the white house veto"
    frame = remote.createDataFrame([(text,)], "text string")
    segmenter, vectors = open_segmenter(local_run), open_embedding(local_run)
    assert segmenter.with_segments(frame, "text").first()[-1] == segmenter.segment(text)
    assert vectors.with_vectors(frame, "text").first()[-1] == pytest.approx(vectors.vector(text), abs=1e-6)


def test_tasks_give_what_threads_give(remote):
    large = np.arange(1_000_000)

    def scatter(item):
        return [(number % 3 * 2, number) for number in range(item)]

    def gather(bucket, pieces):
        return bucket, Counter(pieces)

    spark, threads = SparkEngine(remote), ThreadEngine()
    assert spark.cores == 2
    assert np.array_equal(spark.map([3, 5], lambda item: large * item), [large * 3, large * 5])
    assert spark.map([], str) == []
    for items in ([7, 0, 4], []):
        assert spark.map_shuffle(items, scatter, 6, gather) == threads.map_shuffle(items, scatter, 6, gather)
    twice = [7, 4], scatter, 6, gather, lambda bucket, pieces: [(piece % 5, bucket) for piece in pieces]
    assert spark.map_shuffle(*twice) == threads.map_shuffle(*twice)


def test_a_job_with_large_values_leaves_no_artifact(remote, monkeypatch):
    large = np.random.default_rng(0).random(1_000_000)
    monkeypatch.setattr(connect_client, "_uploaded", {})
    assert SparkEngine(remote).map([3], lambda item: large[item]) == [large[3]]
    assert not connect_client._uploaded
    monkeypatch.setattr(connect_client, "_MAX_JOB_BYTES", 1 << 20)
    assert SparkEngine(remote).map([3], lambda item: large[item]) == [large[3]]
    assert len(connect_client._uploaded[remote]) == 1


def test_views_of_a_run(remote, local_run):
    run = open_run(local_run)
    run.create_views(spark=remote)
    found = remote.sql("SELECT sum(count) FROM counts WHERE kind = 'word' AND s = 'king'").first()[0]
    assert found == sum(run.contexts("king")["count"].to_pylist())


def test_a_large_model_gives_a_column_of_vectors(remote):
    model = Model(made_contents(dim=200, extra_words=6000), with_column_from_text)
    texts = ["the think tank", "w5999", None]
    found = model.with_vectors(remote.createDataFrame([[text] for text in texts], "text string"), "text")
    assert [row.vector for row in found.collect()] == [*model.encode(texts[:2]).tolist(), None]


def test_a_tasks_input_error_is_raised_as_one(remote):
    def refuse(_):
        raise InputError("That is no corpus.")

    with pytest.raises(InputError, match=r"^That is no corpus\.$"):
        SparkEngine(remote).map([0], refuse)


def test_a_file_system_that_needs_java_is_refused(remote):
    with pytest.raises(InputError, match="With Spark Connect"):
        open_run("hdfs:///run", spark=remote)


def test_no_server_or_a_wrong_url_is_told_at_once(monkeypatch):
    monkeypatch.setattr(connect_client, "CONNECT_SECONDS", 0.5)
    with pytest.raises(InputError, match="No Spark Connect server answers"):
        connect_client.connect(f"sc://127.0.0.1:{free_port()}", {})
    with pytest.raises(InputError, match="sc://HOST"):
        connect_client.connect("127.0.0.1:15002", {})
