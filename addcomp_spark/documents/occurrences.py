"""Where a phrase occurs."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.documents.matcher import Matcher, ranges_at
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.documents.table import Documents


def find_phrase(documents: Documents, phrase: str) -> Iterator[tuple[TokenBlock, np.ndarray]]:
    """Each block that holds the phrase, cut to whole sections that may, and each occurrence's document."""
    matcher = Matcher([phrase])
    corpus = Subcorpus.choose(documents)
    for stored, numbers in corpus.scan(lambda found: (found.stored, found.documents), matcher):
        block = stored.read()
        if len(starts := matcher.find(block).starts):
            yield block, numbers[ranges_at(block.section_starts, starts)]
