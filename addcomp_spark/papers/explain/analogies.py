"""The analogy a : a* :: b : b* as a paraphrase of W = {a*, b} for W* = {b*, a} (Lemma 2, Corollary 2.1)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.papers.explain import summary
from addcomp_spark.papers.explain.error_terms import (
    cosine,
    dependence_error,
    divergence,
    paraphrase_error,
    rms,
)
from addcomp_spark.papers.explain.explainer import (
    EXPLAINED,
    REPEATED_WORD,
    UNKNOWN_WORD,
    Explainer,
    Row,
    Tables,
    schema,
)
from addcomp_spark.papers.explain.linear import LinearEmbedding
from addcomp_spark.papers.explain.picks import WordSet
from addcomp_spark.papers.explain.questions import Question
from addcomp_spark.papers.explain.set_counts import Events

_WORDS = ("a", "a_star", "b", "b_star")
ITEMS = schema(
    string=["section", *_WORDS, "status", "answer"],
    bool=["is_right"],
    int64=["rank", "picks", "picks_star"],
    float64=[*summary.FIGURES, "signed_tau", "gap", "embedded_gap"],
)
_CONTROL_SEED = 0
# Analogies whose sparse rows are held at once, and then those whose dense vectors are.
_SPARSE_BATCH, _DENSE_BATCH = 4096, 32

# The ids of a, a*, b and b*.
Ids = Sequence[int]


def sets_of(ids: Ids) -> tuple[WordSet, WordSet]:
    a, a_star, b, b_star = ids
    return tuple(sorted((a_star, b))), tuple(sorted((b_star, a)))


def explain(explainer: Explainer, embedding: LinearEmbedding) -> Tables:
    questions, lexicon = explainer.questions.items, explainer.set_counts.counts.lexicon
    rows = [_describe(explainer, question) for question in questions]
    asked = [row for row in rows if "ids" in row]
    answers, ranks = embedding.answer(np.array([row["ids"] for row in asked], np.int64))
    for row, answer, rank in zip(asked, lexicon.words.take(answers).to_pylist(), ranks, strict=True):
        row |= {"answer": answer, "rank": rank, "is_right": answer == row["b_star"]}
    explained = [row for row in asked if row["status"] == EXPLAINED]
    _add_controls(explained)
    for start in range(0, len(explained), _SPARSE_BATCH):
        batch = explained[start : start + _SPARSE_BATCH]
        sets = [words for row in batch for words in (*sets_of(row["ids"]), *row["control"])]
        events = explainer.set_counts.load(explainer.model, sets)
        for first in range(0, len(batch), _DENSE_BATCH):
            vectors = _decompose(events, embedding, batch[first : first + _DENSE_BATCH])
            progress.advance(start + first, len(explained))
    items = pa.Table.from_pylist(rows, ITEMS)
    if not explainer.questions.is_typed:
        return {"items": items, "sections": summary.by_section(items), "success": summary.by_success(items)}
    return {"items": items} | (
        {"contexts": pa.table({"context": lexicon.words, **vectors[0]})} if explained else {}
    )


def _describe(explainer: Explainer, question: Question) -> Row:
    row: Row = {"section": question.section, **dict(zip(_WORDS, question.words, strict=True))}
    if not question.ids or len(set(question.ids)) < len(_WORDS):
        return row | {"status": REPEATED_WORD if question.ids else UNKNOWN_WORD}
    sets = sets_of(question.ids)
    row["picks"], row["picks_star"] = map(explainer.set_counts.picks, sets)
    return row | {"ids": question.ids, "status": explainer.status(*sets)}


def _add_controls(rows: list[Row]) -> None:
    """Give each analogy the W* of another in its section: a set that its W is not meant to paraphrase."""
    sections, rng = defaultdict(list), np.random.default_rng(_CONTROL_SEED)
    for row in rows:
        sections[row["section"]].append(row)
    for members in sections.values():
        ring = [members[index] for index in rng.permutation(len(members))]
        for row, other in zip(ring, [*ring[1:], ring[0]], strict=True):
            foreign = sets_of(other["ids"])[1]
            row["control"] = [] if foreign in sets_of(row["ids"]) else [foreign]


def _decompose(events: Events, embedding: LinearEmbedding, rows: list[Row]) -> list[dict[str, np.ndarray]]:
    """Fill in the rows' figures, and return their vectors."""
    vectors = [_lemma_2(events, row) for row in rows]
    error, rho, sigma = (np.array([own[name] for own in vectors]) for name in ("error", "rho", "sigma"))
    embedded_error = embedding.errors(np.array([row["ids"] for row in rows]))
    # The four words' PMI − C·w, added up with their signs.
    residual = error - embedded_error @ embedding.contexts.T
    embedded = {
        name: x @ embedding.inverse for name, x in {"rho": rho, "sigma": sigma, "residual": residual}.items()
    }
    embedded["tau"] = np.outer([row["signed_tau"] for row in rows], embedding.inverse.sum(axis=0))
    total = embedded["rho"] + embedded["sigma"] - embedded["tau"] - embedded["residual"]
    embedded["error"] = embedded_error
    for index, row in enumerate(rows):
        row |= {f"embedded_{name}": np.linalg.norm(x[index]) for name, x in embedded.items()}
        row["residual"] = rms(residual[index])
        row["embedded_gap"] = np.abs(embedded_error[index] - total[index]).max()
        vectors[index]["residual"] = residual[index]
    return vectors


def _lemma_2(events: Events, row: Row) -> dict[str, np.ndarray]:
    """PMI_b* − (PMI_a* − PMI_a + PMI_b) = ρ + (σ^W − σ^W*) − (τ^W − τ^W*)."""
    model, (a, a_star, b, b_star) = events.model, map(events.of, row["ids"])
    whole, other = (events.of(*words) for words in sets_of(row["ids"]))
    offset = model.pmi(a_star) - model.pmi(a)
    error, rho = model.pmi(b_star) - model.pmi(b) - offset, paraphrase_error(whole, other)
    sigma = model.sigma(whole, (a_star, b)) - model.sigma(other, (b_star, a))
    tau = dependence_error(whole, (a_star, b)) - dependence_error(other, (b_star, a))
    row |= {
        name: rms(x) for name, x in {"offset": offset, "error": error, "rho": rho, "sigma": sigma}.items()
    }
    row |= {"tau": abs(tau), "signed_tau": tau, "kl": divergence(whole, other)}
    row |= {
        "rho_sigma_cosine": cosine(rho, sigma - tau),
        "gap": np.abs(error - (rho + sigma - tau)).max(),
    }
    row["chance_rho"] = events.chance_rho(*sets_of(row["ids"]))
    for foreign in row["control"]:
        row["control_rho"] = rms(paraphrase_error(whole, events.of(*foreign)))
    return {"p": whole.induced, "p_star": other.induced, "error": error, "rho": rho, "sigma": sigma}
