"""Cutting any text into terms and words. A shipped model uses this, so it needs nothing but the rules."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, count, repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from addcomp_spark.corpus.rules import Rules, Tokenization
from addcomp_spark.errors import InputError

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame

# Words, with None at each break.
Words = Sequence[str | None]
# A term's first place among the words, the place after its last, and the term.
Match = tuple[int, int, str]
# From each next word to a subtree, and from _ENDS_HERE to the gain and the text of a term.
_Tree = dict[str | None, Any]

_ENDS_HERE = ""
_NOTHING: _Tree = {}
_BLANK_LINE = re.compile(r"\n\s*?\n")
_LINE_END = re.compile(r"\n")


class Span(NamedTuple):
    """A term, which stands in the text as ``text[start:end]``."""

    term: str
    start: int
    end: int


class Segmenter:
    """Merges a run's terms in new text. Where they overlap, it takes those that gain the most together."""

    def __init__(self, rules: Rules, gains: Mapping[str, float]) -> None:
        """``gains`` says what merging each term is worth, which is more than 0."""
        self.rules = rules
        self.gains = gains
        # In tokenised text each line is a sentence. Raw text may be wrapped.
        self._boundary = _LINE_END if rules.tokenization is Tokenization.VERBATIM else _BLANK_LINE

    def __reduce__(self) -> tuple[Any, ...]:
        return Segmenter, (self.rules, self.gains)

    def segment(self, text: str) -> list[str]:
        """The text's words, with each term as one string that holds spaces."""
        merged: list[str | None] = []
        for _, paragraph in self._paragraphs(text):
            words, done = self.rules.words_and_breaks(paragraph), 0
            for start, end, term in self._best_matches(words):
                merged += words[done:start]
                merged.append(term)
                done = end
            merged += words[done:]
        return list(filter(None, merged))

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

    def with_segments(self, frame: DataFrame, text: str | Column, *, output: str = "segments") -> DataFrame:
        """The DataFrame with one more column, which holds ``segment`` of each row's text."""
        from addcomp_spark.model.segment_column import with_segments

        return with_segments(frame, text, output, self)

    def with_spans(self, frame: DataFrame, text: str | Column, *, output: str = "spans") -> DataFrame:
        """The same for ``spans``, as an array of structs."""
        from addcomp_spark.model.segment_column import with_spans

        return with_spans(frame, text, output, self)

    def _paragraphs(self, text: str) -> Iterator[tuple[int, str]]:
        if not isinstance(text, str):
            raise InputError(f"Give one text as a string, not a {type(text).__name__}.")
        start = 0
        if "\n" in text:
            for boundary in self._boundary.finditer(text):
                yield start, text[start : boundary.start()]
                start = boundary.end()
        yield start, text[start:]

    def _best_matches(self, words: Words) -> list[Match]:
        """By dynamic programming from the right, over the places where a term may start."""
        following = [*words[1:], None]
        subtrees = list(map(dict.get, map(self._tree.get, words, repeat(_NOTHING)), following))
        starts = list(compress(count(), subtrees))
        # For the text from each start on: the highest gain, and its matches as a linked list.
        best: list[tuple[float, Any]] = [(0.0, None)] * (len(starts) + 1)
        for number in reversed(range(len(starts))):
            start, choice = starts[number], best[number + 1]
            subtree, end = subtrees[start], start + 2
            while subtree:
                if _ENDS_HERE in subtree:
                    gain, term = subtree[_ENDS_HERE]
                    later_gain, later = best[bisect_left(starts, end, number)]
                    if gain + later_gain >= choice[0]:
                        choice = gain + later_gain, ((start, end, term), later)
                subtree = subtree.get(following[end - 1])
                end += 1
            best[number] = choice
        matches, linked = [], best[0][1]
        while linked:
            match, linked = linked
            matches.append(match)
        return matches

    @cached_property
    def _tree(self) -> _Tree:
        tree: _Tree = {}
        for term, gain in self.gains.items():
            subtree = tree
            for word in term.split(" "):
                subtree = subtree.setdefault(word, {})
            subtree[_ENDS_HERE] = gain, term
        return tree
