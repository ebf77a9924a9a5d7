"""Splitting the corpus into seeded samples, a document at a time.

An article repeats its own phrases in its own words, so two parts of a corpus are independent samples only if
no document lies in both. A document goes by a hash of its words, which keeps its copies with it and does not
depend on files or tasks.
"""

from dataclasses import dataclass

import numpy as np

from addcomp_spark.corpus.blocks import TokenBlock, for_each_token
from addcomp_spark.counting.lexicon import Lexicon

_SEED = 0
# A document with more than this share of the corpus would unbalance the samples, so it is cut into passages.
_MAX_SHARE = 1 / 64
# Even in a tiny corpus a passage spans many windows.
_MIN_PASSAGE_TOKENS = 200


def passage_tokens(corpus_tokens: int) -> int:
    return max(_MIN_PASSAGE_TOKENS, int(corpus_tokens * _MAX_SHARE))


@dataclass(frozen=True)
class FirstHalf:
    """Selects half of the corpus from a block. A long document's passages go to the halves in turn."""

    lexicon: Lexicon
    passage_tokens: int

    def __call__(self, block: TokenBlock) -> TokenBlock:
        starts, halves = passages(block, self.lexicon, self.passage_tokens, 2)
        # A passage may begin in the middle of a sentence, since a corpus may be a single line.
        is_edge = np.zeros(len(block.tokens) + 1, bool)
        is_edge[starts] = is_edge[np.cumsum(block.sentence_lengths)] = True
        edges = np.flatnonzero(is_edge)
        sentences = np.diff(np.searchsorted(edges, [*starts, len(block.tokens)]))
        cut = TokenBlock(block.words, block.tokens, np.diff(edges).astype(np.int32), sentences, block.breaks)
        return cut.keep_sentences(np.repeat(halves == 0, sentences))


def passages(block: TokenBlock, lexicon: Lexicon, longest: int, parts: int) -> tuple[np.ndarray, np.ndarray]:
    """The first token of each passage, and which of so many parts of the corpus it belongs to."""
    sentence_ends = np.cumsum(block.sentence_lengths, dtype=np.int64)
    documents = np.concatenate([[0], sentence_ends[np.cumsum(block.document_lengths) - 1]])
    assert 256 % parts == 0  # So the lowest byte of a hash decides, which is quicker to add up.
    keys = np.random.PCG64(_SEED).random_raw(len(lexicon) + 1).astype(np.uint8)
    of_tokens = for_each_token(keys[lexicon.lookup(block.words)], block.tokens)
    hashes = np.add.reduceat(of_tokens, documents[:-1], dtype=np.uint8).astype(int)
    counts = -(-np.diff(documents) // longest)
    turns = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    starts = np.repeat(documents[:-1], counts) + turns * longest
    return starts, (np.repeat(hashes, counts) + turns) % parts
