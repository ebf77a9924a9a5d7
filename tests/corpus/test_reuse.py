"""An update of the tokens reads only what is new, and gives the sentences of a fresh reading."""

import gzip
import shutil
import zipfile

import pytest

from addcomp_spark import InputError
from addcomp_spark.corpus import reading
from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.corpus.ingest import store_corpus
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.storage.store import RunStore


def store(corpus, run, **flags):
    """Each sentence with its file, and the totals."""
    with RunStore.creating(run) as opened:
        store_corpus(opened, corpus, CorpusOptions(), **flags)
    sentences = []
    for block in (stored.read_text() for stored in stored_blocks(opened)):
        files = block.records["file"].take(block.record_ids.repeat(block.document_lengths)).to_pylist()
        sentences += [(file, block.sentence(number).text) for number, file in enumerate(files)]
    stats = opened.stats("tokens")
    return sorted(sentences), {key: stats[key] for key in ("tokens", "documents", "files", "has_capitals")}


@pytest.fixture
def read(monkeypatch):
    """The names of the files that are read."""
    names, plan = [], reading.plan_batches

    def watched(sources, cores):
        names.extend(source.file.name for source in sources)
        return plan(sources, cores)

    monkeypatch.setattr(reading, "plan_batches", watched)
    return names


@pytest.fixture
def corpus(tmp_path):
    folder = tmp_path / "corpus"
    folder.mkdir()
    for name, text in {"a": "one two. three", "b": "Four five", "c": "six seven"}.items():
        (folder / f"{name}.txt").write_text(text)
    with zipfile.ZipFile(folder / "more.zip", "w") as archive:
        archive.writestr("inner.txt", "eight nine")
    store(folder, tmp_path / "run")
    return folder


@pytest.mark.parametrize("moves", [False, True])
def test_files_may_be_added_changed_and_removed(corpus, tmp_path, read, moves):
    (corpus / "b.txt").unlink()
    (corpus / "c.txt").write_text("six eleven")
    (corpus / "d.txt").write_text("ten")
    (corpus / "a.txt.gz").write_bytes(gzip.compress((corpus / "a.txt").read_bytes()))
    corpus = shutil.move(corpus, tmp_path / "moved") if moves else corpus
    updated = store(corpus, tmp_path / "run", update=True)
    assert read == ["c.txt", "d.txt"]
    assert updated == store(corpus, tmp_path / "fresh")


def test_a_removal_reads_nothing(corpus, tmp_path, read):
    (corpus / "more.zip").unlink()
    updated = store(corpus, tmp_path / "run", update=True)
    assert read == []
    assert updated == store(corpus, tmp_path / "fresh")


def test_naming_only_the_new_text_does_not_lose_the_old(corpus, tmp_path):
    (tmp_path / "new.txt").write_text("ten")
    with pytest.raises(InputError, match="name the whole corpus"):
        store(tmp_path / "new.txt", tmp_path / "run", update=True)
    with pytest.raises(InputError, match=r"new\.txt is new.*Pass --update"):
        store([corpus, tmp_path / "new.txt"], tmp_path / "run")


def test_only_the_new_rows_of_a_dataframe_are_read(spark, tmp_path, caplog):
    def frame(*texts):
        return spark.createDataFrame([(text,) for text in texts], "text string")

    def texts(*rows, **flags):
        return [text for _, text in store(frame(*rows), tmp_path / "run", **flags)[0]]

    caplog.set_level("INFO", "addcomp_spark")
    texts("a b", "c d")
    assert texts("e f", "a b", "c d", "a b", update=True) == ["a b", "a b", "c d", "e f"]
    assert "Rows to read: 2. Unchanged: 2" in caplog.text
    assert texts("a b", "g h", update=True) == ["a b", "g h"]
    with pytest.raises(InputError, match="name the whole corpus"):
        texts("i j", update=True)
