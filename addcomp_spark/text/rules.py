"""What a word is: the rules that turn a corpus's text, and later any other text, into tokens.

A shipped model holds them, so this module imports neither Spark, Numba, Arrow nor a run's storage.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import asdict, astuple, dataclass
from enum import StrEnum
from functools import cache, cached_property
from itertools import chain
from typing import Any, Generic, TypeVar

from addcomp_spark.errors import InputError
from addcomp_spark.text import boundaries, markup, spacing, spelling

# A change that gives any text other words needs a new version, since runs and models keep theirs for ever.
VERSION = 2

# The word, its start and end in the text, and whether a break stands between it and the word before.
Token = tuple[str, int, int, bool]

_REMEMBERED_PIECES = 200_000
_LONGEST_REMEMBERED = 40  # characters
# Most pieces of raw text are one word of ASCII, and perhaps a sign that is always a break.
_PLAIN_PIECE = re.compile(r"([a-zA-Z0-9]+(?:-[a-zA-Z0-9]+)*)([,;:!?)]?)")
T = TypeVar("T")


class Tokenization(StrEnum):
    """How much is left to do to a format's sentences."""

    RAW = "raw"  # Find the words, and normalise them.
    SEGMENTED = "segmented"  # Normalise the corpus's own tokens. Those that are punctuation are breaks.
    VERBATIM = "verbatim"  # Nothing.


@dataclass(frozen=True)
class Rules:
    """They work on each *piece* of text between white space by itself, and remember the result."""

    tokenization: Tokenization
    keep_case: bool = False
    lemmatize: str | None = None
    language: str = "en"
    # The library that finds the words of scripts without spaces.
    segmenter: str | None = None
    # Set for a corpus that has no capitals although its case was kept, so that King finds king.
    lower_queries: bool = False
    version: int = VERSION

    def words(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self._words.__getitem__, self._pieces(text))))

    def words_and_breaks(self, text: str) -> list[str | None]:
        """The words, with one None or more wherever there is a break, be it at either end."""
        if self._takes_pieces_whole:
            return [*(text.lower() if self.lower_queries else text).split()]
        return list(chain.from_iterable(map(self._words_and_breaks.__getitem__, self._pieces(text))))

    def tokens(self, text: str) -> list[Token]:
        if not self._drops_markup(text):
            return self._tokens(text)
        plain, origins = markup.without_markup_traced(text)
        return [
            (word, origins[start][0], origins[end - 1][1], after_break)
            for word, start, end, after_break in self._tokens(plain)
        ]

    def cut(self, text: str) -> list[str]:
        """Text that has no markup as a gap, a word as it was written, a gap, and so on to a last gap."""
        if self.tokenization is Tokenization.VERBATIM:
            return boundaries.cut_verbatim(text)
        if self.tokenization is Tokenization.SEGMENTED:
            return boundaries.cut_segmented(text, self.version)
        if self.version == 1:
            return boundaries.cut_raw_version_1(text)
        parts = boundaries.cut_raw(text, self.language)
        return spacing.segmented(parts, self.language) if self.segmenter else parts

    def word(self, written: str) -> str:
        """What is counted for one word as it was written."""
        if self.tokenization is Tokenization.VERBATIM:
            word = written.lower() if self.lower_queries else written
            return spelling.lemma(word, self.lemmatize) if self.lemmatize else word
        keep_case = self.keep_case and not self.lower_queries
        if self.version == 1:
            word = spelling.spell_version_1(written, keep_case)
        elif self.tokenization is Tokenization.RAW:
            word = spelling.spell_raw(written, self.language, keep_case)
        else:
            word = spelling.spell(written, self.language, keep_case)
        return spelling.lemma(word, self.lemmatize) if self.lemmatize else word

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"tokenization": self.tokenization.value}

    @staticmethod
    def from_json(fields: Mapping[str, Any]) -> Rules:
        if fields["version"] > VERSION:
            raise InputError(
                f"These token rules are of version {fields['version']}, and this release knows them up to "
                f"{VERSION}. Upgrade addcomp-spark."
            )
        return Rules(**{**fields, "tokenization": Tokenization(fields["tokenization"])})

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled without what it remembers."""
        return Rules, astuple(self)

    def _drops_markup(self, text: str) -> bool:
        return markup.may_have_markup(text) and self.tokenization is Tokenization.RAW and self.version > 1

    def _pieces(self, text: str) -> list[str]:
        return (markup.without_markup(text) if self._drops_markup(text) else text).split()

    def _tokens(self, text: str) -> list[Token]:
        tokens: list[Token] = []
        known, position, after_break = self._spans, 0, False
        for piece in text.split():
            position = text.index(piece, position)
            for word, start, end in known[piece]:
                if word is None:
                    after_break = bool(tokens)
                else:
                    tokens.append((word, position + start, position + end, after_break))
                    after_break = False
            position += len(piece)
        return tokens

    def _read(self, piece: str) -> tuple[tuple[str | None, int, int], ...]:
        """A piece's words, and None for its breaks, each with its span."""
        found: list[tuple[str | None, int, int]] = []
        start = 0
        for place, part in enumerate(self.cut(piece)):
            if place % 2:
                found.append((sys.intern(self.word(part)), start, start + len(part)))
            elif part and boundaries.is_break(part):
                found.append((None, start, start + len(part)))
            start += len(part)
        return tuple(found)

    def _read_without_spans(self, piece: str) -> tuple[str | None, ...]:
        if self._lowers_plain_words and (plain := _PLAIN_PIECE.fullmatch(piece)):  # Only a short cut.
            word = sys.intern(plain[1].lower())
            return (word, None) if plain[2] else (word,)
        return tuple([word for word, _, _ in self._read(piece)])

    @cached_property
    def _lowers_plain_words(self) -> bool:
        does_more = self.keep_case or self.lemmatize or self.language in spelling.DOTLESS_I
        return self.tokenization is Tokenization.RAW and not does_more

    @cached_property
    def _takes_pieces_whole(self) -> bool:
        return self.tokenization is Tokenization.VERBATIM and not self.lemmatize

    @cached_property
    def _spans(self) -> _Memory[tuple[tuple[str | None, int, int], ...]]:
        return _Memory(self._read)

    @cached_property
    def _words_and_breaks(self) -> _Memory[tuple[str | None, ...]]:
        return _Memory(self._read_without_spans)

    @cached_property
    def _words(self) -> _Memory[tuple[str, ...]]:
        return _Memory(lambda piece: tuple(map(self.word, self.cut(piece)[1::2])))


@cache
def language_code(tag: str) -> str:
    """`de` for de-AT."""
    return re.split("[-_]", tag.lower())[0]


class _Memory(dict[str, T], Generic[T]):
    """A function's results by piece. Looking one up is twice as quick as through ``lru_cache``."""

    def __init__(self, compute: Callable[[str], T]) -> None:
        self._compute = compute

    def __missing__(self, piece: str) -> T:
        if len(self) >= _REMEMBERED_PIECES:
            self.clear()
        result = self._compute(piece)
        if len(piece) <= _LONGEST_REMEMBERED:
            self[piece] = result
        return result
