"""A made-up language with an endless vocabulary, topics and collocations.

A Pitman-Yor draw depends on all earlier ones, so tasks could not share a corpus between them. Here a word is
its rank, and all that is known about it follows from a hash of that rank. Any task can thus write any part.
"""

import numpy as np

from addcomp_spark.jit import kernel

# Frequency falls as rank^−(1 + slope): gently up to the bend and steeply past it, as in large corpora.
_BEND, _HEAD_SLOPE, _TAIL_SLOPE = 100_000.0, 0.095, 0.8
_HEAD_MASS = (1 - _BEND**-_HEAD_SLOPE) / _HEAD_SLOPE
_TAIL_MASS = _BEND**-_HEAD_SLOPE / _TAIL_SLOPE
_LAST_RANK = 2.0**44

# Past the function words, a word's topic is its rank modulo the number of topics.
TOPICS = 64
FUNCTION_WORDS = 2 * TOPICS
_ON_TOPIC = 0.5
# How often a word is followed by one of its partners. One content word in 32 is half of a set phrase.
_LOOSE_PARTNER_CHANCE, _TIGHT_PARTNER_CHANCE, _TIGHT_ONE_IN = 0.4, 0.8, 32
# The first word has this many partners, and later ones fewer in proportion.
_MAX_PARTNERS, _MIN_PARTNERS = 40_000, 4
# Partners are never the few words that make up this share of text: those follow everything anyway.
_SKIPPED_SHARE = 0.3

_MEAN_SENTENCE_TOKENS, _MEAN_DOCUMENT_SENTENCES = 20, 25
_SYLLABLES = np.frombuffer(b"kamitonusaleridopugevabohizefojy", np.uint8).reshape(-1, 2)
_MAX_BYTES_PER_TOKEN = 28
_SPACE, _NEWLINE = ord(" "), ord("\n")


def write_text(tokens: int, rng: np.random.Generator) -> bytes:
    """Whole documents of format `tokens`, with exactly this many tokens."""
    return _write(tokens, rng).tobytes()


@kernel
def _write(tokens: int, rng: np.random.Generator) -> np.ndarray:
    text, end = np.empty(tokens * _MAX_BYTES_PER_TOKEN, np.uint8), 0
    while tokens:
        topic = int(rng.random() * TOPICS)
        for _ in range(rng.geometric(1 / _MEAN_DOCUMENT_SENTENCES)):
            length, word = min(tokens, 1 + int(rng.gamma(3, (_MEAN_SENTENCE_TOKENS - 0.5) / 3))), -1
            for _ in range(length):
                word = _next_word(word, topic, rng.random(), rng.random())
                end = _spell(word, text, end)
            text[end - 1] = _NEWLINE
            tokens -= length
        text[end] = _NEWLINE
        end += 1
    return text[: end - 1]


@kernel
def _next_word(last: int, topic: int, choice: float, uniform: float) -> int:
    is_tight = last >= FUNCTION_WORDS and _hash(last, -1) * _TIGHT_ONE_IN < 1
    partner_chance = _TIGHT_PARTNER_CHANCE if is_tight else _LOOSE_PARTNER_CHANCE if last >= 0 else 0.0
    if choice >= partner_chance:
        is_on_topic = choice - partner_chance < (1 - partner_chance) * _ON_TOPIC
        return _of_topic(_rank(uniform), topic) if is_on_topic else _rank(uniform)
    if is_tight:  # Its one partner is of its topic, and about as rare.
        return last + TOPICS * (1 + int(_hash(last, 0) * last / TOPICS))
    number = int(uniform * uniform * (_MIN_PARTNERS + _MAX_PARTNERS / (1 + last)))
    partner = _rank(_SKIPPED_SHARE + (1 - _SKIPPED_SHARE) * _hash(last, number))
    return _of_topic(partner, last % TOPICS) if last >= FUNCTION_WORDS else partner


@kernel
def _rank(uniform: float) -> int:
    """The inverse of the distribution function."""
    mass = uniform * (_HEAD_MASS + _TAIL_MASS)
    if mass < _HEAD_MASS:
        return int((1 - _HEAD_SLOPE * mass) ** (-1 / _HEAD_SLOPE)) - 1
    beyond = (1 - uniform) * (_HEAD_MASS + _TAIL_MASS) / _TAIL_MASS
    return int(min(_BEND * beyond ** (-1 / _TAIL_SLOPE), _LAST_RANK)) - 1


@kernel
def _of_topic(word: int, topic: int) -> int:
    """The topic's word of about the same rank, so that topics leave the frequencies as they are."""
    return word if word < FUNCTION_WORDS else word - word % TOPICS + topic


@kernel
def _hash(word: int, number: int) -> float:
    """Uniform from 0 up to 1, by the mixing steps of SplitMix64."""
    bits = np.uint64(word + 1) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(number + 1)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return float(bits >> np.uint64(11)) / 2.0**53


@kernel
def _spell(word: int, text: np.ndarray, end: int) -> int:
    """The rank's digits as syllables, and a space. Frequent words come out short."""
    while word >= 0:
        syllable = word % len(_SYLLABLES)
        text[end], text[end + 1] = _SYLLABLES[syllable, 0], _SYLLABLES[syllable, 1]
        word, end = word // len(_SYLLABLES) - 1, end + 2
    text[end] = _SPACE
    return end + 1
