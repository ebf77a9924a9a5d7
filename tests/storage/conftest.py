import pytest

from tests.storage.toy import ensure


@pytest.fixture
def root(tmp_path):
    ensure(tmp_path / "run", "first", 1)
    ensure(tmp_path / "run", "second", 2, needs=["first"])
    ensure(tmp_path / "run", "apart", 3)
    return tmp_path / "run"
