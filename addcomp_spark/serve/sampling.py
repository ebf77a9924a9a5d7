"""Samples of the documents, which bound the work of a request that would otherwise take long."""

import numpy as np
import pyarrow as pa

from addcomp_spark.counting.reader import Counts
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.exploring.patterns import Pattern

SAMPLE_TOKENS = 2_000_000
MAX_USES = 100_000


def sampled(corpus: Subcorpus) -> Subcorpus:
    """Whole documents, in a random order that is always the same, until there are enough tokens."""
    numbers = np.random.default_rng(0).permutation(np.flatnonzero(corpus.chosen))
    enough = np.searchsorted(np.cumsum(corpus.documents.tokens[numbers]), SAMPLE_TOKENS) + 1
    if enough >= len(numbers):
        return corpus
    chosen = np.zeros_like(corpus.chosen)
    chosen[numbers[:enough]] = True
    return Subcorpus(corpus.documents, chosen)


def sampled_if_frequent(corpus: Subcorpus, pattern: Pattern) -> tuple[Subcorpus, str]:
    """With a note for the reader, if the sample suggests that the pattern has too many uses to go through."""
    lexicon = corpus.store.load(Counts).lexicon
    ids = lexicon.lookup(pa.array(pattern.words or [], pa.string()))
    has_rare_word = ((ids < 0) | (lexicon.counts[ids] <= MAX_USES)).any()
    if not has_rare_word and (sample := sampled(corpus)) is not corpus:
        uses = sum(sample.scan(lambda excerpt: len(pattern.find(excerpt.read()).starts), pattern))
        if uses / sample.tokens * corpus.tokens > MAX_USES:
            return sample, f"It is very frequent, so this is from a sample of {sample.tokens:,} tokens."
    return corpus, ""
