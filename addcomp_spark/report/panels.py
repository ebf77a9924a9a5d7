"""The parts of a phrase's view that a file and the server share."""

from collections.abc import Sequence

from addcomp_spark.phrases.verdict import reason
from addcomp_spark.report.content import Column, Panel, Row
from addcomp_spark.text.identifiers import holds_identifier

COUNTS: list[Column] = [("count", "count", ","), ("documents", "documents", ",")]
FIGURES: list[Column] = [
    (key, key, ".2f") for key in ("compositionality", "bias", "bound", "noise", "weight")
]
# What a figure means, by the key of its column.
LEGEND = {
    "verdict": "literal if adding its words' vectors gives its meaning, idiomatic if that gives another, "
    "partly in between, and unknown if it is too rare to tell.",
    "score": "the higher, the surer it is that the corpus uses these words as one unit.",
    "npmi": "how strongly its words attract each other, from 0 for chance to 1 for always together.",
    "compositionality": "about 1 if it has the contexts that its parts usually have, and 0 if it has none.",
    "bias": "the distance between its own vector and the average of its parts'. Vectors are about 1 long.",
    "bound": "the largest bias that the theory expects, given how often its parts occur apart.",
    "noise": "how far its own vector is uncertain, because the corpus is a sample.",
    "weight": "the share of its own vector in the model's vector for it. The rest comes from its words.",
    "keyness": "the log-likelihood ratio of its two counts. It is negative if the first side uses it more.",
    "shift": "the distance between its contexts on the two sides, from 0 for the same to at most 1.",
}
_MAX_PHRASE_LENGTH = 200


def can_be_listed(phrase: str) -> bool:
    """Addresses and long ids may be private, and a page is for sharing."""
    return len(phrase) <= _MAX_PHRASE_LENGTH and not holds_identifier(phrase)


def verdict_panel(figures: Row) -> Panel:
    return Panel("top", text=reason(figures), verdict=figures["verdict"])


def neighbour_panels(own: Sequence[Row], composed: Sequence[Row] = ()) -> list[Panel]:
    """What is nearest to a word's or a phrase's own vector, and to the sum of a phrase's words."""
    titled = {"Nearest in meaning": own, "Nearest to the sum of its words": composed}
    return [
        Panel("right", title, phrases=[row["text"] for row in rows]) for title, rows in titled.items() if rows
    ]
