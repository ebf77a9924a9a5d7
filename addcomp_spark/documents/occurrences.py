"""Reading only those sections of the corpus that the index says may hold a phrase."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from addcomp_spark.corpus.blocks import StoredBlock, TokenBlock
from addcomp_spark.documents.matcher import Matcher
from addcomp_spark.documents.parts import Part
from addcomp_spark.documents.table import Documents


@dataclass(frozen=True)
class Excerpt:
    """Some sections of a block, and the number of each one's document."""

    stored: StoredBlock
    documents: np.ndarray


def excerpt_of(part: Part, matcher: Matcher | None = None, chosen: np.ndarray | None = None) -> Excerpt:
    """The sections that may hold a match, among those of the documents that a boolean mask chooses."""
    index = part.index()
    sections = matcher.candidate_sections(index) if matcher else np.ones(len(index.documents), bool)
    if chosen is not None:
        sections &= chosen[index.documents]
    stored = replace(part.block, tokens=int(index.tokens[sections].sum()), sections=sections)
    return Excerpt(stored, index.documents[sections])


def find_phrase(documents: Documents, words: Sequence[str]) -> Iterator[tuple[TokenBlock, np.ndarray]]:
    """Each block that holds the phrase, cut to whole sections that may, and where the phrase starts there."""
    matcher = Matcher([" ".join(words)])
    for part in documents.parts:
        if (stored := excerpt_of(part, matcher).stored).tokens:
            block = stored.read()
            if len(starts := matcher.find(block).starts):
                yield block, starts
