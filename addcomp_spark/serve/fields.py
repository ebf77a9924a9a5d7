"""The documents' fields, as a reader filters by them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.documents.table import Documents
from addcomp_spark.errors import InputError

# A field with more values than this is typed in, not chosen from a menu.
_MAX_CHOICES = 300
# These tell single documents apart, or are not the user's own.
_NOT_FILTERS = "id", "title", "tokens"
_TESTS = {"is": pc.equal, "from": pc.greater_equal, "to": pc.less_equal}


@dataclass(frozen=True)
class Field:
    name: str
    values: pa.Array  # Distinct, sorted and not null.

    @property
    def range_type(self) -> str | None:
        """The type of the inputs for its lowest and highest value, if it has an order."""
        if pa.types.is_integer(self.values.type) or pa.types.is_floating(self.values.type):
            return "number"
        return "date" if self.is_date else None

    @property
    def is_date(self) -> bool:
        return pa.types.is_date(self.values.type) or pa.types.is_timestamp(self.values.type)

    @property
    def is_time(self) -> bool:
        return self.is_date or (self.range_type is not None and self.name.lower().endswith("year"))

    @property
    def choices(self) -> list[str]:
        return self.values.cast(pa.string()).to_pylist() if len(self.values) <= _MAX_CHOICES else []

    def values_meeting(self, conditions: Mapping[str, str]) -> list[Any]:
        """``conditions`` may have a text for each of "is", "from" and "to". Times are compared by day."""
        values = self.values
        for test, text in conditions.items():
            compared = values.cast(pa.date32()) if self.is_date else values
            try:
                wanted = pa.scalar(text).cast(compared.type)
            except pa.ArrowException:
                raise InputError(f"{text!r} is no value of {self.name}, such as {compared[0]}.") from None
            values = values.filter(_TESTS[test](compared, wanted))
        return values.to_pylist()


def fields_of(documents: Documents) -> list[Field]:
    """Those in which the documents differ."""
    names = [name for name in documents.schema.names if name not in _NOT_FILTERS]
    fields = [Field(name, documents.table([name])[name].unique().drop_null().sort()) for name in names]
    return [field for field in fields if len(field.values) > 1]
