"""What JSON Lines and Parquet share: records that hold objects and lists, to any depth.

A column is a path of names such as ``translation.en``. It passes through lists, so ``messages.content`` is
the content of each message.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from addcomp_spark.corpus.formats.base import Document, Malformed
from addcomp_spark.corpus.formats.cells import Cells, TableFormat, refuse_printed_lists
from addcomp_spark.corpus.formats.columns import choose_columns, find_column
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.text.spacing import is_unspaced

SAMPLE_RECORDS = 100
_STOP_AFTER_LETTER = re.compile(r"\w[。！？，]")

Record = dict[str, Any]


@dataclass(frozen=True)
class Records(TableFormat):
    is_typed = True

    @classmethod
    def for_sample(
        cls, sample: Sequence[Record], names: Sequence[str], textual: Sequence[str], options: CorpusOptions
    ) -> Self:
        """``textual`` are those of the columns that can hold text."""
        if options.text_column is None and not find_column(textual, None):
            textual = _lone_text_column(sample, textual, is_alone=len(names) == 1)
        columns = choose_columns(names, textual, options)
        cells = [value_at(record, columns[-1]) for record in sample]
        refuse_printed_lists(columns[-1], cells, options)
        return cls(options, columns, _kind_of(cells))

    def text_cells(self, record: Record) -> list[Any]:
        return [value_at(record, column) for column in self.columns]

    def document_of(self, record: Record) -> Document:
        fields = {name: value for name, value in scalars(record) if name not in self.not_fields}
        return self.document(self.text_cells(record), fields)


def value_at(value: Any, column: str, *, is_in_list: bool = False) -> Any:
    """None if the record has nothing there."""
    if isinstance(value, list):
        items = (value_at(item, column, is_in_list=True) for item in value)
        return [item for item in items if item is not None] or None
    if not isinstance(value, dict):
        if is_in_list and isinstance(value, str) and value:  # It would be lost without a word.
            raise Malformed(
                f"has the string {value[:40]!r} where other items have an object with {column!r}. "
                "Write them all alike"
            )
        return None
    if column in value:
        return value[column]
    # A name may itself hold a stop.
    outer = next((name for name in value if column.startswith(f"{name}.")), None)
    return None if outer is None else value_at(value[outer], column[len(outer) + 1 :], is_in_list=is_in_list)


def values_by_column(records: Sequence[Record]) -> dict[str, list[Any]]:
    """All the strings, numbers and nulls in each column."""
    found = defaultdict(list)
    for record in records:
        for name, value in record.items():
            for column, leaf in _leaves(value, name):
                found[column].append(leaf)
    return dict(found)


def scalars(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The strings, numbers and booleans that are in no list."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from scalars(value, f"{prefix}{name}.")
        elif not isinstance(value, list):
            yield prefix + name, value


def _leaves(value: Any, column: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, f"{column}.{name}")
    elif isinstance(value, list):
        for item in value or [None]:
            yield from _leaves(item, column)
    else:
        yield column, value


def _lone_text_column(sample: Sequence[Record], textual: Sequence[str], *, is_alone: bool) -> list[str]:
    """A column without a usual name is the corpus only if it has no rival, and does not hold mere ids."""
    if is_alone:
        return list(textual)
    values = values_by_column(sample)
    texts = {name: [value for value in values.get(name, ()) if isinstance(value, str)] for name in textual}
    filled = [name for name in textual if texts[name]]
    outermost = [name for name in filled if any(name in record for record in sample)] or filled
    if len(outermost) != 1:
        return []
    [column] = outermost
    sizes = {name: sum(map(len, texts[name])) for name in filled}
    has_most_text = 2 * sizes[column] > sum(sizes.values())
    are_ids = len(texts[column]) <= len(sample) and all(s.isascii() and " " not in s for s in texts[column])
    return [column] if has_most_text and not are_ids else []


def _kind_of(cells: list[Any]) -> Cells:
    """Items of several words are sentences, paragraphs or messages, and not tokens."""
    lists = [cell for cell in cells if isinstance(cell, list)]
    first = next((cell for cell in cells if cell is not None), None)
    items = [item for _, item in _leaves(lists, "") if isinstance(item, str | bytes)]
    if items and sum(map(_word_count, items)) >= 2 * len(items):
        return "lists of texts"
    return "lists of tokens" if isinstance(first, list) else "strings"


def _word_count(item: str | bytes) -> int:
    """Roughly, since a script without spaces does not show it."""
    if isinstance(item, str) and (is_unspaced(item) or _STOP_AFTER_LETTER.search(item)):
        return len(item) // 2 + 1
    return len(item.split())
