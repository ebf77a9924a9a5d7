"""Figures 4 to 15 and Tables 4 to 7 in the paper's order, each beside what the paper found."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa

from addcomp_spark.report.content import Figure, Page, Row, Section
from addcomp_spark.report.sections import bias, claims, corpus, diagnostics, embeddings
from addcomp_spark.report.sections.diagnostics import Parts
from addcomp_spark.reproduction import plan, side_by_side
from addcomp_spark.reproduction.datasets import ANALOGIES, PHRASES, DatasetFile, remedy
from addcomp_spark.reproduction.frequencies import frequency_parts
from addcomp_spark.storage.store import RunStore

# What the paper finds in the British National Corpus, or for Figure 9 in Wikipedia.
_PAPER = {
    "Figure 4": "the loss of SGNS is asymmetric: it penalises overestimates more than underestimates.",
    "Figure 5": "weak positive correlations between contexts, and negative ones between exclusion targets.",
    "Figure 6": "a narrow stripe of the same shape for each kind of target, with a slope near −1.",
    "Figure 7": "tails that are close to straight lines.",
    "Table 4": "16% of the context words pass the test, and most function words fail it.",
    "Figure 8": "most norms within 1 ± 0.1 while λ is under 0.5, and a steep rise in their spread beyond.",
    "Figure 9": "a spread that falls slowly as the corpus grows.",
    "Figure 10": "biases within the bound for ln and sqrt, and no bound on them for id and xlnx.",
    "Figure 11": "biases within the bound for “s t”, and beyond it for “t s”.",
    "Figure 12": "the same with sqrt.",
    "Table 5": "that a phrase and its reverse have different neighbours, which keep its word order.",
    "Figure 13": "that the SVD largely keeps the bound, and that GloVe and SGNS do not.",
    "Figure 14": "that a large share of the data set's phrases is rare or unseen.",
    "Figure 15": "singular values whose fall flattens at a rank of about 200.",
    "Table 6": "that ln and sqrt beat id and xlnx, and that Near-far contexts help sqrt.",
    "Table 7": "that ln and sqrt beat id and xlnx by far, and that the SVD can beat SGNS and GloVe.",
}
_BASES = {"Figure 4": "", "Figure 9": " On surface forms.", "Table 7": " On surface forms."}


@dataclass(frozen=True)
class Reproduction:
    surface: RunStore
    lemmas: RunStore
    datasets: Mapping[str, DatasetFile]
    scores: Mapping[str, Sequence[Row]]  # by data set
    spectra: Mapping[str, pa.Table]


def missing(datasets: Mapping[str, DatasetFile]) -> dict[str, str]:
    """What lacks its data set, with the remedy."""
    lacking = {"Figure 14": [PHRASES], "Table 6": [PHRASES], "Table 7": list(ANALOGIES)}
    return {item: remedy(*names) for item, names in lacking.items() if not datasets.keys() & names}


def paper_page(results: Reproduction) -> Page:
    made, absent = dict(_items(results)), missing(results.datasets)
    sections = []
    for item, finding in _PAPER.items():
        kind, number = item.lower().split()
        introduction = f"The paper finds {finding}{_BASES.get(item, ' On lemmas.')}"
        if not made.get(item):
            introduction += f" It is missing here. {absent.get(item, 'The corpus is too small.')}"
        sections.append(Section(f"{kind}-{int(number):02}", item, introduction, made.get(item, ())))
    subtitle = f"Surface forms: {corpus.describe(results.surface)} Lemmas: {corpus.describe(results.lemmas)}"
    return Page(f"The paper, reproduced on {results.surface.root.name}", subtitle, sections)


def _items(results: Reproduction) -> Iterator[tuple[str, Parts]]:
    lemmas = results.lemmas
    yield "Figure 4", [embeddings.loss_figure()]
    yield "Figure 5", _check(lemmas, "independence")
    tails = _check(lemmas, "tails")
    examples = [part for part in tails if isinstance(part, Figure) and part.name == diagnostics.EXAMPLES]
    yield "Figure 6", [part for part in tails if part not in examples]
    yield "Figure 7", examples
    yield "Table 4", [*_check(lemmas, "chi-square"), side_by_side.printed_table_4()]
    yield "Figure 8", _check(lemmas, "norms")
    yield "Figure 9", _check(results.surface, plan.SURFACE_CHECK)
    ordinary, nearfar = (_summaries(lemmas, scheme) for scheme in plan.TRANSFORMS)
    yield "Figure 10", [bias.ordinary_figure(lemmas, ordinary), bias.summary_table(ordinary)]
    for item, summary in zip(("Figure 11", "Figure 12"), nearfar, strict=True):
        yield item, [bias.nearfar_figure(lemmas, summary), bias.order_table([summary])]
    yield "Table 5", [side_by_side.table_5(lemmas)]
    reduced = embeddings.embedding_summaries(lemmas, plan.FIGURE_13)
    yield "Figure 13", [embeddings.reduced_figure(lemmas, reduced), embeddings.embeddings_table(reduced)]
    yield "Figure 15", [embeddings.spectrum_figure(results.spectra)]
    if PHRASES in results.datasets:
        yield "Figure 14", frequency_parts(lemmas, results.datasets[PHRASES].dataset)
        yield "Table 6", [side_by_side.table_6(results.scores[PHRASES])]
    if analogies := {name: results.scores[name] for name in ANALOGIES if name in results.datasets}:
        yield "Table 7", [side_by_side.table_7(analogies)]


def _check(store: RunStore, check: str) -> Parts:
    rows = [row for row in diagnostics.verdict_rows(store) if row["check"] == check]
    return [*diagnostics.check_parts(store, check), claims.verdicts_table(rows)]


def _summaries(store: RunStore, scheme: str) -> list[Row]:
    found = {
        summary["transform"]: summary
        for summary in bias.bias_summaries(store)
        if (summary["scheme"], summary["normalize"]) == (scheme, "contexts")
    }
    return [found[transform] for transform in plan.TRANSFORMS[scheme]]
