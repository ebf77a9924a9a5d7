"""The sentences and neighbours that a report's file holds. The server looks them up instead."""

from __future__ import annotations

from collections.abc import Sequence
from heapq import nlargest
from operator import itemgetter

from addcomp_spark.exploring.examples import short_examples
from addcomp_spark.model.model import Model
from addcomp_spark.report.content import Listing, Panel, Row
from addcomp_spark.report.meanings import nearest
from addcomp_spark.report.panels import SHOWN_NEIGHBOURS, can_be_listed, neighbour_panels
from addcomp_spark.storage.store import RunStore

# Of the first listing, so many leading rows get details. Of the others, fewer do.
_LEADING_ROWS, _OTHER_LEADING_ROWS = 1200, 100
# So do a listing's commonest rows, under each value of its filter.
_COMMONEST_ROWS = 100
_EXAMPLES, _EXAMPLES_OF_NEIGHBOURS = 3, 1


def phrase_details(
    store: RunStore, listings: Sequence[Listing], model: Model | None
) -> dict[str, list[Panel]]:
    """For the rows that a reader is likeliest to choose, and then a sentence for each of their neighbours."""
    rows = {row[each.columns[0][1]]: row for each in reversed(listings) for row in each.rows}
    chosen = list(filter(can_be_listed, _likeliest(listings)))
    own = nearest(model, chosen) if model else {}
    composed = nearest(model, [text for text in chosen if " " in text], composed=True) if model else {}
    neighbours = [
        text for each in chosen for near in (own, composed) for text in near.get(each, [])[:SHOWN_NEIGHBOURS]
    ]
    phrases = list(dict.fromkeys([*chosen, *(text for text in neighbours if text in rows)]))
    details = {}
    for index, (phrase, examples) in enumerate(
        zip(phrases, short_examples(store, phrases, _EXAMPLES), strict=True)
    ):
        shown = examples if index < len(chosen) else examples[:_EXAMPLES_OF_NEIGHBOURS]
        details[phrase] = [
            *_verdict(rows[phrase]),
            Panel("left", "Sentences", examples=shown),
            *neighbour_panels(own.get(phrase, []), composed.get(phrase, [])),
        ]
    return details


def _likeliest(listings: Sequence[Listing]) -> list[str]:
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


def _verdict(row: Row) -> list[Panel]:
    return []
