"""In a task: a block's passages, with the counts of their stems and their vectors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.counting.stemmed import StemmedWords, bags, damped, merged, numbered, passage_bounds
from addcomp_spark.documents.matcher import ranges_at
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.retrieval import RetrievalTable
from addcomp_spark.search.index import MAX_COUNT, STRETCHES
from addcomp_spark.text.rules import Rules

_MIN_STRETCH_TOKENS = 10


@dataclass(frozen=True)
class BlockPassages:
    sections: np.ndarray  # for each passage
    starts: np.ndarray  # in its section
    stops: np.ndarray
    words: StemmedWords
    form_counts: csr_array  # a row for each passage
    stretches: csr_array  # for each passage and stem, a bit for each stretch of the passage that holds it

    @staticmethod
    def of(block: TokenBlock, titles: Sequence[str | None], rules: Rules) -> BlockPassages:
        """Each passage also counts the title of its section, unless it begins with that already."""
        bounds = passage_bounds(block)
        sections = ranges_at(block.section_starts, bounds[:-1])
        own = block.words.to_pylist()
        of_sections = [rules.words(title) if title else [] for title in titles]
        added = []
        for start, section in zip(bounds[:-1].tolist(), sections.tolist(), strict=True):
            title = of_sections[section]
            beginning = [own[token] for token in block.tokens[start : start + len(title)].tolist()]
            added.append([] if beginning == title else title)
        title_words, title_tokens = numbered(chain.from_iterable(added))
        words, width = StemmedWords.of(own + title_words, rules.language), len(own) + len(title_words)
        counts = bags(block.tokens, np.diff(bounds), width) @ words.word_forms
        counts += bags(len(own) + title_tokens, list(map(len, added)), width) @ words.word_forms
        firsts = block.section_starts[sections]
        stretches = _stretches(block.tokens, np.diff(bounds), words)
        return BlockPassages(sections, bounds[:-1] - firsts, bounds[1:] - firsts, words, counts, stretches)

    def postings(self) -> csr_array:
        """For each passage and stem: the count in the low bits, and the ``stretches`` above them."""
        counts = merged(self.form_counts, self.words.form_stems, len(self.words.stems))
        counts.data = np.minimum(counts.data, MAX_COUNT)
        return counts.astype(np.uint32) + self.stretches * np.uint32(MAX_COUNT + 1)

    def forms(self) -> pa.Table:
        stems = pa.array(self.words.stems, pa.string()).take(self.words.form_stems)
        counts = self.form_counts.sum(axis=0, dtype=np.int64)
        return pa.table({"form": pa.array(self.words.forms, pa.string()), "stem": stems, "count": counts})

    def vectors(self, table: RetrievalTable) -> np.ndarray:
        """What ``RetrievalTable.encode`` gives each passage."""
        keys, groups = numbered(map(table.key, self.words.forms))
        return unit(damped(merged(self.form_counts, groups, len(keys))) @ table.vectors_of(keys))


def _stretches(tokens: np.ndarray, lengths: np.ndarray, words: StemmedWords) -> csr_array:
    """Each passage is cut into ``STRETCHES`` of equal length. The last ones of a short passage are empty."""
    sizes = np.maximum(-(-lengths // STRETCHES), _MIN_STRETCH_TOKENS)[:, None]
    own_lengths = np.clip(lengths[:, None] - sizes * np.arange(STRETCHES), 0, sizes).ravel()
    word_stems = merged(words.word_forms, words.form_stems, len(words.stems))
    held = (bags(tokens, own_lengths, word_stems.shape[0]) @ word_stems).astype(bool)
    bits = bags(np.arange(len(own_lengths)), np.full(len(lengths), STRETCHES), len(own_lengths))
    bits.data = np.tile(1 << np.arange(STRETCHES, dtype=np.uint32), len(lengths))
    return bits @ held
