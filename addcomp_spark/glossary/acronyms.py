"""Acronyms that a text defines in brackets: "long form (LF)", "LF (long form)" or "(long form, LF)".

As in the method of Schwartz and Hearst (2003), the acronym's characters must stand in the long form in their
order. Of the long forms that fit, the one is taken in which they are most often initials.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from functools import cache

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.blocks import StoredBlock, TextBlock
from addcomp_spark.counting.stemmed import hashes_of
from addcomp_spark.glossary.tallies import Tally, grouped
from addcomp_spark.glossary.written import matches, sentences_as_written

# They may be nested, so each opening bracket is tried.
_BRACKETS = re.compile(
    r"""[(\[] (?<=\w\w\w.|..\s.)
    (?= (?<=\() ((?:[^()]|\([^()]{1,12}\)){2,120}) \) | (?<=\[) ([^\[\]]{2,120}) \] )""",
    re.VERBOSE,
)
_SEPARATOR, _STRONG_SEPARATOR = re.compile(r"[;:,]\s"), re.compile(r"[;:]\s")
_QUOTES = " \"'“”‘’«»"
_WORD = re.compile(r"[^\W_]+")
# As in 2,4-dinitrophenyl and c-Jun, of which an acronym seldom shows the start.
_PREFIX = re.compile(r"(?<![^\s(\[])[^\s(\[]*(?:[\d'′]|\b\w)-$")
_DIGITS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
_MAX_ACRONYM_LENGTH, _MAX_LONG_FORM_LENGTH = 12, 150
# What each word adds to the fit of a long form, and the least fit that is accepted.
_GIVES_INITIAL, _GIVES_INNER_LETTERS, _GIVES_NOTHING, _FUNCTION_WORD = 1, -0.3, -1.1, -0.1
_MIN_FIT = -0.5
# The longer a text, the likelier it holds the letters by chance. So each later word raises the least fit,
# and by more if the acronym may be an ordinary word, as in Greece (Greek), or has only two letters.
_FIT_PER_WORD, _FIT_PER_WORD_IF_DOUBTFUL = 0.2, 0.8
# So OAS is the Organization of American States, and not "of American States".
_STARTS_WITH_FUNCTION_WORD = -0.2
# In any language, the words that an acronym skips are mostly as short as "of", "and" and "des".
_MAX_FUNCTION_WORD_LENGTH = 3


class AcronymTally(Tally):
    max_rows = 100_000

    def rows(self, stored: StoredBlock) -> pa.Table:
        block = stored.read_text()
        # Short, or with a capital or a digit after its start.
        return block_definitions(block, matches(block.spellings, r"^\pL{2,5}$|\pL.*[\p{Lu}\d]|\d\pL"))

    def totals(self, rows: pa.Table) -> pa.Table:
        return grouped(rows, ["hash", "acronym", "long_form"])


def block_definitions(block: TextBlock, may_be_acronym: np.ndarray) -> pa.Table:
    """A row for each definition in the sentences where one of the marked spellings is next to a bracket."""
    sentences = sentences_as_written(block, _sentences_that_may_define(block, may_be_acronym))
    pairs = [pair for sentence in sentences.to_pylist() for pair in definitions(sentence)]
    acronyms, long_forms = (pa.array([pair[side] for pair in pairs], pa.string()) for side in (0, 1))
    hashes, counts = hashes_of(acronyms), np.ones(len(pairs), np.int64)
    return pa.table({"hash": hashes, "acronym": acronyms, "long_form": long_forms, "count": counts})


def definitions(sentence: str) -> Iterator[tuple[str, str]]:
    """Each acronym with its long form."""
    for brackets in _BRACKETS.finditer(sentence):
        inside, *rest = (part.strip(_QUOTES) for part in _SEPARATOR.split(brackets[1] or brackets[2]))
        before = sentence[max(0, brackets.start() - _MAX_LONG_FORM_LENGTH) : brackets.start()]
        before = _STRONG_SEPARATOR.split(before)[-1].rstrip(_QUOTES)
        if long_form := _long_form(inside, before):
            yield inside, long_form
            continue
        for acronym in before.rpartition(" ")[2], *rest[:1]:
            if sum(map(str.isupper, acronym)) > 1 and _long_form(acronym, inside) == inside:
                yield acronym, inside


def looks_like_word(acronym: str) -> bool:
    return acronym.replace(".", "").isalpha() and acronym[1:].islower()


def _may_be_acronym(text: str) -> bool:
    is_short = 2 <= len(text) <= _MAX_ACRONYM_LENGTH and text.count(" ") <= 1
    is_word = len(text) > 4 and text.islower() and text.replace(" ", "").isalpha()
    is_word |= " " in text and all(map(looks_like_word, text.split()))
    has_letter = any(map(str.isalpha, text))
    return is_short and has_letter and text[0].isalnum() and not (is_word or re.search('[=<>%"]', text))


def _long_form(acronym: str, text: str) -> str | None:
    """The end of the text that spells the acronym best, if any does."""
    if not _may_be_acronym(acronym):
        return None
    letters = "".join(_WORD.findall(acronym.lower()))
    found = _WORD.findall(text)[-(2 * len(letters) + 2) :]
    words = list(map(str.lower, found))
    if letters[0].isdigit():
        words = [_DIGITS.get(word, word) for word in words]
    initials = "".join([word[0] for word in words[-len(letters) :]])
    per_word = _FIT_PER_WORD_IF_DOUBTFUL if looks_like_word(acronym) or len(letters) <= 2 else _FIT_PER_WORD
    is_plain = initials == letters and not _is_function_word(words[-len(letters)])
    start = None if is_plain else _best_start(letters, words, per_word)
    if start is None and sorted(letters) == sorted(initials):
        start = len(words) - len(letters)  # The order may differ, as in myotonic dystrophy (DM).
    if start is None:
        return None
    position = len(text)
    for word in reversed(found[start:]):
        position = text.rindex(word, 0, position)
    prefix = _PREFIX.search(text, text.rfind(" ", 0, position) + 1, position)
    long_form = text[prefix.start() if prefix else position :]
    is_balanced = all(long_form.count(pair[0]) == long_form.count(pair[1]) for pair in ("()", "[]"))
    is_balanced &= long_form.count('"') % 2 == 0
    is_longer = len(long_form) > len(acronym) + 1 and acronym not in long_form.split()
    return long_form if is_balanced and is_longer and long_form[-1] not in ",-" else None


def _best_start(letters: str, words: list[str], per_word: float) -> int | None:
    firsts = [index for index, word in enumerate(words) if word[0] == letters[0]]
    if not firsts or not _stand_in_order(letters, "".join(words[firsts[0] :])):
        return None

    @cache
    def fit(word: int, letter: int) -> float:
        """The best for the letters from this one on, with the words from this one on."""
        if word == len(words):
            return 0 if letter == len(letters) else -math.inf
        unused = _FUNCTION_WORD if _is_function_word(words[word]) else _GIVES_NOTHING
        return max(unused + fit(word + 1, letter), fit_using(word, letter))

    def fit_using(word: int, letter: int) -> float:
        best, position = -math.inf, 0
        for last in range(letter, len(letters)):
            if not (position := words[word].find(letters[last], position) + 1):
                break
            best = max(best, fit(word + 1, last + 1))
        has_initial = words[word][0] == letters[letter : letter + 1]
        return best + (_GIVES_INITIAL if has_initial else _GIVES_INNER_LETTERS)

    best, start = max(
        (fit_using(first, 0) + _STARTS_WITH_FUNCTION_WORD * _is_function_word(words[first]), first)
        for first in firsts
    )
    return start if best >= _MIN_FIT + per_word * (len(words) - start - 1) else None


def _is_function_word(word: str) -> bool:
    return len(word) <= _MAX_FUNCTION_WORD_LENGTH


def _stand_in_order(letters: str, text: str) -> bool:
    rest = iter(text)
    return all(letter in rest for letter in letters)


def _sentences_that_may_define(block: TextBlock, may_be_acronym: np.ndarray) -> np.ndarray:
    is_marked = may_be_acronym[block.spelling_ids]
    has_bracket = matches(block.gaps, r"[()\[]")
    follows_bracket = has_bracket[block.gap_ids] | matches(block.spellings, r"[()\[]")[block.spelling_ids]
    precedes_bracket = np.append(follows_bracket[1:], False)
    precedes_bracket[block.sentence_starts[1:] - 1] = has_bracket[block.ending_ids]
    positions = np.flatnonzero(is_marked & (follows_bracket | precedes_bracket))
    return np.unique(np.searchsorted(block.sentence_starts, positions, "right") - 1)
