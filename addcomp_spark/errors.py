"""The one exception that means "the user can fix this"."""

from collections.abc import Collection, Iterable, Sequence
from numbers import Real

_ITEMS_SHOWN = 5


class InputError(ValueError):
    """Bad usage or bad input. The message gives the cause and the remedy; commands exit with status 2."""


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
    """The distinct names in a sequence or in a comma-separated string."""
    found = list(
        dict.fromkeys(filter(None, map(str.strip, names.split(",") if isinstance(names, str) else names)))
    )
    if not found:
        raise InputError(f"Name at least one {what}.")
    return found if choices is None else [require_choice(what, name, choices) for name in found]


def some_of(items: Sequence[object], separator: str = ", ") -> str:
    """The first few items, for a message."""
    shown, hidden = separator.join(map(str, items[:_ITEMS_SHOWN])), len(items) - _ITEMS_SHOWN
    return f"{shown} and {hidden:,} more" if hidden > 0 else shown
