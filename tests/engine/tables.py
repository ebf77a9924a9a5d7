import pytest

from addcomp_spark import find_terms, rank_phrases
from tests.support import assert_same_tables


def assert_close(found, expected):
    """Sums over groups of columns differ from whole ones by rounding alone."""
    assert len(expected)
    assert found.to_pydict() == {
        name: pytest.approx(column, abs=1e-7) for name, column in expected.to_pydict().items()
    }


def assert_same_run(run, other):
    """Two results of the main job, of which the first must hold no task's leftovers."""
    assert not [file for file in run.rglob("*") if file.name.startswith((".attempts", "_work"))]
    assert "white house" in (run / "report.html").read_text()
    assert_same_tables(run, other)
    assert_close(rank_phrases(run).sort_by("id"), rank_phrases(other).sort_by("id"))
    assert_close(find_terms(run).sort_by("term"), find_terms(other).sort_by("term"))
