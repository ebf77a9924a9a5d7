"""Where a phrase occurs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.documents.matcher import LightMatcher, ranges_at
from addcomp_spark.documents.subcorpus import Excerpt, Subcorpus
from addcomp_spark.documents.table import Documents


def find_phrase(documents: Documents, words: Sequence[str]) -> Iterator[tuple[TokenBlock, np.ndarray]]:
    """Each block that holds the phrase, cut to whole sections that may, and where the phrase starts there."""
    matcher = LightMatcher([" ".join(words)])
    for stored in Subcorpus.choose(documents).scan(lambda found: found.stored, matcher):
        block = stored.read()
        if len(starts := matcher.find(block).starts):
            yield block, starts
