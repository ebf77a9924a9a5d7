import os
import shutil
from pathlib import Path

import pytest

import addcomp_spark
from addcomp_spark.cli.main import main
from addcomp_spark.engine.session import configured, get_session
from addcomp_spark.errors import InputError
from tests.support import MIN_COUNT, topical_documents, write_corpus


@pytest.fixture(autouse=True)
def messages_as_written(monkeypatch):
    """With flags, so that a test can be found from the message in the source."""
    monkeypatch.setattr(InputError, "shows_flags", True)


@pytest.fixture(scope="session")
def spark():
    with configured({"spark.master": "local[2]", "spark.sql.shuffle.partitions": "2"}):
        yield get_session()


@pytest.fixture(scope="session")
def documents():
    """About 50,000 tokens, as documents of sentences of words."""
    return topical_documents()


@pytest.fixture(scope="session")
def shared_run(spark, documents, tmp_path_factory):
    """``documents`` with all kinds counted and the default bias measured. Read it; write to ``run``."""
    folder = tmp_path_factory.mktemp("shared")
    corpus = write_corpus(folder / "corpus.txt", documents)
    addcomp_spark.count_corpus(corpus, folder / "run", format="tokens", min_count=MIN_COUNT)
    addcomp_spark.measure_bias(folder / "run")
    return folder / "run"


@pytest.fixture
def run(shared_run, tmp_path):
    """A copy of ``shared_run`` for one test."""
    return shutil.copytree(shared_run, tmp_path / "run")


@pytest.fixture
def addcomp(capsys, monkeypatch):
    """Run a command in this process, check its exit status, and return what it printed (.out and .err)."""

    def call(*arguments, status=0):
        monkeypatch.setenv("ADDCOMP_MEMORY", os.environ.get("ADDCOMP_MEMORY", ""))  # Undoes --memory.
        capsys.readouterr()
        returned = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert returned == status, printed.err
        return printed

    return call


@pytest.fixture(scope="session")
def public_data():
    """A folder with public data sets in eval/ and format samples in formats/."""
    if not (folder := os.environ.get("ADDCOMP_PUBLIC_DATA")):
        pytest.skip("ADDCOMP_PUBLIC_DATA names no folder of public data")
    return Path(folder)
