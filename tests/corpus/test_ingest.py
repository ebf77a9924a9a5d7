import gzip
import json
import subprocess
import sys

import pytest

from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.corpus.ingest import store_corpus
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.errors import InputError
from addcomp_spark.storage.store import RunStore
from tests.corpus.reading import documents, documents_of
from tests.corpus.samples import DOCUMENTS, SAMPLES, TEXTS


@pytest.fixture
def stored(spark, tmp_path):
    def store(corpus, name="run", overwrite=False, **options):
        with RunStore.creating(tmp_path / name) as run:
            store_corpus(run, corpus, CorpusOptions(**options), overwrite=overwrite)
        return run

    return store


def contents(run):
    return documents_of(*(block.read() for block in stored_blocks(run)))


def stats(run):
    return run.manifest.stages["tokens"].stats


def test_a_folder_of_many_formats_is_stored_and_described(stored, file, tmp_path):
    for name in ("bnc", "conllu", "csv", "mediawiki"):
        file(SAMPLES[name], f"in/a.{name}")
    readme = file("About.", "in/README")
    run = stored(tmp_path / "in")
    assert sorted(contents(run)) == sorted(DOCUMENTS * 4)
    assert [stats(run)[key] for key in ("files", "documents", "sentences", "tokens")] == [4, 8, 12, 32]
    assert stats(run)["formats"] == {"bnc": 1, "conllu": 1, "csv": 1, "mediawiki": 1}
    assert stats(run)["skipped"] == {str(readme): "documentation"}
    assert {path.name for path in (tmp_path / "run/tokens").iterdir()} == set(stats(run)["blocks"])


def test_ten_thousand_small_files(stored, tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(10_000):
        (tmp_path / f"in/{number:04}").write_text(f"file {number}")
    assert contents(stored(tmp_path / "in")) == [[f"file {number}"] for number in range(10_000)]


def test_a_finished_stage_needs_no_spark_and_a_changed_file_is_named(stored, file, tmp_path):
    first, second = file("a b", "first"), file("c", "second")
    stored([first, second])
    script = (
        "import sys; from addcomp_spark.corpus.ingest import *;"
        "store_corpus(RunStore.open(sys.argv[1]), sys.argv[2:], CorpusOptions());"
        "assert not {'pyspark', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "run", second, first], check=True)
    file("c d", "second")
    with pytest.raises(InputError, match=r"second was 1 bytes .* now 3 bytes .*--overwrite"):
        stored([first, second])
    assert contents(stored([first, second], overwrite=True)) == [["a b"], ["c d"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(b"a b\n" * 10**5)[:-20], "corpus is truncated"),
        ("<doc>\n...\n</doc>", "corpus is empty"),
    ],
    ids=["truncated", "no words"],
)
def test_a_fault_met_in_a_task_gives_one_message_and_no_run(stored, file, tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        stored(file(content))
    assert not (tmp_path / "run").exists()


def test_replaced_bytes_and_unspaced_text_are_reported(stored, file, caplog):
    text = json.dumps({"text": "今日は朝から雨が降っていたので家にいた"}).encode() + b'\n{"text": "a \xff"}'
    path = file(text)
    assert stats(stored(path, encoding="utf-8", format="jsonl"))["damaged_lines"] == {str(path): 1}
    assert f"{path} (lines affected: 1)" in caplog.text
    assert "written without spaces" in caplog.text


def test_a_dataframe_of_text_is_known_again_by_its_content(stored, spark):
    frame = spark.createDataFrame([(1, TEXTS[0]), (2, None), (3, TEXTS[1])], "id int, `my.words` string")
    assert contents(stored(frame)) == DOCUMENTS
    assert contents(stored(frame.orderBy("id", ascending=False).repartition(3))) == DOCUMENTS
    with pytest.raises(InputError, match=r"DataFrame was 3 rows .* now 2 rows"):
        stored(frame.where("id < 3"))


def test_a_dataframe_of_tokens_is_taken_as_written(stored, spark):
    frame = spark.createDataFrame([(["A", "b."], "x"), ([], "y")], "words array<string>, label string")
    assert contents(stored(frame, text_column="words")) == [["A b."]]
    with pytest.raises(InputError, match=r"The DataFrame has no column called 'text'.*'words', 'label'"):
        stored(frame, "other")


def test_a_dataframes_text_may_lie_inside_structs_and_arrays(stored, spark):
    row = ("a17", ("Es regnet.", "It is raining."), [([("Where is it?",), ("It is here.",)],)])
    schema = (
        "id string, pair struct<de string, en string>, days array<struct<chat array<struct<say string>>>>"
    )
    frame = spark.createDataFrame([row], schema)
    assert contents(stored(frame, text_column="pair.en")) == [["it is raining"]]
    assert contents(stored(frame, "chat", text_column="days.chat.say")) == [["where is it", "it is here"]]
    with pytest.raises(InputError, match=r"'id', 'pair\.de', 'pair\.en', 'days\.chat\.say'"):
        stored(frame, "ids")


def test_sentences_in_memory_are_not_taken_for_paths(stored):
    with pytest.raises(InputError, match="createDataFrame"):
        stored([["a", "b"]])


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Some text.", {}, ["kings", "don't"]),
        ("Some text.", {"keep_case": True}, ["Kings", "don't"]),
        ("Some text.", {"lemmatize": "en"}, ["king", "do"]),
        ("Some tokens", {"format": "tokens"}, ["Kings,", "don’t"]),
        ("lower-case tokens", {"format": "tokens"}, ["kings,", "don’t"]),
    ],
)
def test_queries_are_normalised_as_the_corpus_was(stored, file, text, options, expected):
    assert normalizer(stored(file(text), **options))(" Kings,\xa0don’t") == expected


@pytest.mark.parametrize("name", ["out.txt", "out.gz", "out.bz2", "out.xz", "new/out.zst"])
def test_written_tokens_read_back_the_same(addcomp, shared_run, tmp_path, name):
    run, path = RunStore.open(shared_run), tmp_path / name
    result = json.loads(addcomp("tokens", shared_run, "--to", path, "--json").out)
    assert result["tokens"] == stats(run)["tokens"]
    assert documents(path, format="tokens") == contents(run)


def test_written_tokens_replace_nothing_unasked(addcomp, stored, file, tmp_path):
    stored([file(SAMPLES["csv"], "a.csv"), file(SAMPLES["bnc"], "b")])
    run, path = tmp_path / "run", file("mine", "out")
    assert "--overwrite" in addcomp("tokens", run, "--to", path, status=2).err
    assert "own tables" in addcomp("tokens", run, "--to", run / "manifest.json", "--overwrite", status=2).err
    addcomp("tokens", run, "--to", path, "--overwrite")
    assert path.read_text() == SAMPLES["tokens"] + "\n" + SAMPLES["tokens"]


@pytest.mark.parametrize(
    "text, message",
    [
        (json.dumps(TEXTS), "lists in place of objects"),
        (json.dumps(["long " * 20_000], indent=1), "lists in place of objects"),
        ('["a", "b"]\n["c"]\n', "lists in place of objects"),
        ('{"text": "a"}\n' + '{"full_text": "b"}\n' * 5, "no field 'text' in 5 of its first 6"),
    ],
    ids=["texts", "one long text", "token lists", "another field"],
)
def test_json_that_would_be_misread_is_refused(file, text, message):
    with pytest.raises(InputError, match=message):
        documents(file(text, "a.json"))


def test_a_quotation_in_brackets_is_no_json(file):
    assert documents(file('["Hello," he said.]')) == [["hello he said"]]
