"""From raw text to paragraphs, and from paragraphs to sentences."""

import re
from collections.abc import Iterable, Iterator

import sentencex

from addcomp_spark.corpus.markup import may_have_markup, without_markup
from addcomp_spark.corpus.rules import language_code

# The splitter's time grows with the square of its input, and one stray bracket can hide every later stop.
_WINDOW = 10_000
# sentencex 1.0 fails on "U.S", a wide space and a stop, and on the half surrogates that JSON can spell.
_WIDE_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ud800-\udfff]")
_AFTER_STOP = re.compile(r"(?<=[.!?] )")


def split_sentences(paragraphs: Iterable[str], language: str) -> list[str]:
    """No sentence crosses from one paragraph to the next."""
    language = language_code(language)
    sentences: list[str] = []
    for paragraph in _without_markup(paragraphs):
        if not paragraph.isascii():
            paragraph = _WIDE_SPACE.sub(" ", paragraph)
        if len(paragraph) > _WINDOW:
            sentences += _split_long(paragraph, language)
        elif paragraph:
            sentences += _split(paragraph, language)
    return sentences


def _without_markup(paragraphs: Iterable[str]) -> Iterator[str]:
    for paragraph in paragraphs:
        if may_have_markup(paragraph):
            yield from without_markup(paragraph).split("\n")
        else:
            yield paragraph


def _split(text: str, language: str) -> list[str]:
    """A fault of the splitter's on one paragraph must not end hours of reading."""
    try:
        return sentencex.segment(language, text)
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's, which no module exports.
            raise
        return _AFTER_STOP.split(text)


def _split_long(paragraph: str, language: str) -> Iterator[str]:
    """Window by window. Each starts with the sentence that the last one left unfinished."""
    start = position = 0
    while position + _WINDOW < len(paragraph):
        window = paragraph[position : position + _WINDOW]
        *finished, _ = _split(window, language) or [""]
        offset = 0
        for sentence in finished:
            offset = window.index(sentence, offset) + len(sentence)
            yield paragraph[start : position + offset]
            start = position + offset
        # A window without a stop is overlapped, so that the next sees a stop at its edge in context.
        position += offset or _WINDOW - 200
    first, *rest = _split(paragraph[position:], language) or [""]
    yield paragraph[start:position] + first
    yield from rest
