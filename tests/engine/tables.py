import pytest


def assert_close(found, expected):
    """Sums over groups of columns differ from whole ones by rounding alone."""
    assert len(expected)
    assert found.to_pydict() == {
        name: pytest.approx(column, abs=1e-7) for name, column in expected.to_pydict().items()
    }
