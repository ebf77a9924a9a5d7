import numpy as np
import pytest

from addcomp_spark import find_terms, open_run, rank_phrases, search_documents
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
    assert_close(rank_phrases(run).sort_by("phrase"), rank_phrases(other).sort_by("phrase"))
    assert_close(find_terms(run).sort_by("term"), find_terms(other).sort_by("term"))


def assert_updated_run(run, fresh):
    """It has the tables and documents of a fresh run, and a vector for each document."""
    assert_same_run(run, fresh)
    found, expected = (open_run(each).table("documents").sort_by("id") for each in (run, fresh))
    assert found.select(["id", "tokens"]) == expected.select(["id", "tokens"])
    vectors = open_run(run).table("search/vectors")
    assert set(vectors["id"].to_pylist()) == set(expected["id"].to_pylist())
    np.testing.assert_allclose(np.linalg.norm(vectors["vector"].to_pylist(), axis=1), 1, atol=1e-3)
    best = search_documents(run, "king", by="vectors", top=1)
    assert "king" in best["passage"][0].as_py().split()
