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
from addcomp_spark.text import boundaries, markup, spacing, spelling, version1

# A change that gives any text other words needs a new version, since runs and models keep theirs for ever.
# Version 3 differs from 2 only in markup and credentials.
VERSION = 3

# The word, its start and end in the text, and whether a break stands between it and the word before.
Token = tuple[str, int, int, bool]

_MAX_CACHED_PIECES = 200_000
_MAX_CACHED_LENGTH = 40  # characters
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
        return list(chain.from_iterable(map(self._words.__getitem__, self.plain(text).split())))

    def has_inner_break(self, text: str) -> bool:
        return any(after_break for *_, after_break in self.tokens(text))

    def tokens(self, text: str) -> list[Token]:
        plain = self.traced(text)
        tokens: list[Token] = []
        position, after_break = 0, False
        for piece in plain.text.split():
            position = plain.text.index(piece, position)
            for word, start, end in self._spans[piece]:
                if word is not None:
                    tokens.append((word, *plain.origin(position + start, position + end), after_break))
                after_break = word is None and bool(tokens)
            position += len(piece)
        return tokens

    def plain(self, text: str) -> str:
        """Without markup, if the text is raw."""
        return markup.without_markup(text, self.version) if self.tokenization is Tokenization.RAW else text

    def traced(self, text: str) -> markup.Traced:
        """The same, with the way back to positions in ``text``."""
        return markup.Traced(text, self.version if self.tokenization is Tokenization.RAW else 0)

    def cut(self, text: str) -> list[str]:
        """Text that has no markup as a gap, a word as it was written, a gap, and so on to a last gap."""
        if self.tokenization is Tokenization.VERBATIM:
            return boundaries.cut_verbatim(text)
        if self.version == 1:
            return version1.cut(text, self.tokenization is Tokenization.RAW)
        if self.tokenization is Tokenization.SEGMENTED:
            return boundaries.cut_segmented(text)
        parts = boundaries.cut_raw(text, self.language, self.version)
        return spacing.segmented(parts, self.language) if self.segmenter else parts

    def word(self, written: str) -> str:
        """What is counted for one word as it was written."""
        if self.tokenization is Tokenization.VERBATIM:
            word = written.lower() if self.lower_queries else written
            return spelling.lemma(word, self.lemmatize) if self.lemmatize else word
        keep_case = self.keep_case and not self.lower_queries
        if self.version == 1:
            word = version1.spell(written, keep_case)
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

    def read_piece(self, piece: str) -> tuple[tuple[str | None, int, int], ...]:
        """A piece's words, and None for its breaks, each with its span."""
        found: list[tuple[str | None, int, int]] = []
        start = 0
        for index, part in enumerate(self.cut(piece)):
            if index % 2:
                found.append((sys.intern(self.word(part)), start, start + len(part)))
            elif part and boundaries.is_break(part):
                found.append((None, start, start + len(part)))
            start += len(part)
        return tuple(found)

    @cached_property
    def _spans(self) -> PieceCache[tuple[tuple[str | None, int, int], ...]]:
        return PieceCache(self.read_piece)

    @cached_property
    def _words(self) -> PieceCache[tuple[str, ...]]:
        return PieceCache(self._words_of_piece)

    def _words_of_piece(self, piece: str) -> tuple[str, ...]:
        if piece.isascii() and piece.isalpha():  # Only a short cut.
            return (self.word(piece),)
        return tuple(map(self.word, self.cut(piece)[1::2]))


@cache
def language_code(tag: str) -> str:
    """`de` for de-AT, deu and ger."""
    code = re.split("[-_]", tag.lower())[0]
    if code == "en":
        return code
    import langcodes  # Only now, since it is slow to load.

    if not langcodes.tag_is_valid(code):
        raise InputError(f"--language takes a code such as en or de, and {tag!r} is no language's.")
    return code if len(code) == 2 else langcodes.standardize_tag(code, macro=True).partition("-")[0]


class PieceCache(dict[str, T], Generic[T]):
    """A function's results by piece. Looking one up is twice as quick as through ``lru_cache``."""

    def __init__(self, compute: Callable[[str], T]) -> None:
        self._compute = compute

    def __missing__(self, piece: str) -> T:
        if len(self) >= _MAX_CACHED_PIECES:
            self.clear()
        result = self._compute(piece)
        if len(piece) <= _MAX_CACHED_LENGTH:
            self[piece] = result
        return result
