"""A piece of text between white space, cut finer than into words so that a term's variants match it.

Its *parts* are the stretches between a word's hyphens, a possessive ending, and each sign of punctuation.
"""

from sys import intern
from typing import NamedTuple

import regex

from addcomp_spark.text.boundaries import PLAIN_PIECE, is_break
from addcomp_spark.text.plurals import without_plural
from addcomp_spark.text.rules import PieceCache, Rules, Tokenization
from addcomp_spark.text.stems import americanized

WORD_END = "\n"
_AFTER_HYPHEN = r"(?<=\w[\-\u2010\u2011])(?=\w)"
_BEFORE_POSSESSIVE = r"(?<=[\w.])(?=['’][sS]\W*+$)"
_INSIDE_RAW_WORD = regex.compile(f"{_AFTER_HYPHEN}|{_BEFORE_POSSESSIVE}")
# A corpus of tokens has its punctuation apart, but the text to be segmented may not.
_TOKEN_AND_PUNCTUATION = regex.compile(r"(\p{P}*+)(.*[^\p{P}])(\p{P}*)")

# The keys, which are matched, have no hyphen and no plural ending. The forms give the words when they are
# joined, each followed by WORD_END. Both have an item for each part.
KeysAndForms = tuple[tuple[str, ...], tuple[str, ...]]


class PiecePart(NamedTuple):
    key: str
    form: str
    start: int
    end: int


class PartReader:
    """Without ``stops_are_parts``, the stop of an abbreviation belongs to its word."""

    def __init__(self, rules: Rules, *, stops_are_parts: bool) -> None:
        self._rules, self._stops_are_parts = rules, stops_are_parts
        self._has_short_cuts = rules.tokenization is Tokenization.RAW and stops_are_parts
        self.of_piece = PieceCache(self._keys_and_forms)
        self.located = PieceCache(self._parts)

    def keys_of_word(self, word: str) -> tuple[str, ...]:
        """For a word of a term, which has its counted spelling already."""
        if word.isascii() and word.isalnum() and not self._rules.lemmatize:  # Only a short cut.
            return (self._key(word),)
        return self._keys_and_forms(word)[0]

    def _key(self, form: str) -> str:
        """What it shares with its plural, and in English with its British or American spelling."""
        language = self._rules.language
        return intern(without_plural(americanized(form) if language == "en" else form, language))

    def _keys_and_forms(self, piece: str) -> KeysAndForms:
        """The same as those of ``_parts``, but with short cuts for plain words."""
        if self._has_short_cuts and (plain := PLAIN_PIECE.fullmatch(piece)):
            before, written, after = plain.groups()
            if before or after:
                keys, forms = self.of_piece[written]
                return (*before, *keys, *after), ("",) * len(before) + forms + ("",) * len(after)
            if (word := self._rules.word(written)).isalnum():
                return (self._key(word),), (word + WORD_END,)
        parts = self._parts(piece)
        return tuple([part.key for part in parts]), tuple([part.form for part in parts])

    def _parts(self, piece: str) -> list[PiecePart]:
        rules, parts, start = self._rules, [], 0
        for index, written in enumerate(rules.cut(piece)):
            signs = written
            if index % 2:
                word = rules.word(written)
                has_stop = self._stops_are_parts and written.endswith(".") and not word.endswith(".")
                signs = "." if has_stop else ""
                for part, form in _word_parts(rules, written.removesuffix(signs), word):
                    key = self._key(form.rstrip(WORD_END).removesuffix("-") or "-")
                    parts.append(PiecePart(key, form, start, start + len(part)))
                    start += len(part)
            for sign in signs:
                if is_break(sign):
                    parts.append(PiecePart(sign, "", start, start + 1))
                start += 1
        return parts


def _word_parts(rules: Rules, written: str, word: str) -> list[tuple[str, str]]:
    """Each part as it was written and as it is spelt. A word whose spelling has other parts stays whole."""
    if not written.isalnum():
        written_parts, forms = _split(rules, written), _split(rules, word)
        if len(written_parts) == len(forms):
            forms[-1] += WORD_END
            return list(zip(written_parts, forms, strict=True))
    return [(written, word + WORD_END)]


def _split(rules: Rules, word: str) -> list[str]:
    if rules.tokenization is not Tokenization.RAW and (edges := _TOKEN_AND_PUNCTUATION.fullmatch(word)):
        return [*edges[1], *_INSIDE_RAW_WORD.split(edges[2]), *edges[3]]
    return _INSIDE_RAW_WORD.split(word)
