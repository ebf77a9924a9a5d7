"""Cutting any text into terms and words. A shipped model uses this, so it needs nothing but the rules."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from addcomp_spark.errors import InputError
from addcomp_spark.model.term_matcher import TermMatcher
from addcomp_spark.text.pieces import WORD_END
from addcomp_spark.text.rules import Rules, Tokenization

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame

# In tokenised text each line is a sentence. Raw text may be wrapped. A tab parts the cells of a table.
_END_IN_TOKENS = re.compile(r"[\n\t\f\u2029]")
_END_IN_RAW_TEXT = re.compile(r"\n\s*?\n|[\t\f\u2029]")
_PIECE = re.compile(r"\S+")
_SPACE_OUTSIDE_TAGS = re.compile(r"\s++(?![^<>]*>)")


class Span(NamedTuple):
    """A term, which stands in the text as ``text[start:end]``."""

    term: str
    start: int
    end: int


class Segmenter:
    """Merges a run's terms in new text, also where they are hyphenated, plural or possessive."""

    def __init__(
        self,
        rules: Rules,
        gains: Mapping[str, float],
        with_column: Callable[..., DataFrame] | None = None,
        written: Mapping[str, str] | None = None,
    ) -> None:
        """``gains`` and ``written`` are those of ``TermMatcher``. ``with_column`` runs it on Spark."""
        self.rules = rules
        self.gains = gains
        self.written = written
        self._with_column = with_column
        self._boundary = _END_IN_TOKENS if rules.tokenization is Tokenization.VERBATIM else _END_IN_RAW_TEXT

    def __reduce__(self) -> tuple[Any, ...]:
        return Segmenter, (self.rules, self.gains, self._with_column, self.written)

    def segment(self, text: str) -> list[str]:
        """The text's words, with those of each term as one string that holds spaces."""
        units = []
        for _, paragraph in self._paragraphs(text):
            forms, matches = self._matcher.match(self.rules.plain(paragraph).split())
            for start, end, term in matches:
                inner = "".join(forms[start : end - 1]).replace(WORD_END, " ")
                forms[start : end - 1] = [""] * (end - 1 - start)
                forms[start] = inner if "-" in term else inner.replace("-", " ")
            units += "".join(forms).split(WORD_END)[:-1]
        return units

    def spans(self, text: str) -> list[Span]:
        """The terms that ``segment`` merges, each with its position in the text."""
        return [Span(term, parts[0][0], parts[-1][1]) for term, parts in self._located(text)]

    def joined(self, text: str, joiner: str = "_") -> str:
        """The text as it was written, but with the joiner between the words of each term."""
        result: list[str] = []
        done = 0
        for _, parts in self._located(text):
            for (_, end), (start, _) in pairwise(parts):
                is_unspaced = self.rules.segmenter and end == start and text[end - 1 : end + 1].isalnum()
                gap = joiner if is_unspaced else joiner.join(_SPACE_OUTSIDE_TAGS.split(text[end:start]))
                result += text[done:end], gap
                done = max(start, end)
        return "".join([*result, text[done:]])

    def with_segments(self, frame: DataFrame, text: str | Column, output: str = "segments") -> DataFrame:
        """The DataFrame with one more column, which holds ``segment`` of each row's text."""
        assert self._with_column
        return self._with_column(frame, text, output, self, "segments")

    def with_spans(self, frame: DataFrame, text: str | Column, output: str = "spans") -> DataFrame:
        """The same for ``spans``, as an array of structs."""
        assert self._with_column
        return self._with_column(frame, text, output, self, "spans")

    @cached_property
    def _matcher(self) -> TermMatcher:
        return TermMatcher(self.rules, self.gains, self.written)

    def _paragraphs(self, text: str) -> Iterator[tuple[int, str]]:
        if not isinstance(text, str):
            raise InputError(f"Give one text as a string, not a {type(text).__name__}.")
        start = 0
        if not text.isprintable():  # Only a short cut.
            for boundary in self._boundary.finditer(text):
                yield start, text[start : boundary.start()]
                start = boundary.end()
        yield start, text[start:]

    def _located(self, text: str) -> Iterator[tuple[str, list[tuple[int, int]]]]:
        """Each term, with the span of each of its parts."""
        for offset, paragraph in self._paragraphs(text):
            plain = self.rules.traced(paragraph)
            pieces = plain.text.split()
            forms, matches = self._matcher.match(pieces)
            if not matches:
                continue
            starts = array("q", map(re.Match.start, _PIECE.finditer(plain.text)))
            first_parts = array("q", self._matcher.first_parts(pieces))
            for first, last, term in matches:
                spans = []
                for part in range(first, last):
                    piece = bisect_right(first_parts, part) - 1
                    _, _, start, end = self._matcher.parts.located[pieces[piece]][part - first_parts[piece]]
                    end -= part == last - 1 and forms[part].endswith("-")  # New York-based
                    start, end = plain.origin(starts[piece] + start, starts[piece] + end)
                    spans.append((offset + start, offset + end))
                yield term, spans
