"""Acronyms that a text defines in brackets: "long form (LF)", "LF (long form)" or "(long form, LF)".

As in the method of Schwartz and Hearst (2003), the acronym's characters must stand in the long form in their
order. Of the long forms that fit, the one is taken in which they are most often initials.
"""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.blocks import StoredBlock, TextBlock
from addcomp_spark.counting.stemmed import hashes_of
from addcomp_spark.glossary.function_words import FunctionWords, matches
from addcomp_spark.glossary.tallies import Tally

# They may be nested, so each opening bracket is tried.
_BRACKETS = re.compile(r"(?<=\w\w\w|..\s)(?=\(((?:[^()]|\([^()]{1,12}\)){2,120})\)|\[([^\[\]]{2,120})\])")
_QUOTES = " \"'“”‘’«»"
_WORD = re.compile(r"[^\W_]+")
# As in 2,4-dinitrophenyl and c-Jun, of which an acronym seldom shows the start.
_PREFIX = re.compile(r"(?<![^\s(\[])[^\s(\[]*(?:[\d'′]|\b\w)-$")
_DIGITS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
_MAX_ACRONYM_LENGTH, _MAX_LONG_FORM_LENGTH = 12, 150
# What each word adds to the fit of a long form, and the least fit that is accepted.
_GIVES_INITIAL, _GIVES_INNER_LETTERS, _GIVES_NOTHING, _FUNCTION_WORD = 1, -0.3, -1.1, -0.1
_MIN_FIT = -0.5


@dataclass(frozen=True)
class AcronymTally(Tally):
    function_words: FunctionWords

    keys = ("acronym", "long_form")
    max_rows = 20_000

    def rows(self, stored: StoredBlock) -> pa.Table:
        block, function_words = stored.read_text(), set(self.function_words.words)
        texts = (block.sentence(number).text for number in _sentences_that_may_define(block))
        pairs = [pair for text in texts for pair in definitions(text, function_words)]
        acronyms, long_forms = (pa.array([pair[side] for pair in pairs], pa.string()) for side in (0, 1))
        hashes, counts = hashes_of(acronyms), np.ones(len(pairs), np.int64)
        return pa.table({"hash": hashes, "acronym": acronyms, "long_form": long_forms, "count": counts})


def definitions(sentence: str, function_words: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each acronym with its long form."""
    for brackets in _BRACKETS.finditer(sentence):
        inside, *rest = (part.strip(_QUOTES) for part in re.split(r"[;:,]\s", brackets[1] or brackets[2]))
        before = sentence[max(0, brackets.start() - _MAX_LONG_FORM_LENGTH) : brackets.start()]
        before = re.split(r"[;:]\s", before)[-1].rstrip(_QUOTES)
        if long_form := _long_form(inside, before, function_words):
            yield inside, long_form
            continue
        for acronym in before.rpartition(" ")[2], *rest[:1]:
            if sum(map(str.isupper, acronym)) > 1 and _long_form(acronym, inside, function_words) == inside:
                yield acronym, inside


def _may_be_acronym(text: str) -> bool:
    is_short = 2 <= len(text) <= _MAX_ACRONYM_LENGTH and text.count(" ") <= 1
    is_word = len(text) > 4 and text.islower() and text.replace(" ", "").isalpha()
    has_letter = any(map(str.isalpha, text))
    return is_short and has_letter and text[0].isalnum() and not (is_word or re.search("[=<>%]", text))


def _long_form(acronym: str, text: str, function_words: Collection[str]) -> str | None:
    """The end of the text that spells the acronym best, if any does."""
    if not _may_be_acronym(acronym):
        return None
    letters = "".join(_WORD.findall(acronym.lower()))
    found = list(_WORD.finditer(text))[-(2 * len(letters) + 2) :]
    words = [word[0].lower() for word in found]
    if letters[0].isdigit():
        words = [_DIGITS.get(word, word) for word in words]
    start = _best_start(letters, words, function_words)
    if start is None and sorted(letters) == sorted(word[0] for word in words[-len(letters) :]):
        start = len(words) - len(letters)  # The initials in another order, as in myotonic dystrophy (DM).
    if start is None:
        return None
    prefix = _PREFIX.search(text, 0, found[start].start())
    long_form = text[(prefix or found[start]).start() :]
    is_balanced = all(long_form.count(pair[0]) == long_form.count(pair[1]) for pair in ("()", "[]"))
    is_longer = len(long_form) > len(acronym) + 1 and acronym not in long_form.split()
    return long_form if is_balanced and is_longer and long_form[-1] not in ",-" else None


def _best_start(letters: str, words: list[str], function_words: Collection[str]) -> int | None:
    @cache
    def fit(word: int, letter: int) -> float:
        """The best for the letters from this one on, with the words from this one on."""
        if word == len(words):
            return 0 if letter == len(letters) else -math.inf
        unused = _FUNCTION_WORD if words[word] in function_words else _GIVES_NOTHING
        return max(unused + fit(word + 1, letter), fit_using(word, letter))

    def fit_using(word: int, letter: int) -> float:
        best, position = -math.inf, 0
        for last in range(letter, len(letters)):
            if not (position := words[word].find(letters[last], position) + 1):
                break
            best = max(best, fit(word + 1, last + 1))
        has_initial = words[word][0] == letters[letter : letter + 1]
        return best + (_GIVES_INITIAL if has_initial else _GIVES_INNER_LETTERS)

    fits = [(fit_using(index, 0), index) for index, word in enumerate(words) if word[0] == letters[0]]
    best, start = max(fits, default=(-math.inf, 0))
    return start if best >= _MIN_FIT else None


def _sentences_that_may_define(block: TextBlock) -> list[int]:
    """Those with a bracket beside a word that is short, or has a capital or a digit after its start."""
    spelt, is_last = block.spelling_ids, np.zeros(len(block.tokens), bool)
    is_last[block.sentence_starts[1:] - 1] = True
    brackets = matches(block.gaps, r"[()\[]")[block.gap_ids] | matches(block.spellings, r"[()\[]")[spelt]
    has_capitals = matches(block.spellings, r"\pL.*[\p{Lu}\d]|\d\pL")[spelt]
    is_short = matches(block.spellings, r"^\pL{2,5}$")[spelt] & (np.roll(brackets, -1) | is_last)
    is_near = is_short | has_capitals | np.roll(has_capitals, 1) | np.roll(has_capitals, -1)
    positions = np.flatnonzero(brackets & is_near)
    return np.unique(np.searchsorted(block.sentence_starts, positions, "right") - 1).tolist()
