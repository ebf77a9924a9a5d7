"""Finding a table's columns by name: that of the text, and that which labels each document."""

from collections.abc import Sequence

from addcomp_spark.corpus.formats.base import LABEL_NAMES, Malformed, Unsuitable

_USUAL_NAMES = ("text", "content", "body", "sentence", "tokens")
_NAMES_SHOWN = 12


def find_column(names: Sequence[str], wanted: str | None) -> str | None:
    """The wanted column, or else one with a usual name. Case and padding count only to break a tie."""
    if wanted in names:
        return wanted
    return _first_of([wanted.casefold()] if wanted else _USUAL_NAMES, names)


def find_label(names: Sequence[str], text_column: str) -> str | None:
    return _first_of(LABEL_NAMES, [name for name in names if name != text_column])


def choose_column(names: Sequence[str], candidates: Sequence[str], wanted: str | None) -> str:
    """The wanted candidate, or else one with a usual name, or else the only one."""
    if found := find_column(candidates, wanted):
        return found
    if wanted is None and len(candidates) == 1:
        return candidates[0]
    names = list(dict.fromkeys(names))  # Parquet stores a map as several columns.
    shown = [repr(name[:40]) for name in names[:_NAMES_SHOWN]] + ["..."] * (len(names) > _NAMES_SHOWN)
    remedy = f"Its columns are {', '.join(shown) or 'none'}; name one that holds text with --text-column"
    fault = Malformed if wanted else Unsuitable
    if found := find_column(names, wanted):
        raise fault(f"has neither strings nor lists of strings in column {found!r}. {remedy}")
    missing = repr(wanted) if wanted else "called 'text'"
    raise fault(f"has no column {missing}. {remedy}")


def _first_of(wanted: Sequence[str], names: Sequence[str]) -> str | None:
    by_plain_name = {name.strip().casefold(): name for name in reversed(names)}
    return next((by_plain_name[name] for name in wanted if name in by_plain_name), None)
