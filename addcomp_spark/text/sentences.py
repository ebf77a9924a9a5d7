"""From paragraphs of raw text to sentences."""

import re
from collections.abc import Iterable
from itertools import accumulate

import regex
import sentencex

from addcomp_spark.text import boundaries
from addcomp_spark.text.markup import without_markup
from addcomp_spark.text.rules import VERSION, language_code

# The splitter's time grows with the square of its input, and one stray bracket can hide every later stop.
_WINDOW = 10_000
# sentencex 1.0 fails on "U.S", a wide space and a stop, and on the half surrogates that JSON can spell.
_WIDE_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ud800-\udfff]")
_AFTER_STOP = re.compile(r"(?<=[.!?] )")
_QUOTES_BUT_APOSTROPHES = '"“”„‘‚«»‹›'
_QUOTES = f"{_QUOTES_BUT_APOSTROPHES}'’"
_SINGLE_QUOTE = re.compile(r"'(?:(?<!\w')|(?!\w))")
_OPENING_QUOTE = regex.compile(rf"(?:(?<=\s)(?:[{_QUOTES}]+|« )|(?<=[。！？])“)$")
_LAST_WORD = regex.compile(r"(?r)(?<![\p{L}\p{N}])\p{Lu}\p{Ll}{0,3}")
_NEAR = 100  # Characters on each side of a stop that are searched for a word across it.


def split_sentences(paragraphs: Iterable[str], language: str) -> list[str]:
    """Without markup. No sentence crosses a line end, or from one paragraph to the next."""
    language = language_code(language)
    sentences: list[str] = []
    for paragraph in filter(None, without_markup("\n".join(paragraphs), VERSION).split("\n")):
        if paragraph.isascii():
            if paragraph.find(".", 0, -1) < 0 and "?" not in paragraph and "!" not in paragraph:
                sentences.append(paragraph)  # With no stop inside, it needs no splitter.
                continue
        elif not paragraph.isprintable():
            paragraph = _WIDE_SPACE.sub(" ", paragraph)
        start = 0
        for end in _inner_ends(_without_quotes(paragraph), language):
            is_plain = paragraph[end - 2 : end] == ". " and paragraph[end - 5 : end - 2].islower()
            end = end if is_plain else _corrected(paragraph, start, end, language)
            if end > start:
                sentences.append(paragraph[start:end])
                start = end
        sentences.append(paragraph[start:])
    return sentences


def _without_quotes(text: str) -> str:
    """The splitter would keep all between two marks together, even if one is an inch mark or a stray."""
    for mark in '"' if text.isascii() else _QUOTES_BUT_APOSTROPHES:
        text = text.replace(mark, " ")
    return _SINGLE_QUOTE.sub(" ", text) if "'" in text else text


def _corrected(text: str, start: int, end: int, language: str) -> int:
    """Where a sentence really ends, or its ``start`` if it runs on."""
    is_at_quote = text[end - 1] in _QUOTES or text[end - 2] == "«"
    if is_at_quote and (opening := _OPENING_QUOTE.search(text, max(start, end - 4), end)):
        end = opening.start()
    if text[end - 1] != " ":
        return start if _is_inside_word(text, end, language) else end
    if text[end - 2] in _QUOTES:  # "Go!" he said.
        return start if text[end].islower() else end
    # Only in English does the splitter tell M. Dupont from "plan B. The".
    if text[end - 2] == "." and (language != "en" or not text[end - 3].isascii()):
        last = _LAST_WORD.match(text, start, end - 2)
        if last and boundaries.is_abbreviation(last[0], language):
            return start
    return end


def _is_inside_word(text: str, position: int, language: str) -> bool:
    """As in ASP.NET."""
    if text[position - 1] in "。！？" or not (text[position].isalnum() or text[position] == "-"):
        return False
    first = max(0, position - _NEAR)
    first += text[first:position].rfind(" ") + 1
    pattern = boundaries.word_pattern(language, has_credentials=True)
    for word in pattern.finditer(text, first, position + _NEAR):
        if word.end() > position:
            return word.start() < position
    return False


def _inner_ends(paragraph: str, language: str) -> Iterable[int]:
    """Where each sentence but the last ends."""
    if len(paragraph) <= _WINDOW:
        return accumulate(map(len, _split(paragraph, language)[:-1]))
    ends, position = [], 0
    while True:
        found = [position + end for end in _inner_ends(paragraph[position : position + _WINDOW], language)]
        ends += found
        if position + _WINDOW >= len(paragraph):
            return ends
        # The next window begins with the unfinished sentence, or else sees a stop at its edge in context.
        position = found[-1] if found else position + _WINDOW - 2 * _NEAR


def _split(text: str, language: str) -> list[str]:
    """A fault of the splitter's on one paragraph must not end hours of reading."""
    try:
        return sentencex.segment(language, text)
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's, which no module exports.
            raise
        return [sentence for sentence in _AFTER_STOP.split(text) if sentence]
