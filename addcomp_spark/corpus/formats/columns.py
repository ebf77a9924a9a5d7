"""Finding a table's columns by name: those of the text, the id and the title."""

from collections.abc import Sequence

import pyarrow as pa

from addcomp_spark.corpus.formats.base import Malformed, Unsuitable
from addcomp_spark.corpus.options import CorpusOptions

ID_NAMES = ("id", "_id")

_TEXT_NAMES = ("text", "content", "body", "sentence", "tokens")
_NAMES_SHOWN = 12


def find_column(names: Sequence[str], wanted: str | None) -> str | None:
    """The wanted column, or else one with a usual name for text. Of several, such as `title,text`, the last.

    Case and padding count only to break a tie.
    """
    if wanted is None:
        return first_named(_TEXT_NAMES, names)
    last = _listed(wanted, names)[-1]
    return last if last in names else first_named([last.casefold()], names)


def first_named(wanted: Sequence[str], names: Sequence[str]) -> str | None:
    by_plain_name = {name.strip().casefold(): name for name in reversed(names)}
    return next((by_plain_name[name] for name in wanted if name in by_plain_name), None)


def choose_columns(
    names: Sequence[str], candidates: Sequence[str], options: CorpusOptions
) -> tuple[str, ...]:
    """Those that hold the text: the wanted candidates, or else one with a usual name, or the only one."""
    if options.id_column and not find_column(names, options.id_column):
        raise Malformed(f"has no column {options.id_column!r}. {_remedy(names)} with --id-column")
    wanted = _listed(options.text_column, names) if options.text_column else [None]
    return tuple(_choose_column(names, candidates, each) for each in wanted)


def with_id_and_title(fields: pa.Table, id_column: str | None) -> pa.Table:
    """With the records' own id and title under those two names, as its first columns."""
    columns = {name: fields[name] for name in fields.column_names if fields[name].type != pa.null()}
    id_name = find_column([*columns], id_column) if id_column else first_named(ID_NAMES, [*columns])
    missing = pa.nulls(len(fields))
    first = {"id": columns.get(id_name, missing)}
    first["title"] = columns.pop(first_named(["title"], [*columns]), missing)
    if id_name and id_name.strip().casefold() in ID_NAMES:
        del columns[id_name]
    if other_id := first_named(["id"], [*columns]):
        columns["record_id"] = columns.pop(other_id)
    return pa.table(first | columns)


def _listed(wanted: str, names: Sequence[str]) -> list[str]:
    """A column's own name may hold a comma."""
    return [wanted] if wanted in names else [name.strip() for name in wanted.split(",")]


def _choose_column(names: Sequence[str], candidates: Sequence[str], wanted: str | None) -> str:
    if found := find_column(candidates, wanted):
        return found
    if wanted is None and len(candidates) == 1:
        return candidates[0]
    remedy = f"{_remedy(names)} that holds text with --text-column"
    fault = Unsuitable if wanted is None else Malformed
    if found := find_column(names, wanted):
        raise fault(f"has neither strings nor lists of strings in column {found!r}. {remedy}")
    missing = "called 'text'" if wanted is None else repr(wanted)
    raise fault(f"has no column {missing}. {remedy}")


def _remedy(names: Sequence[str]) -> str:
    names = list(dict.fromkeys(names))  # Parquet stores a map as several columns.
    shown = [repr(name[:40]) for name in names[:_NAMES_SHOWN]] + ["..."] * (len(names) > _NAMES_SHOWN)
    return f"Its columns are {', '.join(shown) or 'none'}; name one"
