"""A seeded sample of sentences that does not depend on how the corpus is divided among files or tasks."""

import zlib
from typing import TypeVar

import numpy as np

from addcomp_spark.corpus.blocks import TokenBlock

Block = TypeVar("Block", bound=TokenBlock)


def sample_sentences(block: Block, fraction: float, seed: int) -> Block:
    """Each sentence is drawn by a hash of the seed, its document's words and its position in the document."""
    if fraction >= 1 or not len(block.tokens):
        return block
    word_hashes = mixed(np.array([zlib.crc32(word.encode()) for word in block.words.to_pylist()], np.uint64))
    sentence_hashes = mixed(np.add.reduceat(word_hashes[block.tokens], block.sentence_starts[:-1]))
    firsts = np.cumsum(block.document_lengths) - block.document_lengths
    positions = (np.arange(len(sentence_hashes)) - np.repeat(firsts, block.document_lengths)).astype(
        np.uint64
    )
    document_hashes = np.add.reduceat(mixed(sentence_hashes + positions), firsts)
    seeded = mixed(document_hashes + mixed(np.array([seed % 2**64], np.uint64)))
    draws = mixed(np.repeat(seeded, block.document_lengths) + positions) / 2.0**64
    return block.keep_sentences(draws < fraction).without_unused_words()


def mixed(values: np.ndarray) -> np.ndarray:
    """One step of SplitMix64."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))
