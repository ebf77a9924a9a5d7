"""The n-grams of a block that may be terms, and what speaks for each where it stands."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import TextBlock
from addcomp_spark.counting.hashing import ABSENT, hash_table, slot_of
from addcomp_spark.glossary import scoring
from addcomp_spark.glossary.function_words import clause_starts
from addcomp_spark.glossary.words import WordTable
from addcomp_spark.glossary.written import matches
from addcomp_spark.jit import kernel

_MAX_LENGTH = 5
_MAX_FUNCTION_WORDS = 2
# The low bits of a hash rule out most n-grams sooner than a look-up among the listed phrases does.
_LOW_BITS = np.uint64((1 << 20) - 1)


class Listed(NamedTuple):
    """The phrases that are entries whatever their form: kept terms, and the long forms of acronyms."""

    hashes: np.ndarray
    punctuated: np.ndarray  # the hashes of those that may cross breaks
    max_length: int


class _Tokens(NamedTuple):
    """Each array has an item for each token."""

    hashes: np.ndarray
    shifts: np.ndarray
    is_known: np.ndarray
    is_content: np.ndarray
    is_typical: np.ndarray
    is_capitalised: np.ndarray
    starts_clause: np.ndarray  # with one more item, for the end of the block
    sentences: np.ndarray


class BlockCandidates:
    """Each use of a candidate has an item in ``starts``, ``stops``, ``hashes`` and ``sentences``."""

    def __init__(self, block: TextBlock, table: WordTable, listed: Listed) -> None:
        self._block, self._table = block, table
        self._ids = pc.index_in(pc.utf8_lower(block.words), table.words).fill_null(-1).to_numpy()
        self._tokens = _Tokens(
            hashes=self._of_tokens(table.hashes),
            shifts=self._of_tokens(table.shifts),
            is_known=(self._ids >= 0)[block.tokens],
            is_content=self._of_tokens(table.is_content),
            is_typical=self._of_tokens(table.is_content & (table.keyness > 0)),
            is_capitalised=matches(block.spellings, r"^\p{Lu}.*\p{Ll}").take(block.spelling_ids),
            starts_clause=clause_starts(block),
            sentences=np.repeat(np.arange(len(block.sentence_lengths)), block.sentence_lengths),
        )
        may_be_listed = np.zeros(_LOW_BITS + 1, bool)
        may_be_listed[listed.hashes & _LOW_BITS] = True
        every, punctuated = (hash_table(own.view(np.int64)) for own in (listed.hashes, listed.punctuated))
        max_length = max(_MAX_LENGTH, listed.max_length)
        found = _find_candidates(self._tokens, may_be_listed, every, punctuated, max_length)
        self.starts, self.stops, self.hashes = found
        self.sentences = self._tokens.sentences[self.starts]

    def is_whole(self) -> np.ndarray:
        """Whether no content word stands next to it."""
        return self._is_between(~self._tokens.is_content)

    def evidence(self) -> np.ndarray:
        """The log odds that it is a term. What its words tell is averaged over its content words."""
        table, tokens, first, last = self._table, self._tokens, self.starts, self.stops - 1
        is_link = self._of_tokens(table.is_link)
        is_conjunction = self._of_tokens(table.is_conjunction)
        is_prose = np.bincount(tokens.sentences, self._of_tokens(table.is_function)) > 0
        is_prose |= self._block.sentence_lengths <= 3
        content_words = self._sums(tokens.is_content)
        keyness = np.where(tokens.is_content, self._of_tokens(table.keyness), table.keyness.max(initial=0))
        is_name = tokens.is_capitalised[first] & tokens.is_capitalised[last]
        features = {
            "least_keyness": self._minima(keyness),
            "last_ends_clause": self._of_tokens(table.ends_clause)[last],
            "name": is_name & self._is_between(~tokens.is_capitalised),
            "content_words": content_words,
            "function_words": self.stops - self.starts - content_words,
            "linked": self._sums(is_link) > 0,
            "whole": self.is_whole(),
            "alone": tokens.starts_clause[first] & tokens.starts_clause[self.stops],
            "in_list": ~self._is_between(~is_conjunction),
            "after_link": self._follows(is_link),
            "before_link": self._precedes(is_link),
            "outside_prose": ~is_prose[self.sentences],
        }
        of_words = self._sums(self._of_tokens(table.evidence_in_phrase * table.is_content))
        as_phrase = scoring.BASE_OF_PHRASE + scoring.evidence(features, scoring.OF_PHRASE)
        as_phrase += of_words / content_words.clip(1)
        as_word = scoring.evidence(features, scoring.OF_WORD) + self._of_tokens(table.evidence_alone)[first]
        return np.where(first == last, as_word, as_phrase)

    def _of_tokens(self, of_words: np.ndarray) -> np.ndarray:
        """A word that the table lacks gets 0."""
        return np.append(of_words, np.zeros(1, of_words.dtype))[self._ids].take(self._block.tokens)

    def _sums(self, of_tokens: np.ndarray) -> np.ndarray:
        before = np.append(0, np.cumsum(of_tokens, dtype=np.float64))
        return (before[self.stops] - before[self.starts]).astype(np.float32)

    def _minima(self, of_tokens: np.ndarray) -> np.ndarray:
        bounds = np.column_stack([self.starts, self.stops]).ravel()
        return np.minimum.reduceat(np.append(of_tokens, of_tokens[:1]), bounds)[::2]

    def _follows(self, marked: np.ndarray) -> np.ndarray:
        """Whether a marked token of its clause stands just before it."""
        return (np.append(False, marked) & ~self._tokens.starts_clause)[self.starts]

    def _precedes(self, marked: np.ndarray) -> np.ndarray:
        return (np.append(marked, False) & ~self._tokens.starts_clause)[self.stops]

    def _is_between(self, marked: np.ndarray) -> np.ndarray:
        """Whether it has a marked token, or the end of its clause, on each side."""
        return ~(self._follows(~marked) | self._precedes(~marked))


@kernel
def _find_candidates(
    tokens: _Tokens, may_be_listed: np.ndarray, listed: np.ndarray, punctuated: np.ndarray, max_length: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A candidate is part of a clause, and starts and ends with a content word."""
    word_hashes, shifts, is_known, is_content, is_typical, is_capitalised, starts_clause, sentences = tokens
    starts, stops, hashes = [], [], []
    for start in range(len(is_known)):
        hash_, function_words = np.uint64(0), 0
        is_in_clause, stands_out = True, is_capitalised[start]
        for last in range(start, min(start + max_length, len(is_known))):
            if not is_known[last] or sentences[last] != sentences[start]:
                break
            hash_ = hash_ * shifts[last] + word_hashes[last]
            function_words += not is_content[last]
            is_in_clause &= last == start or not starts_clause[last]
            stands_out |= is_typical[last]
            is_short = last - start < _MAX_LENGTH and function_words <= _MAX_FUNCTION_WORDS
            is_candidate = is_in_clause & is_short & stands_out & is_content[start] & is_content[last]
            if not is_candidate and may_be_listed[hash_ & _LOW_BITS]:
                table = listed if is_in_clause else punctuated
                is_candidate = table[slot_of(table, np.int64(hash_))] != ABSENT  # type: ignore[arg-type]
            if is_candidate:
                starts.append(start)
                stops.append(last + 1)
                hashes.append(hash_)
    return np.array(starts), np.array(stops), np.array(hashes)
