import shutil

import pytest

import addcomp_spark


@pytest.fixture(scope="session")
def embedded_run(shared_run, tmp_path_factory):
    """``shared_run`` with the SVD embeddings "default" and "nearfar". Read it; write to a copy."""
    run = shutil.copytree(shared_run, tmp_path_factory.mktemp("embedded") / "run")
    addcomp_spark.embed(run, method="svd", dim=12)
    addcomp_spark.embed(run, "nearfar", method="svd", scheme="nearfar", transform="sqrt", dim=24)
    return run
