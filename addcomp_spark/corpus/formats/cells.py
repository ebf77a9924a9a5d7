"""What JSON Lines, CSV and Parquet share: each row is a document."""

import json
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from addcomp_spark.corpus.fields import Fields
from addcomp_spark.corpus.formats.base import Document, Format, Malformed
from addcomp_spark.corpus.formats.columns import find_column, first_named
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.wrapping import is_wrapped, unwrapped, with_line_ends
from addcomp_spark.text.rules import Tokenization
from addcomp_spark.text.sentences import split_sentences

_WRAP_SAMPLE = 4000
# How Python, NumPy and JSON begin a list of several strings.
_PRINTED_LIST = re.compile(r"""\[(?:'[^']*+'|"[^"]*+"),?\s*['"]""")

# What a column's cells are.
Cells = Literal["strings", "lists of tokens", "lists of texts"]


@dataclass(frozen=True)
class TableFormat(Format):
    has_columns = True

    columns: tuple[str, ...] = ("text",)  # Those that hold the text.
    cells: Cells = "strings"
    # For `segment`: every row gives one line, which is its own text as a string of JSON.
    quotes_text: bool = False

    @property
    def column(self) -> str:
        return ",".join(self.columns)

    @cached_property
    def not_fields(self) -> set[str]:
        """A title that is joined to the text is still the title."""
        return set(self.columns) - {first_named(["title"], self.columns) if self.columns[1:] else None}

    @cached_property
    def tokenization(self) -> Tokenization:
        named = self.options.format
        is_tokens = named == "tokens" or (self.cells == "lists of tokens" and named != "text")
        return Tokenization.VERBATIM if is_tokens else Tokenization.RAW

    @property
    def choice(self) -> str:
        chosen = f"The text is in column {self.column!r} (--text-column names another)"
        if self.cells == "strings":
            return chosen
        flags = f"--text-column {shlex.quote(self.column)} --format"
        if self.tokenization is Tokenization.RAW:
            return f"{chosen}. Its {self.cells} are normalised ({flags} tokens takes them as written)"
        return f"{chosen}. Its {self.cells} are taken as written ({flags} text normalises them)"

    def document(self, cells: Sequence[Any], fields: Fields) -> Document:
        """``cells`` are those of the columns of text."""
        if self.quotes_text:
            texts = (text for cell in cells for text in self._texts(cell))
            return Document([json.dumps("\n\n".join(filter(None, texts)))])
        if cells.count(None) == len(cells):
            return Document(None, fields=fields)
        lines = [line for cell in cells for line in self._lines(cell)]
        if self.tokenization is Tokenization.RAW:
            lines = split_sentences(lines, self.options.language)
        return Document(lines, fields=fields)

    def _lines(self, cell: Any) -> list[str]:
        """Paragraphs of raw text, or sentences of tokens."""
        if not isinstance(cell, list):
            return self._text_lines(cell if type(cell) is str else self._text(cell))
        if self.cells == "lists of texts" or list in map(type, cell):
            return [line for item in cell for line in self._lines(item)]
        tokens = (token if type(token) is str else self._text(token) for token in cell)
        return [" ".join(filter(None, tokens)).replace("\n", " ")]

    def _texts(self, cell: Any) -> list[str]:
        return self._lines(cell) if isinstance(cell, list) else [self._text(cell)]

    def _text_lines(self, text: str) -> list[str]:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if is_raw := self.tokenization is Tokenization.RAW:
            text = with_line_ends(text)
        if "\n" not in text:
            return [text]
        return unwrapped(text) if is_raw and is_wrapped(text[:_WRAP_SAMPLE]) else text.split("\n")

    def _text(self, value: Any) -> str:
        if isinstance(value, dict):
            inner = f"{self.columns[-1]}.{find_column(list(value), None) or next(iter(value), 'name')}"
            raise Malformed(f"has an object as its text. Name a field inside it, as in --text-column {inner}")
        if isinstance(value, bytes):
            return value.decode(self.options.encoding or "utf-8")
        return "" if value is None else str(value)


def refuse_printed_lists(column: str, sample: Sequence[Any], options: CorpusOptions) -> None:
    """As raw text they would have a break after every word, and so no phrase."""
    lists = sum(isinstance(cell, str) and bool(_PRINTED_LIST.match(cell)) for cell in sample)
    if 2 * lists > len(sample) and options.format != "text":
        raise Malformed(
            f"has lists printed as text in column {column!r}. Save them as lists, in JSON Lines or Parquet, "
            f"or pass --text-column {shlex.quote(column)} --format text to read them as raw text"
        )
