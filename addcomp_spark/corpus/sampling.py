"""A seeded sample of sentences that does not depend on how the corpus is divided among files or tasks."""

import zlib
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.blocks import TextBlock, TokenBlock

Block = TypeVar("Block", bound=TokenBlock)


def sample_sentences(block: Block, fraction: float, seed: int) -> Block:
    """Each sentence is drawn by a hash of the seed, its document's words and its place in the document."""
    if fraction >= 1 or not len(block.tokens):
        return block
    word_hashes = _mixed(np.array([zlib.crc32(word.encode()) for word in block.words.to_pylist()], np.uint64))
    sentence_hashes = _mixed(np.add.reduceat(word_hashes[block.tokens], _starts(block.sentence_lengths)))
    firsts = _starts(block.document_lengths)
    places = (np.arange(len(sentence_hashes)) - np.repeat(firsts, block.document_lengths)).astype(np.uint64)
    document_hashes = np.add.reduceat(_mixed(sentence_hashes + places), firsts)
    seeded = _mixed(document_hashes + _mixed(np.array([seed % 2**64], np.uint64)))
    draws = _mixed(np.repeat(seeded, block.document_lengths) + places) / 2.0**64
    return _without_unused_words(block.keep_sentences(draws < fraction))


def _starts(lengths: np.ndarray) -> np.ndarray:
    return np.cumsum(lengths) - lengths


def _mixed(values: np.ndarray) -> np.ndarray:
    """One step of SplitMix64."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def _without_unused_words(block: Block) -> Block:
    words, tokens = _used(block.words, block.tokens)
    if isinstance(block, TextBlock):
        spellings, ids = _used(block.spellings, block.spelling_ids)
        return replace(block, words=words, tokens=tokens, spellings=spellings, spelling_ids=ids)
    return replace(block, words=words, tokens=tokens)


def _used(strings: pa.Array, ids: np.ndarray) -> tuple[pa.Array, np.ndarray]:
    used = np.bincount(ids, minlength=len(strings)) > 0
    places = (np.cumsum(used) - 1).astype(np.int32)
    return strings.filter(used), places[ids]
