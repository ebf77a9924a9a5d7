"""Conditions and expressions on the table of documents. DuckDB evaluates SQL, and can reach nothing else."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.errors import InputError

_SANDBOX: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "threads": 1,
}


def evaluate(table: pa.Table, expression: str, schema: pa.Schema) -> pa.ChunkedArray:
    """One value for each row. ``schema`` has all the fields, to name them in a message."""
    import duckdb  # It is slow to import.

    try:
        with duckdb.connect(config=_SANDBOX) as connection:
            result = pa.table(connection.from_arrow(table).project(expression))
    except (duckdb.Error, OSError, pa.ArrowException) as error:
        cause = str(error).partition("\n")[0].rpartition("Error: ")[2].replace(" in FROM clause", "")
        raise InputError(
            f"{expression!r} cannot be evaluated: {cause.rstrip('!.')}. {_listed(schema)} "
            "Text goes in single quotes, as in \"name = 'Ann'\"."
        ) from None
    if result.shape != (len(table), 1):
        raise InputError(f"{expression!r} must give one value for each document. {_listed(schema)}")
    return result[0]


def meeting(table: pa.Table, condition: str, schema: pa.Schema) -> np.ndarray:
    values = evaluate(table, condition, schema)
    if values.type != pa.bool_():
        raise InputError(f'{condition!r} is no condition, such as "tokens > 100". {_listed(schema)}')
    return values.fill_null(False).to_numpy()


def having(table: pa.Table, wanted: Mapping[str, Any]) -> np.ndarray:
    """The rows in which each field has one of its wanted values. A number may be given as text."""
    found = np.ones(len(table), bool)
    for name, values in wanted.items():
        listed = list(values) if isinstance(values, list | tuple | set | range) else [values]
        try:
            allowed = pa.array(listed).cast(table[name].type)
        except (pa.ArrowException, OverflowError):
            raise InputError(
                f"The field {name!r} is of type {table[name].type}, unlike {values!r}."
            ) from None
        found &= pc.is_in(table[name], allowed).to_numpy()
    return found


def require_fields(names: Iterable[str], schema: pa.Schema) -> None:
    for name in names:
        if name not in schema.names:
            raise InputError(f"There is no field {name!r}. {_listed(schema)}")


def _listed(schema: pa.Schema) -> str:
    return f"The documents' fields are {', '.join(schema.names)}."
