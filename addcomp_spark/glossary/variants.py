"""What the inflected, hyphenated and differently spelt forms of one concept share: their *key*."""

import unicodedata
from collections.abc import Iterable

import numpy as np
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from addcomp_spark.text.plurals import without_plural
from addcomp_spark.text.spelling import lemma
from addcomp_spark.text.stems import americanized

# A lemma that starts otherwise, as `grind` for `ground`, is too often another word's.
_SHARED_START = 3
_HASH_BASE, _HASH_RANGE = 0x9E3779B97F4A7C15, 1 << 64


def word_key(word: str, language: str) -> str:
    return "".join([_part_key(part, language) for part in word.lower().removesuffix("'s").split("-")])


def is_inflected(word: str, language: str) -> bool:
    """Whether it is more than a plural away from its lemma, as the forms of a verb are."""
    return without_plural(word, language) != without_plural(_lemma(word, language), language)


def key_hash(keys: Iterable[str]) -> int:
    """Of the keys written together, so that "wind turbine", "wind-turbine" and "windturbine" are alike."""
    state = 0
    for character in "".join(keys):
        state = (state * _HASH_BASE + ord(character)) % _HASH_RANGE
    return state


def hashes_and_shifts(keys: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """When a word is added to a phrase, the phrase's hash is multiplied by its shift and gains its hash."""
    shifts = [pow(_HASH_BASE, len(key), _HASH_RANGE) for key in keys]
    return np.array(list(map(key_hash, keys)), np.uint64), np.array(shifts, np.uint64)


def _part_key(part: str, language: str) -> str:
    if language == "en":  # Its other inflections are of verbs, and a bearing is no bear.
        part = americanized(part)
    elif len(part) > _SHARED_START and (found := _lemma(part, language)).startswith(part[:_SHARED_START]):
        part = found
    part = without_plural(part, language)
    if language in ("en", "fr", "nl") and not part.isascii():  # Capitals and loan words often lose accents.
        return "".join(
            [each for each in unicodedata.normalize("NFD", part) if not unicodedata.combining(each)]
        )
    return part


def _lemma(word: str, language: str) -> str:
    return lemma(word, language) if word and language in SUPPORTED_LANGUAGES else word
