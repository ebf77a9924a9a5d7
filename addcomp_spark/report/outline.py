"""The sections of a run's page, in their order."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from addcomp_spark.model.model import Model
from addcomp_spark.report.content import Figure, Listing, Page, Section, parts_of
from addcomp_spark.report.details import phrase_details
from addcomp_spark.report.meanings import run_model
from addcomp_spark.report.sections import (
    bias,
    corpus,
    diagnostics,
    embeddings,
    evaluation,
    explanations,
    phrases,
    simulations,
    terms,
)
from addcomp_spark.storage.store import ReadOnlyStore, RunStore
from addcomp_spark.terms.stored import read_terms

_TIAN = "Tian, Okazaki and Inui, “The Mechanism of Additive Composition”"
_ALLEN = "Allen and Hospedales, “Analogies Explained”"
# After the terms, each with the paper that it comes from. Each gives None if the run lacks its stages.
_RESULTS: dict[Callable[[RunStore], Section | None], str] = {
    phrases.section: "",
    corpus.words_section: "",
    bias.section: _TIAN,
    bias.order_section: _TIAN,
    embeddings.section: _TIAN,
    evaluation.section: "",
    diagnostics.section: _TIAN,
    simulations.section: _TIAN,
    explanations.section: _ALLEN,
    corpus.section: "",
}
_SCOPE = (
    "A file has room for the leading terms and the frequent words and pairs. "
    "`addcomp serve RUN` opens any phrase of the corpus in full."
)


def report_page(store: RunStore) -> Page:
    """The page as a file, which must bring its details with it."""
    store = ReadOnlyStore.of(store)  # It keeps the tables that several sections read.
    model = run_model(store)
    page = run_page(store, model, _SCOPE)
    return replace(page, find_details=partial(phrase_details, store, parts_of(page.sections, Listing), model))


def run_page(store: RunStore, model: Model | None, scope: str) -> Page:
    found = read_terms(store)
    pairs = zip(found["term"].to_pylist(), found["surface"].to_pylist(), strict=True)
    spellings = {term: surface for term, surface in pairs if surface != term}
    sections = [*terms.sections(store, found, model), *_results(store)]
    title = f"The words and phrases of {store.root.name}"
    return Page(title, corpus.describe(store), sections, scope, spellings=spellings)


def figures_of(store: RunStore) -> list[Figure]:
    return parts_of(_results(store), Figure)


def _results(store: RunStore) -> list[Section]:
    return [replace(section, paper=paper) for make, paper in _RESULTS.items() if (section := make(store))]
