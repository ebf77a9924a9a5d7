"""The runs of words in a block that may be terms, and what speaks for each where it stands."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import TextBlock
from addcomp_spark.glossary.function_words import FunctionWords, are_among, clause_starts, matches
from addcomp_spark.glossary.words import WordTable

MAX_WORDS = 5
_MAX_FUNCTION_WORDS = 2


class Listed(NamedTuple):
    """The phrases that are entries whatever their form: kept terms, and the long forms of acronyms."""

    hashes: np.ndarray
    punctuated: np.ndarray  # the hashes of those that may cross breaks
    max_words: int


class Runs(NamedTuple):
    """Runs of one length."""

    length: int
    starts: np.ndarray
    hashes: np.ndarray


class BlockCandidates:
    """Its arrays have an item for each token."""

    def __init__(self, block: TextBlock, table: WordTable, function_words: FunctionWords) -> None:
        self.sentences = np.repeat(np.arange(len(block.sentence_lengths)), block.sentence_lengths)
        self._table = table
        self._ids = (
            pc.index_in(pc.utf8_lower(block.words), table.words).fill_null(-1).to_numpy()[block.tokens]
        )
        self._starts_clause = clause_starts(block)
        self._is_function = are_among(block, function_words.words)
        self._is_link = are_among(block, function_words.links)
        self._is_conjunction = are_among(block, function_words.conjunctions)
        self._is_content = matches(block.words, r"\pL")[block.tokens] & ~self._is_function & (self._ids >= 0)
        self._is_capitalised = matches(block.spellings, r"^\p{Lu}.*\p{Ll}")[block.spelling_ids]
        self._is_prose = np.bincount(self.sentences, self._is_function) > 0
        self._is_prose |= block.sentence_lengths <= 3
        self._is_typical = self._is_content & (self._word_feature("keyness", slice(None)) > 0)

    def runs(self, listed: Listed) -> Iterator[Runs]:
        """A candidate is part of a clause, and starts and ends with a content word."""
        starts = np.flatnonzero(self._ids >= 0)
        hashes, function_words = np.zeros(len(starts), np.uint64), np.zeros(len(starts), np.int8)
        is_whole, is_typical = np.ones(len(starts), bool), self._is_capitalised[starts]
        sentences = np.append(np.where(self._ids >= 0, self.sentences, -1), -1)
        for length in range(1, max(MAX_WORDS, listed.max_words) + 1):
            fits = sentences[starts + length - 1] == sentences[starts]
            starts, hashes, function_words = starts[fits], hashes[fits], function_words[fits]
            lasts = starts + length - 1
            hashes = hashes * self._table.shifts[self._ids[lasts]] + self._table.hashes[self._ids[lasts]]
            function_words += ~self._is_content[lasts]
            is_whole = is_whole[fits] & ~(self._starts_clause[lasts] & (length > 1))
            is_typical = is_typical[fits] | self._is_typical[lasts]
            chosen = is_whole & is_typical & self._is_content[starts] & self._is_content[lasts]
            chosen &= (function_words <= _MAX_FUNCTION_WORDS) & (length <= MAX_WORDS)
            chosen |= _is_in(hashes, listed.hashes) & is_whole | _is_in(hashes, listed.punctuated)
            yield Runs(length, starts[chosen], hashes[chosen])

    def features(self, runs: Runs) -> dict[str, np.ndarray]:
        """A value for each run. Those of its words are averaged over its content words."""
        tokens = runs.starts[:, None] + np.arange(runs.length)
        first, last, is_content = tokens[:, 0], tokens[:, -1], self._is_content[tokens]
        before, after = first - 1, (last + 1) % len(self._ids)
        opens, closes = self._starts_clause[first], self._starts_clause[last + 1]
        content_words = is_content.sum(axis=1)
        features = {
            name: (self._word_feature(name, tokens) * is_content).sum(axis=1) / content_words.clip(1)
            for name in self._table.features
        }
        is_name = self._is_capitalised[first] & self._is_capitalised[last]
        is_name &= (opens | ~self._is_capitalised[before]) & (closes | ~self._is_capitalised[after])
        return features | {
            "least_keyness": np.where(is_content, self._word_feature("keyness", tokens), 9).min(axis=1),
            "last_ends_clause": self._word_feature("ends_clause", last),
            "name": is_name,
            "content_words": content_words,
            "function_words": runs.length - content_words,
            "linked": self._is_link[tokens].any(axis=1),
            "whole": (opens | ~self._is_content[before]) & (closes | ~self._is_content[after]),
            "alone": opens & closes,
            "in_list": (~opens & self._is_conjunction[before]) | (~closes & self._is_conjunction[after]),
            "after_link": ~opens & self._is_link[before],
            "before_link": ~closes & self._is_link[after],
            "outside_prose": ~self._is_prose[self.sentences[first]],
        }

    def _word_feature(self, name: str, tokens: np.ndarray | slice) -> np.ndarray:
        return self._table.features[name][self._ids[tokens]]


def _is_in(hashes: np.ndarray, sorted_hashes: np.ndarray) -> np.ndarray:
    """Several times as quick as ``np.isin``, which sorts both."""
    if not len(sorted_hashes):
        return np.zeros(len(hashes), bool)
    return sorted_hashes.take(np.searchsorted(sorted_hashes, hashes), mode="clip") == hashes
