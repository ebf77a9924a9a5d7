import pytest

from addcomp_spark import InputError


@pytest.mark.parametrize(
    "message, in_python",
    [
        ("Pass --overwrite, or lower --min-count.", "Pass overwrite=True, or lower min_count."),
        ("Run `addcomp bias RUN --scheme a`, or --conf.", "Run `addcomp bias RUN --scheme a`, or --conf."),
        ("It's 'x --update' or a--b. Use --update.", "It's 'x --update' or a--b. Use update=True."),
    ],
)
def test_python_callers_read_options_as_keywords(monkeypatch, message, in_python):
    assert str(InputError(message)) == message
    monkeypatch.setattr(InputError, "shows_flags", False)
    assert str(InputError(message)) == in_python
