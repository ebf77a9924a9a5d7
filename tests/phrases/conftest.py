import shutil

import pytest

from addcomp_spark import embed, rank_phrases


@pytest.fixture(scope="session")
def ranked(spark, shared_run, tmp_path_factory):
    """``shared_run`` with its phrases measured, and a small model. Read it only."""
    folder = shutil.copytree(shared_run, tmp_path_factory.mktemp("ranked") / "run")
    rank_phrases(folder)
    embed(folder, dim=16)
    return folder
