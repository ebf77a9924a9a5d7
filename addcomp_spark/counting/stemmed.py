"""Cutting a block into passages, and counting the stems in them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from scipy.sparse import csr_array

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.text.stems import forms_of, stems_of

# A long paragraph. A sum of many more words blurs their topics.
PASSAGE_TOKENS = 300
# A cut moves back by up to so many tokens, to the start of its sentence.
_MAX_SHIFT = 60


def passage_bounds(block: TokenBlock) -> np.ndarray:
    """Where each passage starts, and where the last one ends. A long section is cut into even parts."""
    sentences, sections = block.sentence_starts, block.section_starts
    sizes = np.diff(sections)
    parts = -(-sizes // PASSAGE_TOKENS)
    owners = np.repeat(np.arange(len(sizes)), parts)
    cuts = sections[owners] + ranges(np.zeros_like(parts), parts) * sizes[owners] // parts[owners]
    before = sentences[np.searchsorted(sentences, cuts, side="right") - 1]
    return np.append(np.where(cuts - before <= _MAX_SHIFT, before, cuts), sections[-1])


@dataclass(frozen=True)
class StemmedWords:
    """The distinct forms and stems of a list of words."""

    forms: list[str]
    stems: pa.Array
    word_forms: csr_array  # how often each word holds each form
    form_stems: np.ndarray  # for each form, an index into ``stems``

    @staticmethod
    def of(words: Sequence[str], language: str) -> StemmedWords:
        array = pa.array(words, pa.large_string())
        # Most words are their own form, and Python need not look at those.
        others = pc.indices_nonzero(pc.invert(pc.match_substring_regex(array, "^[a-z0-9]+$"))).to_numpy()
        alone = pa.LargeListArray.from_arrays(np.arange(len(array) + 1), array)
        in_parts = pa.array([forms_of(words[index]) for index in others.tolist()], alone.type)
        rows = np.arange(len(array))
        rows[others] = len(array) + np.arange(len(others))
        cut = pa.concat_arrays([alone, in_parts]).take(rows)
        encoded = cut.flatten().dictionary_encode()
        forms = encoded.dictionary.to_pylist()
        stems = pa.array(stems_of(forms, language), pa.string()).dictionary_encode()
        word_forms = bags(encoded.indices.to_numpy(), cut.value_lengths().to_numpy(), len(forms))
        return StemmedWords(forms, stems.dictionary, word_forms, stems.indices.to_numpy())


def numbered(items: Iterable[Hashable]) -> tuple[list[Any], np.ndarray]:
    """The distinct items, and the index of each item among them."""
    ids: dict[Hashable, int] = defaultdict(count().__next__)
    indices = np.fromiter(map(ids.__getitem__, items), np.int32)
    return list(ids), indices


def hashes_of(words: pa.Array) -> np.ndarray:
    return np.array(list(map(xxhash.xxh3_64_intdigest, words.cast(pa.large_binary()).to_pylist())), np.uint64)


def bags(ids: np.ndarray, lengths: Sequence[int] | np.ndarray, width: int) -> csr_array:
    """A row of counts for each run of ids. An id that a row repeats has several cells, which add up."""
    starts = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    return csr_array((np.ones(len(ids), np.float32), ids, starts), shape=(len(lengths), width))


def merged(counts: csr_array, groups: np.ndarray, width: int) -> csr_array:
    """With the columns of each group added up. Those of group -1 are dropped."""
    return counts @ bags(groups[groups >= 0], groups >= 0, width)


def damped(counts: csr_array) -> csr_array:
    """1 + ln n for each count n."""
    return csr_array((1 + np.log(counts.data), counts.indices, counts.indptr), shape=counts.shape)


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The positions of these ranges, one range after the other."""
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


def idf(holders: np.ndarray, texts: int) -> np.ndarray:
    """BM25's inverse document frequency, for stems that so many of the texts hold."""
    return np.log1p((texts - holders + 0.5) / (holders + 0.5)).astype(np.float32)


def burstiness(occurrences: np.ndarray, holders: np.ndarray) -> np.ndarray:
    """A factor for the idf, which needs no list of stop words in any language.

    A text repeats the words of its topic, but seldom words like "what" or "describe" (Church and Gale 1995).
    """
    return np.sqrt((occurrences + 1) / (holders + 1)).astype(np.float32)
