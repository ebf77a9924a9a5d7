"""A run that stays open between requests, with all that is slow to load."""

from __future__ import annotations

from functools import cached_property

from addcomp_spark import progress
from addcomp_spark.api.terms import segmenter_of
from addcomp_spark.documents.table import Documents
from addcomp_spark.model.model import Model
from addcomp_spark.model.segmenter import Segmenter
from addcomp_spark.report.meanings import run_model
from addcomp_spark.report.outline import run_page
from addcomp_spark.report.page import render
from addcomp_spark.search.searcher import Searcher
from addcomp_spark.serve.cached_parts import cache_parts
from addcomp_spark.serve.fields import Field, fields_of
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike
from addcomp_spark.storage.store import ReadOnlyStore, RunStore
from addcomp_spark.terms.stored import read_terms

_SCOPE = (
    "They hold only the terms and the frequent words and pairs. Press Enter to look for it in the corpus."
)


class WarmRun(ReadOnlyStore):
    """The library's functions take it in place of a run's path."""

    def __init__(self, run: PathLike) -> None:
        store = RunStore.open(run)
        store.require(layout.LEXICON, "Run `addcomp count` to its end first.")
        super().__init__(store)
        self.documents = self.load(Documents)
        cache_parts(self.documents)

    def refreshed(self) -> WarmRun:
        """Itself, unless another command has changed the run."""
        return self if RunStore.open(self.root).manifest == self.manifest else WarmRun(self.root)

    @cached_property
    def fields(self) -> list[Field]:
        return fields_of(self.documents)

    @cached_property
    def model(self) -> Model | None:
        return run_model(self)

    @cached_property
    def segmenter(self) -> Segmenter:
        return segmenter_of(self, read_terms(self))

    @cached_property
    def searcher(self) -> Searcher:
        return Searcher(self)

    @cached_property
    def page(self) -> bytes:
        with progress.step("Preparing the page"):
            return render(run_page(self, self.model, _SCOPE), is_live=True, fields=self.fields)
