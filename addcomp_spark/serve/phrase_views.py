"""The server's answers about a word, a phrase or a pattern. Each is a title and its panels."""

import re
from typing import Any

import numpy as np
import pyarrow as pa

from addcomp_spark.api.phrases import explain_phrase
from addcomp_spark.documents.frequencies import count_texts
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.errors import InputError
from addcomp_spark.exploring.absence import explain_absence
from addcomp_spark.exploring.collocates import collocates_in
from addcomp_spark.exploring.examples import examples_in
from addcomp_spark.exploring.fillers import fillers_in
from addcomp_spark.exploring.trends import Groups, trend_of
from addcomp_spark.report.content import Column, Link, Listing, Panel, Row, Table
from addcomp_spark.report.meanings import word_neighbours
from addcomp_spark.report.panels import COUNTS, FIGURES, neighbour_panels, verdict_panel
from addcomp_spark.search.acronyms import Acronyms
from addcomp_spark.serve.fields import Field
from addcomp_spark.serve.inflections import Inflections
from addcomp_spark.serve.query import Query
from addcomp_spark.serve.sampling import sampled_if_frequent
from addcomp_spark.storage import layout

Answer = tuple[str, list[Panel]]

_FIRST_SENTENCES, _MAX_SENTENCES = 8, 200
_MAX_ROWS = 200
_TREND_COLUMNS: list[Column] = [("per million", "per_million", ",.1f"), *COUNTS]
_COLLOCATE_COLUMNS: list[Column] = [
    ("word or term", "text", ""),
    ("together", "together", ","),
    ("logDice", "log_dice", ".1f"),
]
_SIDE_COLUMNS: list[Column] = [("before", "before", ","), ("after", "after", ",")]


def overview(query: Query) -> Answer:
    """The first part of a phrase's view: its verdict and figures, and its neighbours. No filter applies."""
    run, pattern = query.run, query.pattern
    if pattern.words is None or pattern.crosses_breaks:
        return query.text, _matching_phrases(query)
    no_verdict = ""
    if len(pattern.words) > 1:
        try:
            return pattern.text, _explained(explain_phrase(run, query.text, top=1, model=run.model))
        except InputError as error:  # Unless it is absent, it can still be counted and quoted.
            no_verdict = f"It has no verdict. {error}"
    whole = Subcorpus.of(run)
    found = count_texts(whole, pa.array([pattern.text]))
    if not found.counts[0]:
        raise InputError(explain_absence(whole, pattern))
    figures = Table("", COUNTS, [{"count": int(found.counts[0]), "documents": int(found.documents[0])}])
    neighbours = word_neighbours(run.model, [pattern.text]).get(pattern.text, []) if run.model else []
    return pattern.text, [Panel("top", text=no_verdict, figures=figures), *neighbours]


def examples(query: Query) -> Answer:
    rows = _examples(query, _FIRST_SENTENCES)
    more = Link(text="More sentences", view="sentences", parameters={"q": query.text})
    reason = "" if rows else explain_absence(query.corpus, query.pattern)
    links = [more] if len(rows) == _FIRST_SENTENCES else []
    links.append(Link(text="Documents about it", view="documents", parameters={"q": query.text}))
    return "", [Panel("left", "Sentences", reason, examples=rows, links=links)]


def sentences(query: Query) -> Answer:
    rows = _examples(query, _MAX_SENTENCES)
    text = "These are all its uses." if rows else explain_absence(query.corpus, query.pattern)
    if len(rows) == _MAX_SENTENCES:
        text = f"{len(rows)} of its uses, spread over the documents."
    return f"Sentences with “{query.text}”", [
        Panel("top", text=text, examples=rows, links=[phrase_link(query)])
    ]


def collocates(query: Query) -> Answer:
    corpus, note = sampled_if_frequent(query.corpus, query.pattern)
    rows = collocates_in(corpus, query.pattern, _MAX_ROWS).to_pylist()
    if not rows:
        return "", [Panel("right", "Collocates", "No word stands near it more often than by chance.")]
    columns = [*_COLLOCATE_COLUMNS, *_SIDE_COLUMNS]
    table = Listing("", columns, rows, name="collocates", shown_columns=len(_COLLOCATE_COLUMNS))
    return "", [Panel("right", "Collocates", note, table=table)]


