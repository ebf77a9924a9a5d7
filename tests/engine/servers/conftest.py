import shutil
import subprocess
import sys

import pytest

from tests.engine.servers import programs
from tests.support import MIN_COUNT, write_corpus


@pytest.fixture(scope="session", autouse=True)
def _only_loopback():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("SPARK_LOCAL_IP", programs.HOST)
        yield


@pytest.fixture(scope="session")
def corpus(documents, tmp_path_factory):
    """Three files, at three depths."""
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "a/b").mkdir(parents=True)
    for number, path in enumerate(["0.txt", "a/1.txt", "a/b/2.txt"]):
        write_corpus(folder / path, documents[number:180:3])
    return folder


@pytest.fixture(scope="session")
def earlier_corpus(corpus, tmp_path_factory):
    """Without the folder a/b, which an update adds."""
    folder = tmp_path_factory.mktemp("earlier") / "corpus"
    return shutil.copytree(corpus, folder, ignore=shutil.ignore_patterns("b"))


@pytest.fixture(scope="session")
def options():
    return ["--format=tokens", f"--min-count={MIN_COUNT}"]


@pytest.fixture(scope="session")
def local_run(corpus, options, tmp_path_factory):
    """What every other set-up must equal."""
    run = tmp_path_factory.mktemp("local") / "run"
    subprocess.run([sys.executable, "-m", "addcomp_spark", "run", corpus, "--out", run, *options], check=True)
    return run


@pytest.fixture(scope="session")
def hdfs(tmp_path_factory):
    with programs.hdfs(tmp_path_factory.mktemp("hdfs")) as server:
        yield server


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    if not (programs.INSTALLED / "minio").exists():
        pytest.skip("The S3 server is installed with micromamba, which was not found")
    with programs.minio(tmp_path_factory.mktemp("s3")) as server:
        yield server
