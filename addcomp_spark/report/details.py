"""The sentences and neighbours that a report's file holds. The server looks them up instead."""

from collections.abc import Sequence
from heapq import nlargest
from operator import itemgetter

import numpy as np
import pyarrow as pa

from addcomp_spark import machine
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.documents.table import Documents
from addcomp_spark.engine.threads import in_background
from addcomp_spark.exploring.examples import short_examples
from addcomp_spark.model.model import Model
from addcomp_spark.phrases.stored import read_figures
from addcomp_spark.report.content import Listing, Panel, Row
from addcomp_spark.report.meanings import phrase_neighbours, word_neighbours
from addcomp_spark.report.panels import can_be_listed, verdict_panel
from addcomp_spark.storage.store import RunStore

# Of the first listing, so many leading rows get details. Of the others, fewer do.
_LEADING_ROWS, _OTHER_LEADING_ROWS = 1000, 100
# So do a listing's commonest rows, under each value of its filter.
_COMMONEST_ROWS = 100
_EXAMPLES = 3
_MAX_NEIGHBOURS_QUOTED = 8000
# Past these samples, the corpus is searched only for the rows that still have no sentence.
_SAMPLE_TOKENS = 200_000, 2_000_000, 12_000_000


def phrase_details(
    store: RunStore, listings: Sequence[Listing], model: Model | None
) -> dict[str, list[Panel]]:
    """For the rows that readers choose most, and then a sentence for each of their neighbours."""
    chosen = list(filter(can_be_listed, _leading_phrases(listings)))
    *samples, rest = _growing_samples(Documents(store))
    with in_background(lambda: _neighbours(store, model, chosen) if model else {}) as pending:
        if machine.is_memory_tight():  # There is no room for both at once.
            pending.result()
            machine.release_memory()
        examples = _examples(chosen, [*((sample, _EXAMPLES) for sample in samples), (rest, 1)])
    neighbours = pending.result()
    near = [text for each in chosen for panel in neighbours.get(each, []) for text in panel.phrases]
    others = [text for text in dict.fromkeys(near) if text not in examples and can_be_listed(text)]
    examples |= _examples(others[:_MAX_NEIGHBOURS_QUOTED], [(sample, 1) for sample in samples])
    figures = read_figures(store, pa.chunked_array([list(examples)], pa.string())).to_pylist()
    details = {}
    for (phrase, rows), own in zip(examples.items(), figures, strict=True):
        if rows:
            verdict = [verdict_panel(own)] if own["verdict"] else []
            details[phrase] = [
                *verdict,
                Panel("left", "Sentences", examples=rows),
                *neighbours.get(phrase, []),
            ]
    return details


def _neighbours(store: RunStore, model: Model, chosen: list[str]) -> dict[str, list[Panel]]:
    words, phrases = [text for text in chosen if " " not in text], [text for text in chosen if " " in text]
    return word_neighbours(model, words) | phrase_neighbours(store, model, phrases)


def _examples(phrases: list[str], searches: Sequence[tuple[Subcorpus, int]]) -> dict[str, list[Row]]:
    """Each search is for the phrases that have fewer than its number, so the frequent ones cost little."""
    found: dict[str, list[Row]] = {text: [] for text in phrases}
    for corpus, enough in searches:
        if corpus.tokens and (lacking := [text for text in phrases if len(found[text]) < enough]):
            for text, rows in zip(lacking, short_examples(corpus, lacking, enough), strict=True):
                found[text] = [*found[text], *rows][:enough]
    return found


def _growing_samples(documents: Documents) -> list[Subcorpus]:
    """Each document is in one of them. They go block by block, in a random order that is always the same."""
    rng = np.random.default_rng(0)
    parts = [documents.parts[index].documents for index in rng.permutation(len(documents.parts))]
    order = np.concatenate([part.start + rng.permutation(len(part)) for part in parts])
    ends = np.searchsorted(np.cumsum(documents.tokens[order]), _SAMPLE_TOKENS) + 1
    return [Subcorpus(documents, np.isin(np.arange(len(documents)), own)) for own in np.split(order, ends)]


def _leading_phrases(listings: Sequence[Listing]) -> list[str]:
    phrases = []
    for index, listing in enumerate(listings):
        rows = list(listing.rows[: _OTHER_LEADING_ROWS if index else _LEADING_ROWS])
        groups: dict[str | None, list[Row]] = {}
        for row in listing.rows:
            groups.setdefault(row[listing.filter] if listing.filter else None, []).append(row)
        for group in groups.values():
            rows += nlargest(_COMMONEST_ROWS, group, key=itemgetter("count"))
        phrases += [row[listing.columns[0][1]] for row in rows]
    return list(dict.fromkeys(phrases))
