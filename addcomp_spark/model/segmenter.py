"""Cutting any text into terms and words. A shipped model uses this, so it needs nothing but the rules."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, count, pairwise
from sys import intern
from typing import TYPE_CHECKING, Any, NamedTuple

from addcomp_spark.errors import InputError
from addcomp_spark.text.rules import Rules, Tokenization

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame

# Words, with None at each break.
Words = Sequence[str | None]
# A term's first place among the words, the place after its last, and the term.
Match = tuple[int, int, str]
# From two first words, and then from each next one, to the term that ends there and the tree of longer ones.
_Tree = dict[Any, list[Any]]

_BLANK_LINE = re.compile(r"\n\s*?\n")
_LINE_END = re.compile(r"\n")


class Span(NamedTuple):
    """A term, which stands in the text as ``text[start:end]``."""

    term: str
    start: int
    end: int


class Segmenter:
    """Merges a run's terms in new text. Where they overlap, it takes those that gain the most together."""

    def __init__(
        self, rules: Rules, gains: Mapping[str, float], with_column: Callable[..., DataFrame] | None = None
    ) -> None:
        """``gains`` says what merging each term is worth, above 0. ``with_column`` runs it on Spark."""
        self.rules = rules
        self.gains = gains
        self._with_column = with_column
        # In tokenised text each line is a sentence. Raw text may be wrapped.
        self._boundary = _LINE_END if rules.tokenization is Tokenization.VERBATIM else _BLANK_LINE

    def __reduce__(self) -> tuple[Any, ...]:
        return Segmenter, (self.rules, self.gains, self._with_column)

    def segment(self, text: str) -> list[str]:
        """The text's words, with each term as one string that holds spaces."""
        if not isinstance(text, str) or "\n" in text:
            return [unit for _, part in self._paragraphs(text) for unit in self._segment_paragraph(part)]
        return self._segment_paragraph(text)

    def spans(self, text: str) -> list[Span]:
        """The terms that ``segment`` merges, each with its place in the text."""
        found = []
        for offset, paragraph in self._paragraphs(text):
            words: list[str | None] = []
            places = {}
            for word, start, end, after_break in self.rules.tokens(paragraph):
                if after_break:
                    words.append(None)
                places[len(words)] = offset + start, offset + end
                words.append(word)
            for start, end, term in self._best_matches(words):
                found.append(Span(term, places[start][0], places[end - 1][1]))
        return found

    def with_segments(self, frame: DataFrame, text: str | Column, output: str = "segments") -> DataFrame:
        """The DataFrame with one more column, which holds ``segment`` of each row's text."""
        assert self._with_column
        return self._with_column(frame, text, output, self, "segments")

    def with_spans(self, frame: DataFrame, text: str | Column, output: str = "spans") -> DataFrame:
        """The same for ``spans``, as an array of structs."""
        assert self._with_column
        return self._with_column(frame, text, output, self, "spans")

    def _paragraphs(self, text: str) -> Iterator[tuple[int, str]]:
        if not isinstance(text, str):
            raise InputError(f"Give one text as a string, not a {type(text).__name__}.")
        start = 0
        for boundary in self._boundary.finditer(text):
            yield start, text[start : boundary.start()]
            start = boundary.end()
        yield start, text[start:]

    def _segment_paragraph(self, text: str) -> list[str]:
        words = self.rules.words_and_breaks(text)
        for start, end, term in self._best_matches(words):
            words[start] = term
            words[start + 1 : end] = [None] * (end - start - 1)
        return list(filter(None, words))

    def _best_matches(self, words: Words) -> list[Match]:
        found = []
        subtrees = list(map(self._tree.get, pairwise(words)))
        for start in compress(count(), subtrees):
            subtree, end = subtrees[start], start + 2
            while subtree:
                term, longer = subtree
                if term:
                    found.append((start, end, term))
                subtree = longer.get(words[end]) if longer and end < len(words) else None
                end += 1
        return found if len(found) < 2 else self._without_overlaps(found)

    def _without_overlaps(self, found: list[Match]) -> list[Match]:
        """The matches that gain the most together, by dynamic programming. They come sorted."""
        if all(first[1] <= second[0] for first, second in pairwise(found)):
            return found
        # For the matches from each one on: the highest gain, and the choice that gives it, as a linked list.
        best: list[tuple[float, Any]] = [(0.0, None)] * (len(found) + 1)
        for number in reversed(range(len(found))):
            _, end, term = match = found[number]
            later_gain, later = best[bisect_left(found, (end,), number)]
            gain = self.gains[term] + later_gain
            best[number] = (gain, (match, later)) if gain >= best[number + 1][0] else best[number + 1]
        chosen, linked = [], best[0][1]
        while linked:
            match, linked = linked
            chosen.append(match)
        return chosen

    @cached_property
    def _tree(self) -> _Tree:
        tree: _Tree = {}
        for term in self.gains:
            first, second, *rest = term.split(" ")
            node = tree.setdefault((intern(first), intern(second)), [None, None])
            for word in rest:
                node[1] = node[1] or {}
                node = node[1].setdefault(intern(word), [None, None])
            node[0] = term
        return tree
