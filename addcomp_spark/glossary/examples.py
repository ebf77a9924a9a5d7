"""Choosing a sentence that shows each concept in use, and fetching it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from addcomp_spark.corpus.blocks import StoredBlock, TextBlock
from addcomp_spark.counting.shards import Shard
from addcomp_spark.glossary.written import matches, sentences_as_written
from addcomp_spark.text.identifiers import MAY_BE_IDENTIFIER, is_identifier

_BEST_LENGTH = 18  # words
_MAX_CHARACTERS = 500
# A sentence's rank holds its faults, then its block's number, and then its own number.
_BLOCK_BITS, _SENTENCE_BITS = 24, 28
_MAX_FAULTS = 1000


def example_ranks(block: TextBlock, block_number: int) -> np.ndarray:
    """For each sentence. The lowest is a whole sentence of middling length, in plain words."""
    is_odd = ~matches(block.spellings, r"^\p{Lu}?[\p{Ll}\p{Lo}\pM'’-]+$")[block.spelling_ids] | block.breaks
    has_no_stop = ~matches(block.gaps, r"^[^\n]*[.!?。]")[block.ending_ids]
    is_private = matches(block.words, MAY_BE_IDENTIFIER)
    is_private[is_private] = list(map(is_identifier, block.words.filter(is_private).to_pylist()))
    faults = np.add.reduceat(2 * is_odd + _MAX_FAULTS * is_private[block.tokens], block.sentence_starts[:-1])
    faults += np.abs(block.sentence_lengths - _BEST_LENGTH) + _BEST_LENGTH * has_no_stop
    return (faults.clip(max=_MAX_FAULTS) << _BLOCK_BITS | block_number) << _SENTENCE_BITS | np.arange(
        len(faults)
    )


@dataclass(frozen=True)
class ExampleFetcher:
    """A counter that gives the text for each rank, unless it holds an address or is far too long."""

    ranks: np.ndarray
    block_numbers: Mapping[StoredBlock, int]

    def buckets(self, shards: int, cores: int) -> range:
        return range(1)

    def count(self, shard: Shard, buckets: Sequence[int]) -> Iterator[list[tuple[int, str]]]:
        ranks = self.ranks[self.ranks >> (_BLOCK_BITS + _SENTENCE_BITS) < _MAX_FAULTS]
        blocks = (ranks >> _SENTENCE_BITS) % (1 << _BLOCK_BITS)
        found: list[tuple[int, str]] = []
        for stored in shard.stored:
            own = ranks[blocks == self.block_numbers[stored]]
            texts = sentences_as_written(stored.read_text(), own % (1 << _SENTENCE_BITS))
            found += zip(own.tolist(), texts.to_pylist(), strict=True)
        yield [(rank, text) for rank, text in found if len(text) <= _MAX_CHARACTERS]

    def add(self, bucket: int, pieces: Iterator[list[tuple[int, str]]]) -> dict[int, str]:
        return dict(chain.from_iterable(pieces))

    def finish(self, totals: list[dict[int, str]]) -> dict[int, str]:
        return totals[0]
