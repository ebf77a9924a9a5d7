"""A piece of text between white space, cut finer than into words so that a term's variants match it.

Its *parts* are the stretches between a word's hyphens, a possessive ending, and each sign of punctuation.
"""

import re
from typing import NamedTuple

import regex

from addcomp_spark.text.boundaries import is_break
from addcomp_spark.text.plurals import without_plural
from addcomp_spark.text.rules import Rules, Tokenization

WORD_END = "\n"
_PLAIN_PIECE = re.compile(r"([a-zA-Z0-9]+)([,.;:!?)]?)")
_AFTER_HYPHEN = r"(?<=\w[\-\u2010\u2011])(?=\w)"
_BEFORE_POSSESSIVE = r"(?<=[\w.])(?=['’][sS]\W*+$)"
_INSIDE_RAW_WORD = regex.compile(f"{_AFTER_HYPHEN}|{_BEFORE_POSSESSIVE}")
# A corpus of tokens has its punctuation apart, but the text to be segmented may not.
_TOKEN_AND_PUNCTUATION = regex.compile(r"(\p{P}*+)(.*[^\p{P}])(\p{P}*)")


class Piece(NamedTuple):
    """Each field has an item for each part."""

    keys: tuple[str, ...]  # What is matched: no hyphen and no plural ending.
    forms: tuple[str, ...]  # Joined, they give the words, each followed by WORD_END.
    spans: tuple[tuple[int, int], ...]


def read_piece(rules: Rules, piece: str, *, stops_are_parts: bool = True) -> Piece:
    """Without ``stops_are_parts``, the stop of an abbreviation belongs to its word."""
    plain = rules.tokenization is Tokenization.RAW and _PLAIN_PIECE.fullmatch(piece)
    if plain and (word := rules.word(plain[1])).isalnum():  # Only a short cut.
        key, form, end = without_plural(word, rules.language), word + WORD_END, plain.end(1)
        if not plain[2]:
            return Piece((key,), (form,), ((0, end),))
        if plain[2] != "." or stops_are_parts:
            return Piece((key, plain[2]), (form, ""), ((0, end), (end, end + 1)))
    parts: list[tuple[str, str, tuple[int, int]]] = []
    start = 0
    for index, written in enumerate(rules.cut(piece)):
        signs = written
        if index % 2:
            word = rules.word(written)
            has_stop = stops_are_parts and written.endswith(".") and not word.endswith(".")
            signs = "." if has_stop else ""
            for part, form in _word_parts(rules, written.removesuffix(signs), word):
                key = without_plural(form.rstrip(WORD_END).removesuffix("-") or "-", rules.language)
                parts.append((key, form, (start, start + len(part))))
                start += len(part)
        parts += [(sign, "", (at, at + 1)) for at, sign in enumerate(signs, start) if is_break(sign)]
        start += len(signs)
    return Piece(*zip(*parts, strict=True)) if parts else Piece((), (), ())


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
