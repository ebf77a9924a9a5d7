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
# A word with no capital and nothing to cut at, and one that is no identifier unless it is long.
_OWN_FORM = r"^[\p{Ll}\p{Lo}0-9.,:]+$"
_HYPHENATED, _MAX_PLAIN_LENGTH = r"^(\p{Ll}+(-\p{Ll}+)*('s)?|[0-9]{1,4}-([0-9]{1,4}|[a-z]+))$", 15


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

    forms: pa.Array
    stems: pa.Array
    word_forms: csr_array  # how often each word holds each form
    form_stems: np.ndarray  # for each form, an index into ``stems``

    @staticmethod
    def of(words: pa.Array, language: str, known: pa.Table | None = None) -> StemmedWords:
        """``known`` has the ``stem`` of each common ``form``, which spares stemming it in every block."""
        cut = _forms_of_each(words)
        encoded = cut.flatten().dictionary_encode()
        forms = encoded.dictionary.cast(pa.string())
        stems = pa.nulls(len(forms), pa.string())
        if known:
            stems = known["stem"].take(pc.index_in(forms, known["form"])).combine_chunks()
        others = stems_of(forms.filter(stems.is_null()).to_pylist(), language)
        stems = pc.replace_with_mask(
            stems, stems.is_null(), pa.array(others, pa.string())
        ).dictionary_encode()
        word_forms = bags(encoded.indices.to_numpy(), cut.value_lengths().to_numpy(), len(forms))
        return StemmedWords(forms, stems.dictionary, word_forms, stems.indices.to_numpy())


def _forms_of_each(words: pa.Array) -> pa.Array:
    """What ``forms_of`` gives for each word. Arrow cuts the plain ones, and Python sees only the others."""
    is_whole = pc.match_substring_regex(words, _OWN_FORM)
    is_short = pc.less_equal(pc.binary_length(words), _MAX_PLAIN_LENGTH)
    is_plain = pc.or_(is_whole, pc.and_(is_short, pc.match_substring_regex(words, _HYPHENATED)))
    plain = pc.split_pattern(pc.replace_substring(words, "'s", ""), "-")
    others = pc.indices_nonzero(pc.invert(is_plain)).to_numpy()
    in_parts = pa.array(map(forms_of, words.take(others).to_pylist()), plain.type)
    rows = np.arange(len(words))
    rows[others] = len(words) + np.arange(len(others))
    return pa.concat_arrays([plain, in_parts]).take(rows)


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
