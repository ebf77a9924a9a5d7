"""Some documents of a run. Of their text, only the sections that the index points to are read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from addcomp_spark.corpus.blocks import StoredBlock, TokenBlock
from addcomp_spark.documents.block_index import BlockIndex
from addcomp_spark.documents.matcher import Matcher
from addcomp_spark.documents.parts import IndexPart
from addcomp_spark.documents.table import Documents, Where
from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore

Result = TypeVar("Result")


@dataclass(frozen=True)
class Excerpt:
    """Some sections of one part's block."""

    part: IndexPart
    index: BlockIndex
    sections: np.ndarray  # a boolean mask

    @property
    def stored(self) -> StoredBlock:
        tokens = int(self.index.tokens[self.sections].sum())
        return replace(self.part.block, tokens=tokens, sections=self.sections)

    def read(self) -> TokenBlock:
        return replace(self.stored, words=self.index.words).read()

    @property
    def documents(self) -> np.ndarray:
        """The number of each chosen section's document."""
        return self.index.documents[self.sections]


@dataclass(frozen=True, eq=False)
class Subcorpus:
    documents: Documents
    chosen: np.ndarray  # a boolean mask of the documents

    @staticmethod
    def of(store: RunStore, where: Where = None) -> Subcorpus:
        return Subcorpus.choose(store.load(Documents), where)

    @staticmethod
    def choose(documents: Documents, where: Where = None) -> Subcorpus:
        chosen = documents.select(where)
        if not chosen.any():
            example = {name: value for name, value in documents.rows([0])[0].items() if value is not None}
            shown = ", ".join(f"{name} = {value!r}" for name, value in example.items())
            raise InputError(f"No document meets the condition {where!r}. The first one has {shown}.")
        return Subcorpus(documents, chosen)

    @property
    def store(self) -> RunStore:
        return self.documents.store

    @cached_property
    def is_whole(self) -> bool:
        return bool(self.chosen.all())

    @cached_property
    def tokens(self) -> int:
        if self.is_whole:
            return self.store.stats(layout.TOKENS)["tokens"]
        return int(self.documents.tokens[self.chosen].sum())

    def scan(self, work: Callable[[Excerpt], Result], matcher: Matcher | None = None) -> list[Result]:
        """The result for each block that has chosen documents, cut to the sections that may hold a match."""
        parts = [
            part
            for part in self.documents.parts
            if self.chosen[part.documents.start : part.documents.stop].any()
            or self.chosen[part.continued].any()
        ]
        task = partial(_work_on, work, matcher, None if self.is_whole else self.chosen)
        return [result for results in self.documents.map(task, parts) for result in results]


def _work_on(
    work: Callable[[Excerpt], Result], matcher: Matcher | None, chosen: np.ndarray | None, part: IndexPart
) -> list[Result]:
    index = part.index()
    sections = matcher.candidate_sections(index) if matcher else np.ones(len(index.documents), bool)
    if chosen is not None:
        sections &= chosen[index.documents]
    return [work(Excerpt(part, index, sections))] if sections.any() else []
