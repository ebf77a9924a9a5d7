"""The analogy a : a* :: b : b* as a paraphrase of W = {a*, b} for W* = {b*, a} (Lemma 2, Corollary 2.1)."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.papers.explain import summary
from addcomp_spark.papers.explain.error_terms import Events, paraphrase_error, rms
from addcomp_spark.papers.explain.linear import LinearEmbedding
from addcomp_spark.papers.explain.picks import WordSet
from addcomp_spark.papers.explain.questions import EXPLAINED, REPEATED_WORD, UNKNOWN_WORD, Question, Questions
from addcomp_spark.papers.explain.set_counts import SetCounts
from addcomp_spark.storage.layout import schema
from addcomp_spark.storage.store import Stats

_WORDS = ("a", "a_star", "b", "b_star")
ITEMS = schema(
    string=["section", *_WORDS, "status", "answer"],
    bool=["is_right"],
    int64=["rank", "picks", "picks_star"],
    float64=[*summary.FIGURES, "signed_tau"],
)
_CONTROL_SEED = 0
# Analogies whose sparse rows are held at once, and then those whose dense vectors are.
_SPARSE_BATCH, _DENSE_BATCH = 4096, 32

# The ids of a, a*, b and b*.
Ids = Sequence[int]


def sets_of(ids: Ids) -> tuple[WordSet, WordSet]:
    a, a_star, b, b_star = ids
    return tuple(sorted((a_star, b))), tuple(sorted((b_star, a)))


def explain(questions: Questions, counted: SetCounts, embedding: LinearEmbedding) -> dict[str, pa.Table]:
    lexicon = counted.counts.lexicon
    rows = [_describe(counted, question) for question in questions.items]
    asked = [row for row in rows if "ids" in row]
    answers, ranks = embedding.answer(np.array([row["ids"] for row in asked], np.int64))
    for row, answer, rank in zip(asked, lexicon.words.take(answers).to_pylist(), ranks, strict=True):
        row |= {"answer": answer, "rank": rank, "is_right": answer == row["b_star"]}
    explained = [row for row in asked if row["status"] == EXPLAINED]
    _add_controls(explained)
    for start in range(0, len(explained), _SPARSE_BATCH):
        batch = explained[start : start + _SPARSE_BATCH]
        sets = [words for row in batch for words in (*sets_of(row["ids"]), *row["control"])]
        events = counted.load(sets)
        for first in range(0, len(batch), _DENSE_BATCH):
            vectors = _decompose(events, embedding, batch[first : first + _DENSE_BATCH])
            progress.advance(start + first, len(explained))
    items = pa.Table.from_pylist(rows, ITEMS)
    if not questions.is_typed:
        return {"items": items, "sections": summary.by_section(items), "success": summary.by_success(items)}
    contexts = {"contexts": pa.table({"context": lexicon.words, **vectors[0]})} if explained else {}
    return {"items": items, **contexts}


def _describe(counted: SetCounts, question: Question) -> Stats:
    row: Stats = {"section": question.section, **dict(zip(_WORDS, question.words, strict=True))}
    if not question.ids or len(set(question.ids)) < len(_WORDS):
        return row | {"status": REPEATED_WORD if question.ids else UNKNOWN_WORD}
    sets = sets_of(question.ids)
    row["picks"], row["picks_star"] = map(counted.picks, sets)
    return row | {"ids": question.ids, "status": counted.status(*sets)}


def _add_controls(rows: list[Stats]) -> None:
    """Give each analogy the W* of another in its section: a set that its W is not meant to paraphrase."""
    sections, rng = defaultdict(list), np.random.default_rng(_CONTROL_SEED)
    for row in rows:
        sections[row["section"]].append(row)
    for members in sections.values():
        ring = [members[index] for index in rng.permutation(len(members))]
        for row, other in zip(ring, [*ring[1:], ring[0]], strict=True):
            control = sets_of(other["ids"])[1]
            row["control"] = [] if control in sets_of(row["ids"]) else [control]


def _decompose(events: Events, embedding: LinearEmbedding, rows: list[Stats]) -> list[dict[str, np.ndarray]]:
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
    embedded["error"] = embedded_error
    for index, row in enumerate(rows):
        row |= {f"embedded_{name}": np.linalg.norm(x[index]) for name, x in embedded.items()}
        row["residual"] = rms(residual[index])
        vectors[index]["residual"] = residual[index]
    return vectors


def _lemma_2(events: Events, row: Stats) -> dict[str, np.ndarray]:
    whole, other = sets_of(row["ids"])
    sizes, vectors = events.decompose(whole, other)
    row |= sizes | {"tau": abs(sizes["tau"]), "signed_tau": sizes["tau"]}
    for control in row["control"]:
        row["control_rho"] = rms(paraphrase_error(events.of(*whole), events.of(*control)))
    return vectors
