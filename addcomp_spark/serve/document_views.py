"""The server's answers about documents: a search, one document, and two parts of the corpus compared."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from logging import LogRecord

import numpy as np

from addcomp_spark import progress
from addcomp_spark.documents.frequencies import counts_by_document
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.errors import InputError
from addcomp_spark.exploring.differences import differences
from addcomp_spark.exploring.evidence import Leading
from addcomp_spark.exploring.examples import examples_in
from addcomp_spark.exploring.patterns import Pattern
from addcomp_spark.report.comparison import leading_sections, shifted_table, side_panels
from addcomp_spark.report.content import Column, Link, Listing, Panel, Piece, Row, Table, parts_of
from addcomp_spark.serve.phrase_views import Answer, phrase_link
from addcomp_spark.serve.query import MAX_LENGTH, Query
from addcomp_spark.serve.sampling import sampled
from addcomp_spark.storage import layout

_MAX_FOUND, _MAX_LISTED = 30, 1000
_MAX_FIELDS_LISTED = 3
_SENTENCES_PER_PAGE = 200
_MAX_SENTENCE_LENGTH = 50_000
_MAX_DOCUMENT_TOKENS = 2_000_000
_COMPARED_SENTENCES = 10
_SIDES = "this part", "the other"
# Of the parameters that choose those. They are apart from the filter, which stays in force from view to view.
_PREFIXES = "part.", "against."


def documents(query: Query) -> Answer:
    """The best documents for a query or, without one, the first that pass the filter."""
    if not query.text:
        return "Documents", [_first_documents(query)]
    search = _ranked_documents if query.run.has(layout.SEARCH) else _documents_with_words
    return f"Documents about “{query.text}”", [search(query)]


def _first_documents(query: Query) -> Panel:
    numbers = np.flatnonzero(query.corpus.chosen)
    found = [
        {"document": n, "tokens": int(query.run.documents.tokens[n])} for n in numbers[:_MAX_LISTED].tolist()
    ]
    note = f"The first {len(found):,} of {len(numbers):,}. Search or filter for the others."
    return _document_panel(query, note if len(found) < len(numbers) else "", found, ("tokens", "tokens", ","))


def _ranked_documents(query: Query) -> Panel:
    with _warnings() as notes:  # They tell of words that were respelled or not found.
        found = query.run.searcher.search(query.text, top=_MAX_FOUND, where=query.where())
    for row in found:
        row["at"] = " ".join(row["passage"].removeprefix("… ").split(" ")[:5])[:MAX_LENGTH]
        row["passage"] = _pieces(row["passage"], [], row["matches"])
    notes.append("The best come first" if found else "No document that passes the filter matches")
    text = "".join(f"{note}. " for note in notes)
    return _document_panel(query, text, found, ("passage", "passage", ""), ("score", "score", ".2f"))


def _documents_with_words(query: Query) -> Panel:
    """For a run without the stage `search`: the documents that have each word, by the index of words."""
    patterns = [Pattern(word, [word]) for word in set(query.pattern.words or [])] or [query.pattern]
    uses = reduce(np.minimum, (counts_by_document(query.corpus, pattern) for pattern in patterns))
    best = np.argsort(-uses, kind="stable")[:_MAX_FOUND].tolist()
    found = [{"document": number, "uses": int(uses[number])} for number in best if uses[number]]
    result = "These have all its words, most often first." if found else "No document has all its words."
    command = shlex.join(["addcomp", "search", str(query.run.root), "any"])
    remedy = f"To search by meaning and by word stems too, run `{command}` once, and reload this page."
    return _document_panel(query, f"{result} {remedy}", found, ("uses of each word, at least", "uses", ","))


def _document_panel(query: Query, text: str, found: Sequence[Row], *columns: Column) -> Panel:
    """Each row names a ``document`` by its number, and may say ``at`` which text to open it."""
    names = [field.name for field in query.run.fields[:_MAX_FIELDS_LISTED]]
    rows = []
    for row, stored in zip(found, query.run.documents.rows(row["document"] for row in found), strict=True):
        parameters = {"number": row["document"], "at": row.get("at", "")}
        link = Link(text=_name(stored), view="document", parameters=parameters)
        rows.append({**row, "document": link, **{f"field.{name}": stored[name] for name in names}})
    fields = [(name, f"field.{name}", "") for name in names]
    every = [("document", "document", ""), *fields, *columns]
    table = Listing("", every, rows, name="documents", opens_phrases=False)
    return Panel("top", text=text, table=table if rows else None)


def document(query: Query) -> Answer:
    """A page of its sentences, with the terms as links. ``at`` is a piece of the sentence to open it at."""
    stored, number = query.run.documents, query.number("number")
    if number is None or number >= len(stored):
        raise InputError(f"There is no such document. They are numbered from 0 to {len(stored) - 1:,}.")
    [row] = stored.rows([number])
    if row["tokens"] > _MAX_DOCUMENT_TOKENS:
        raise InputError(
            f"This document has {row['tokens']:,} tokens, and {_MAX_DOCUMENT_TOKENS:,} can be shown."
        )
    sought, start = query.parameters.get("at"), query.number("start") or 0
    if sought:
        texts = (sentence.text for sentence in stored.sentences(number))
        found = next((index for index, text in enumerate(texts) if sought in text), 0)
        start = found - found % _SENTENCES_PER_PAGE
    sentences = stored.sentences(number, start, start + _SENTENCES_PER_PAGE + 1)
    passage = [
        _sentence(query, each.text[:_MAX_SENTENCE_LENGTH], sought) for each in sentences[:_SENTENCES_PER_PAGE]
    ]

    def turn(text: str, step: int) -> list[Link]:
        parameters = {"number": number, "start": max(0, start + step)}
        return [Link(text=text, view="document", parameters=parameters)]

    earlier = turn("Earlier sentences", -_SENTENCES_PER_PAGE) if start else []
    later = turn("Later sentences", _SENTENCES_PER_PAGE) if len(sentences) > _SENTENCES_PER_PAGE else []
    columns = [(name, name, "," if name == "tokens" else "") for name in row if name != "title"]
    return _name(row), [
        Panel("top", figures=Table("", columns, [row]), links=earlier),
        Panel("top", passage=passage, links=later),
    ]


def compare(query: Query) -> Answer:
    """What two parts use differently or, for one word or term, its sentences in each."""
    if query.where("part.") is None:
        return "Compare two parts", [Panel("top", text="Choose the documents of this part by their fields.")]
    stored = query.run.documents
    first, against = (stored.select(query.where(prefix)) for prefix in _PREFIXES)
    sides = [Subcorpus(stored, first), Subcorpus(stored, against & ~first)]
    if not all(side.tokens for side in sides):
        raise InputError("One of the parts has no text of its own. Change the conditions.")
    kept = {key: value for key, value in query.parameters.items() if key.startswith(_PREFIXES)}
    if query.text:
        quotes = [examples_in(side, query.pattern, _COMPARED_SENTENCES).to_pylist() for side in sides]
        links = [Link(text="All that differs", view="compare", parameters=kept), phrase_link(query)]
        return f"“{query.text}” in both parts", [Panel("top", links=links), *side_panels(_SIDES, quotes)]
    samples = list(map(sampled, sides))
    found = differences(samples)
    sections, shifted = leading_sections(found, _SIDES), shifted_table(Leading.of(found).shifted, _SIDES)
    sizes = [
        f"{sample.tokens:,} tokens" + f", sampled from {side.tokens:,}" * (sample is not side)
        for sample, side in zip(samples, sides, strict=True)
    ]
    summary = f"This part has {sizes[0]}. The other has {sizes[1]}."
    panels = [Panel("top", text=summary if sections else f"{summary} Nothing differs clearly.")]
    for section, listing in zip(sections, parts_of(sections, Listing), strict=True):
        shown = shifted if section.name == "shifted" else listing
        rows = [
            {**row, "text": Link(text=row["text"], view="compare", parameters=kept | {"q": row["text"]})}
            for row in shown.rows[:_MAX_LISTED]
        ]
        note = f"These are the first of {len(listing.rows):,}." if len(rows) < len(listing.rows) else ""
        table = replace(listing, columns=shown.columns, rows=rows, opens_phrases=False, note=note)
        panels.append(Panel("top", section.title, section.introduction, table=table))
    return "What differs", panels


@contextmanager
def _warnings() -> Iterator[list[str]]:
    """The messages that the library logs meanwhile. They are kept from the terminal."""
    messages: list[str] = []

    def keep(record: LogRecord) -> bool:
        messages.append(record.getMessage())
        return False

    progress.log.addFilter(keep)
    try:
        yield messages
    finally:
        progress.log.removeFilter(keep)


def _name(row: Row) -> str:
    return row["title"] or str(row["id"])


def _sentence(query: Query, text: str, sought: str | None) -> list[Piece]:
    is_sought = sought is not None and sought != "" and sought in text
    return _pieces(text, query.run.segmenter.spans(text), [(0, len(text))] * is_sought)


def _pieces(
    text: str, terms: Iterable[tuple[str, int, int]], marks: Iterable[tuple[int, int]]
) -> list[Piece]:
    """The text, cut wherever a term or a marked span starts or ends."""
    term_at, marks = {(start, end): term for term, start, end in terms}, list(marks)
    cuts = sorted({0, len(text), *(cut for span in (*term_at, *marks) for cut in span)})
    return [
        (text[start:end], term_at.get((start, end)), any(left <= start < right for left, right in marks))
        for start, end in pairwise(cuts)
    ]
