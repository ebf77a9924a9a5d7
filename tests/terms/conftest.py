import shutil

import pytest

from addcomp_spark import find_terms
from tests.terms.plain import counted, prose


@pytest.fixture(scope="session")
def shared_prose(tmp_path_factory):
    """``prose`` with its terms found. Read it; write to ``prose_run``."""
    run = counted(tmp_path_factory.mktemp("prose"), prose())
    find_terms(run)
    return run


@pytest.fixture
def prose_run(shared_prose, tmp_path):
    return shutil.copytree(shared_prose, tmp_path / "run")
