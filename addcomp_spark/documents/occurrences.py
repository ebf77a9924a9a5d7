"""Where a phrase occurs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.documents.matcher import Matcher
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.documents.table import Documents


def find_phrase(documents: Documents, words: Sequence[str]) -> Iterator[tuple[TokenBlock, np.ndarray]]:
    """Each block that holds the phrase, cut to whole sections that may, and where the phrase starts there."""
    matcher = Matcher([" ".join(words)])
    for stored in Subcorpus.choose(documents).scan(lambda found: found.stored, matcher):
        block = stored.read()
        if len(starts := matcher.find(block).starts):
            yield block, starts