def trend(query: Query) -> Answer:
    """By the field that is asked for, or else by time, or else by the first field that has an order."""
    fields = [field for field in query.run.fields if field.is_time or field.choices]
    if not fields:
        return "", []
    name = query.parameters.get("by")
    default = min(fields, key=lambda field: (not field.is_time, not field.range_type))
    chosen = query.field(name) if name else default
    rows = trend_of(Groups.of(query.corpus, _grouping(chosen)), [query.pattern]).to_pylist()
    if not chosen.range_type:
        rows.sort(key=lambda row: -row["per_million"])
    bars = "per_million" if chosen.range_type and len(rows) > 1 else None
    columns = [(chosen.name, "group", ""), *_TREND_COLUMNS]
    table = Listing("", columns, rows, name="trend", opens_phrases=False, bars=bars)
    links = [
        Link(text=f"By {field.name}", view="phrase", parameters={"q": query.text, "by": field.name})
        for field in fields
        if field is not chosen
    ]
    return "", [Panel("left", f"Trend by {chosen.name}", table=table, links=links)]


def variants(query: Query) -> Answer:
    """Its other inflections, spellings and hyphenations that occur, and its acronyms or long forms."""
    words = re.split("[ -]", query.pattern.text)
    if query.pattern.words is None or not all(words):
        return "", []
    inflections = query.run.load(Inflections)
    forms = [[*words[:-1], last] for last in inflections.of(words[-1])]
    forms += [[first, *words[1:]] for first in inflections.of(words[0])]
    spellings = [separator.join(form) for separator in ("", "-", " ") for form in forms]
    others = [text for text in dict.fromkeys(spellings) if text != query.pattern.text]
    counts = count_texts(Subcorpus.of(query.run), pa.array(others, pa.string())).counts
    found = [others[index] for index in np.argsort(-counts, kind="stable") if counts[index]]
    if query.run.has(layout.SEARCH):
        equivalents = query.run.load(Acronyms).equivalents(query.text)
        found += [text for text in dict.fromkeys(equivalents) if text.lower() not in spellings]
    return "", [Panel("right", "Variants", phrases=found)] if found else []


def _examples(query: Query, limit: int) -> list[dict[str, Any]]:
    corpus, _ = sampled_if_frequent(query.corpus, query.pattern)
    return examples_in(corpus, query.pattern, limit).to_pylist()


def _explained(answer: Row) -> list[Panel]:
    figures = Table("", [("type", "type", ""), *COUNTS, ("score", "score", ".2f"), *FIGURES], [answer])
    neighbours = neighbour_panels(answer["neighbours"], answer["composed_neighbours"])
    return [verdict_panel(answer), Panel("top", figures=figures), *neighbours]


def _matching_phrases(query: Query) -> list[Panel]:
    corpus, note = sampled_if_frequent(query.corpus, query.pattern)
    found = fillers_in(corpus, query.pattern)
    if not len(found):
        raise InputError(explain_absence(query.corpus, query.pattern))
    figures = {"count": int(found["count"].to_numpy().sum()), "phrases": len(found)}
    table = Listing("", [("phrase", "text", ""), COUNTS[0]], found[:_MAX_ROWS].to_pylist(), name="phrases")
    return [
        Panel(
            "top", text=note, figures=Table("", [COUNTS[0], ("different phrases", "phrases", ",")], [figures])
        ),
        Panel("right", "What it matches", table=table),
    ]


def _grouping(field: Field) -> str:
    """Dates are grouped by their year. The name is one of the run's own, never the request's text."""
    return 'year("{}")'.format(field.name.replace('"', '""')) if field.is_date else field.name


def phrase_link(query: Query) -> Link:
    return Link(text="Its verdict and neighbours", view="phrase", parameters={"q": query.text})
