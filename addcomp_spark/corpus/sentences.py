"""From raw text to paragraphs, and from paragraphs to sentences."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex
import sentencex

from addcomp_spark.corpus.markup import may_have_markup, without_markup
from addcomp_spark.corpus.rules import language_code

# The splitter's time grows with the square of its input, and one stray bracket can hide every later stop.
_WINDOW = 10_000
_WIDEST_WRAP = 132
_BLANK_LINES = re.compile(r"\n\s*\n")
# sentencex 1.0 fails on "U.S", a wide space and a stop, and on the half surrogates that JSON can spell.
_WIDE_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ud800-\udfff]")
_AFTER_STOP = re.compile(r"(?<=[.!?] )")
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}:…][\p{Pe}\p{Pf}\p{Pi}\"'_*]*$")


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


def unwrapped(text: str) -> list[str]:
    """The paragraphs of hard-wrapped text, each as one line."""
    return [" ".join(paragraph.split()) for paragraph in _BLANK_LINES.split(text)]


def is_wrapped(text: str) -> bool:
    """Whether lines end because they are full, in mid-sentence, while paragraphs end with a stop."""
    blocks = [[line.rstrip() for line in block.strip().split("\n")] for block in _BLANK_LINES.split(text)]
    blocks = [lines for lines in blocks if len(lines) > 1]
    breaks = [pair for lines in blocks for pair in pairwise(lines)]
    if not breaks:
        return False
    width = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    if width > _WIDEST_WRAP:
        return False
    runs_on = [
        following.lstrip()[:1]
        for line, following in breaks
        if len(line) + len(following.lstrip().partition(" ")[0]) >= 0.7 * width and not ends_sentence(line)
    ]
    # The last paragraph may be cut off where the sample ends, and is then judged by its stops within.
    closed = sum(ends_sentence(lines[-1]) for lines in blocks) + (" ".join(blocks[-1]).count(". ") > 10)
    in_lower_case = sum(not initial.isupper() for initial in runs_on)
    return 2 * len(runs_on) >= len(breaks) and 3 * in_lower_case >= len(runs_on) and 3 * closed >= len(blocks)


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-8:]))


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
