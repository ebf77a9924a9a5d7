"""The answer on one phrase: its verdict and figures, and what shows why."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from addcomp_spark.embeddings.loading import open_model
from addcomp_spark.embeddings.stored import load_embedding
from addcomp_spark.embeddings.term_weights import main_model
from addcomp_spark.model.model import Model
from addcomp_spark.model.neighbours import is_part_or_holds
from addcomp_spark.phrases.single import Phrase
from addcomp_spark.phrases.stored import TRANSFORM
from addcomp_spark.phrases.verdict import reason
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.stored import read_terms
from addcomp_spark.vectors.stored import Vectors
from addcomp_spark.vectors.transforms import parse_transform

Rows = list[dict[str, Any]]

NEIGHBOURS = 8
# Some of the nearest entries are parts of the phrase, or hold it.
_NEIGHBOURS_FETCHED = 60


def explanation(phrase: Phrase, top: int | None, model: Model | None = None) -> dict[str, Any]:
    figures = phrase.figures
    answer = {"phrase": phrase.text, "verdict": figures["verdict"], "reason": reason(figures)}
    return answer | figures | _as_term(phrase) | _neighbours(phrase, model) | _mispredicted(phrase, top)


def _as_term(phrase: Phrase) -> dict[str, Any]:
    terms = read_terms(phrase.counts.store)
    if (index := pc.index(terms["term"], phrase.text).as_py()) >= 0:
        return {"rank": index + 1, "of": len(terms)} | terms.slice(index, 1).to_pylist()[0]
    return dict.fromkeys(("rank", "type", "score", "gain")) | {
        "of": len(terms),
        "term": phrase.text,
        "surface": phrase.text,
        "words": len(phrase.text.split(" ")),
        "documents": phrase.documents,
        "listed": False,
    }


def _neighbours(phrase: Phrase, model: Model | None) -> dict[str, Rows]:
    store = phrase.counts.store
    if (name := main_model(store)) is None:
        return {"neighbours": [], "composed_neighbours": []}
    model = model or open_model(store, name, only_vectors=True)
    [own], [composed] = neighbours_of(store, model, [phrase.text], phrase.contexts[[0]])
    return {"neighbours": own, "composed_neighbours": composed}


def neighbours_of(
    store: RunStore, model: Model, phrases: Sequence[str], contexts: csr_array
) -> tuple[list[Rows], list[Rows]]:
    """Of the vector that each phrase's row of contexts gives, and of the sum of its words' vectors."""
    own = contexts @ store.load(_context_factor)
    composed = np.array([model.sum(phrase.split(" ")) for phrase in phrases])
    return _nearest(model, own, phrases), _nearest(model, composed, phrases)


def _context_factor(store: RunStore) -> np.ndarray:
    return load_embedding(store, main_model(store)).contexts()


def _nearest(model: Model, vectors: np.ndarray, phrases: Sequence[str]) -> list[Rows]:
    known = np.flatnonzero(vectors.any(axis=1))
    nearest: list[Rows] = [[] for _ in phrases]
    for index, found in zip(known, model.similar(list(vectors[known]), _NEIGHBOURS_FETCHED), strict=True):
        words = phrases[int(index)].split(" ")
        nearest[index] = [row for row in found if not is_part_or_holds(words, row["text"])][:NEIGHBOURS]
    return nearest


def _mispredicted(phrase: Phrase, top: int | None) -> dict[str, Rows]:
    """The contexts in which the natural vector most exceeds the composed one, and the reverse."""
    natural, composed = phrase.vectors(Vectors(phrase.counts, parse_transform(TRANSFORM)))
    words, difference, counts = phrase.counts.lexicon.words, natural - composed, phrase.contexts.toarray()
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    def contexts(sign: int) -> Rows:
        return [
            {"context": words[i].as_py(), "difference": float(difference[i])}
            | dict(zip(("in_phrase", "in_s", "in_t"), shares[:, i].tolist(), strict=True))
            for i in np.argsort(-sign * difference, kind="stable")[: top or None]
            if sign * difference[i] > 0 and counts[:, i].any()
        ]

    return {"under_predicted": contexts(1), "over_predicted": contexts(-1)}
