"""The one exception that means "the user can fix this"."""

import re
import sys
from collections.abc import Collection, Iterable, Sequence
from numbers import Real

_ITEMS_SHOWN = 5
# A whole command or a user's text, in quotes, or else a flag that Python has as a keyword.
_QUOTED_OR_FLAG = re.compile(
    r"""`[^`]*`|(?<!\w)'[^']*'|"[^"]*"|"""
    r"(?<![^\s(])--(?!conf|jars|master|memory|packages|remote)([a-z][a-z-]+)"
)
_SWITCHES = {"overwrite", "update", "verify", "lemmas", "keep_case", "natural", "composed", "as_written"}


class InputError(ValueError):
    """Bad usage or bad input. The message gives the cause and the remedy; commands exit with status 2.

    Write options as flags, such as --overwrite. A caller in Python reads them as keywords.
    """

    shows_flags = False

    def __str__(self) -> str:
        message = super().__str__()
        # A task's error travels as text, and is raised again on the driver.
        if InputError.shows_flags or "pyspark.worker" in sys.modules:
            return message
        return _QUOTED_OR_FLAG.sub(_as_keyword, message)


class ReplacedError(InputError):
    """Another command has replaced a stage while this one was reading it."""


def _as_keyword(match: re.Match[str]) -> str:
    if not match[1]:
        return match[0]
    keyword = match[1].replace("-", "_")
    return f"{keyword}=True" if keyword in _SWITCHES else keyword


def require_choice(what: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise InputError(f"Unknown {what} {value!r}. Choose from: {', '.join(choices)}.")
    return value


def require_at_least(what: str, value: float, least: float) -> None:
    """For a whole number, which may be written as 1e6."""
    if not isinstance(value, Real) or value % 1:
        raise InputError(f"{what} must be a whole number, not {value!r}.")
    if value < least:
        raise InputError(f"{what} must be at least {least}, not {value}.")


def name_list(what: str, names: str | Iterable[str], choices: Collection[str] | None = None) -> list[str]:
    """The distinct names in one comma-separated string, or in several."""
    joined = names if isinstance(names, str) else ",".join(names)
    found = list(dict.fromkeys(filter(None, map(str.strip, joined.split(",")))))
    if not found:
        raise InputError(f"Name at least one {what}.")
    return found if choices is None else [require_choice(what, name, choices) for name in found]


def some_of(items: Sequence[object], separator: str = ", ") -> str:
    """The first few items, for a message."""
    shown, hidden = separator.join(map(str, items[:_ITEMS_SHOWN])), len(items) - _ITEMS_SHOWN
    return f"{shown} and {hidden:,} more" if hidden > 0 else shown
