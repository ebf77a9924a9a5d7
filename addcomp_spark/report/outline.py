"""The sections of a run's report, in their order."""

from collections.abc import Callable
from dataclasses import replace

from addcomp_spark.report.content import Document, Figure, Section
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
from addcomp_spark.storage.store import RunStore

_TIAN = "Tian, Okazaki and Inui, “The Mechanism of Additive Composition”"
_ALLEN = "Allen and Hospedales, “Analogies Explained”"
# After the terms, each with the paper that it comes from. Each gives None if the run lacks its stages.
_RESULTS: dict[Callable[[RunStore], Section | None], str] = {
    evaluation.section: "",
    bias.section: _TIAN,
    bias.order_section: _TIAN,
    phrases.section: _TIAN,
    embeddings.section: _TIAN,
    diagnostics.section: _TIAN,
    simulations.section: _TIAN,
    explanations.section: _ALLEN,
    corpus.section: "",
}


def run_document(store: RunStore) -> Document:
    sections = [*filter(None, [terms.section(store)]), *_results(store)]
    title = f"Names, terms and idioms in {store.root.name}"
    return Document(title, corpus.describe(store), sections, terms.next_steps(store))


def figures_of(store: RunStore) -> list[Figure]:
    return Document("", "", _results(store)).figures()


def _results(store: RunStore) -> list[Section]:
    return [replace(section, paper=paper) for make, paper in _RESULTS.items() if (section := make(store))]
