import json
import os

import pytest

from addcomp_spark.corpus.listing import list_files
from addcomp_spark.errors import InputError
from addcomp_spark.storage.locate import locate
from tests.corpus.reading import sentences, survey

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


@pytest.mark.parametrize(
    "name", ["my corpus.txt", "part[1].txt", "a,b", "12:30", "_first", ".hidden", "{x}%20*", "été", "README"]
)
def test_a_named_file_is_read_whatever_its_name(file, name):
    assert sentences(file("a b", name)) == ["a b"]


def test_folders_are_searched_and_strays_are_listed(file, tmp_path):
    for name in ("a/b/deep", "_first", "x [1],2:3.txt", "license.txt"):
        file("a b", name)
    strays = {
        "README.md": ("About this corpus.", "documentation"),
        ".notes": ("mine", "hidden"),
        "a/logo": (PNG, "not text"),
        "a/_SUCCESS": ("", "another tool's bookkeeping"),
        "a/void": (" \n", "empty"),
        "feed": ('<?xml version="1.0"?><rss>Hello</rss>', "XML of an unknown kind"),
        "info.json": ('{"name": "my corpus"}', "has no column called 'text'"),
        "sizes.csv": ("file,size\na,1\n", "has no column called 'text'"),
    }
    expected = {str(file(content, name)): reason for name, (content, reason) in strays.items()}
    assert survey(tmp_path).skipped == expected
    assert sentences(tmp_path) == ["a b"] * 4


def test_each_file_counts_once_in_any_order(file, tmp_path):
    first, second = file("a", "in/1.txt"), file("b", "in/deep/2.txt")
    (tmp_path / "in/deep/up").symlink_to(tmp_path / "in")
    for paths in ([second, first], [tmp_path / "in", first], [tmp_path / "in/*.txt", tmp_path / "*/*/2.*"]):
        assert sentences(*paths) == ["a", "b"]


def test_runs_inside_the_corpus_are_not_read(file, tmp_path):
    text, run = file("a", "text"), file("{}", "run/manifest.json").parent
    file("{}", "older/manifest.json")
    file("x", "older/lexicon/part")
    readme = file("About.", "README")
    for paths in ([tmp_path], [text, run, readme]):
        assert [str(found.location) for found in list_files(paths, locate(run)).files] == [str(text)]


def test_what_cannot_be_a_corpus_is_refused_with_its_cause(file, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "bare").mkdir()
    for path, cause in [
        (tmp_path / "absent", "absent does not exist"),
        (tmp_path / "*.gz", "No file matches"),
        (tmp_path / "pipe", "is a pipe"),
        (tmp_path / "bare", "The corpus is empty"),
        (file("", "void"), "The corpus is empty"),
        (file(PNG, "pictures/logo"), "is not text"),
        (tmp_path / "pictures", "no file that can be read.*logo is not text"),
        (file(b"Rar!\x1a\x07\x00", "bnc.rar"), "Unpack it"),
    ]:
        with pytest.raises(InputError, match=cause):
            survey(path)


@pytest.mark.parametrize(
    ("log", "kind"),
    [
        ("_delta_log/0.json", "Delta"),
        (".hoodie/hoodie.properties", "Hudi"),
        ("metadata/v1.metadata.json", "Iceberg"),
        ("_spark_metadata/0", "Structured Streaming"),
    ],
)
def test_tables_that_keep_deleted_rows_are_refused(file, tmp_path, log, kind):
    file("{}", f"lake/news/{log}")
    part = file("PAR1", "lake/news/data/year=2020/part-0.parquet")
    for path in (tmp_path, tmp_path / "lake/news", tmp_path / "lake/**/*.parquet", part.parent, part):
        with pytest.raises(InputError, match=f"lake/news is a table of {kind}.*DataFrame"):
            survey(path)


def test_the_index_of_a_dump_is_skipped(file, tmp_path):
    text = file("a b", "text")
    index = file("616:10:Tea\n616:12:Hot dog\n", "enwiki-20240101-pages-articles-multistream-index.txt.bz2")
    for paths in ([tmp_path], [text, index]):
        assert survey(*paths).skipped == {str(index): "the index of a wiki's dump"}


def test_only_the_files_that_databricks_committed_are_read(file, tmp_path):
    names = [
        f"part-00000-tid-{write}-ab-{attempt}-c000.txt" for write, attempt in [(1, 0), (2, 0), (2, 1), (3, 0)]
    ]
    for name, text in zip(names, ["replaced", "valid", "retried", "unfinished"], strict=True):
        file(text, name)
    file(json.dumps({"added": names[:1], "removed": []}), "_committed_1")
    file(json.dumps({"added": names[1:2], "removed": names[:1]}), "_committed_2")
    file("", "_started_3")
    assert sentences(tmp_path) == sentences(tmp_path / "part-*") == ["valid"]


def test_sparks_bookkeeping_gives_no_warning(file, tmp_path, caplog):
    for name in ("part-00000", "_SUCCESS", "._SUCCESS.crc", ".part-00000.crc"):
        file("a b", name)
    assert sentences(tmp_path) == ["a b"]
    assert not [record for record in caplog.records if record.levelname == "WARNING"]
