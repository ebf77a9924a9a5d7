import gzip
import os
import shutil

import pytest

from addcomp_spark import InputError
from addcomp_spark.corpus import identity
from addcomp_spark.corpus.ingest import store_corpus
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.storage.store import RunStore
from tests.storage.toy import identities


def store(corpus, run, overwrite=False, **options):
    with RunStore.creating(run) as opened:
        store_corpus(opened, corpus, CorpusOptions(**options), overwrite=overwrite)
    return identities(run)


@pytest.fixture(scope="module")
def original(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("identity")
    (folder / "corpus").mkdir()
    (folder / "corpus/one.txt").write_text("a b c")
    (folder / "corpus/two.txt").write_text("d e f")
    store(folder / "corpus", folder / "run")
    return folder


@pytest.fixture
def moved(original, tmp_path):
    """The corpus and its run, in another place."""
    return tuple(shutil.copytree(original / name, tmp_path / name) for name in ("corpus", "run"))


def rewrite_keeping_its_stamp(file):
    status = file.stat()
    file.write_text("x y z")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_names_dates_and_skipped_files_do_not_matter(moved):
    corpus, run = moved
    before = identities(run), (run / "manifest.json").read_text()
    (corpus / "one.txt").rename(corpus / "uno.txt")
    os.utime(corpus / "two.txt", (0, 0))
    (corpus / "logo.png").write_bytes(b"\x89PNG\0")
    (corpus / "README").write_text("About.")
    assert (store(corpus, run), (run / "manifest.json").read_text()) == before


@pytest.mark.parametrize(
    "change",
    [
        lambda corpus: (corpus / "one.txt").unlink(),
        lambda corpus: (corpus / "three.txt").write_text("g h"),
        lambda corpus: shutil.copy(corpus / "one.txt", corpus / "again.txt"),
        lambda corpus: shutil.copy(corpus / "one.txt", corpus / "two.txt"),
    ],
)
def test_other_text_is_another_corpus(moved, change):
    change(moved[0])
    with pytest.raises(InputError, match="made differently"):
        store(*moved)


def test_a_change_that_keeps_size_and_date_is_named(moved, tmp_path):
    corpus, run = moved[0], tmp_path / "new"
    before = store(corpus, run)
    rewrite_keeping_its_stamp(corpus / "two.txt")
    with pytest.raises(InputError, match=r"two\.txt was .* with other contents"):
        store(corpus, run)
    after = store(corpus, run, overwrite=True)
    assert before != after == store(corpus, run)


def test_of_a_large_corpus_only_files_with_new_stamps_are_read_and_only_once(moved, monkeypatch):
    corpus, run = moved
    read, checksums = [], identity.checksums
    monkeypatch.setattr(identity, "is_quick_to_hash", lambda files: False)
    monkeypatch.setattr(
        identity, "checksums", lambda files, engine: read.extend(files) or checksums(files, engine)
    )
    store(corpus, run)
    assert read == []
    os.utime(corpus / "two.txt", (0, 0))
    store(corpus, run)
    store(corpus, run)
    assert [file.location.name for file in read] == ["two.txt"]


def test_a_run_keeps_the_format_that_was_named(file, tmp_path):
    corpus, run = file("A b ."), tmp_path / "run"
    before = store(corpus, run, format="tokens")
    assert store(corpus, run) == before != store(corpus, run, overwrite=True)


def test_a_run_that_took_its_text_for_tokens_goes_on_doing_so(file, tmp_path, monkeypatch):
    corpus, run = file("A b ."), tmp_path / "run"
    with monkeypatch.context() as patch:
        patch.setattr(identity, "has_unnamed_tokens", lambda *_: True)
        before = store(corpus, run)
    assert before == store(corpus, run) == store(corpus, run, format="tokens") == store(corpus, run, True)
    next((run / "tokens").glob("block*")).unlink()
    store(corpus, run)
    assert RunStore.open(run).stats("tokens")["formats"] == {"tokens": 1}
    store(file("Other text."), run, overwrite=True)
    assert RunStore.open(run).stats("tokens")["formats"] == {"text": 1}


def test_a_corpus_with_a_copy_in_it_is_known_again_under_new_dates(file, tmp_path):
    file("a b", "in/x.txt")
    packed = file(gzip.compress(b"a b"), "in/x.txt.gz")
    before = store(tmp_path / "in", tmp_path / "run")
    os.utime(packed, (0, 0))
    assert store(tmp_path / "in", tmp_path / "run") == before
