"""A word set against a word: Lemma 1, Theorem 4, and the best paraphrases under both divergences."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.papers.explain.error_terms import (
    cosine,
    dependence_error,
    divergence,
    expected,
    paraphrase_error,
    rms,
)
from addcomp_spark.papers.explain.explainer import EXPLAINED, UNKNOWN_WORD, Explainer, Row, Tables, schema
from addcomp_spark.papers.explain.picks import WordSet
from addcomp_spark.papers.explain.questions import Question
from addcomp_spark.papers.explain.set_counts import Events

ITEMS = schema(
    string=["words", "word", "status"],
    bool=["is_chosen"],
    int64=["picks", "word_picks", "rank", "reverse_rank"],
    float64=[
        *("error", "rho", "sigma", "tau", "chance_rho", "rho_sigma_cosine", "gap", "kl", "reverse_kl"),
        *("expected_word", "expected_sum", "expected_sigma", "expected_gap"),
    ],
)
BEST = schema(string=["words", "direction", "word"], int64=["rank"], float64=["kl"])
DIRECTIONS = ("forward", "reverse")
_BEST_WORDS = 10
# The divergences of this many words from their sets are held at once. Each batch reads the word matrix.
_CELLS_PER_BATCH = 8_000_000


def set_of(question: Question) -> WordSet:
    assert question.ids
    return tuple(sorted(question.ids[: len(question.ids) - question.has_target]))


def explain(explainer: Explainer) -> Tables:
    questions, lexicon = explainer.questions.items, explainer.set_counts.counts.lexicon
    rows = [_describe(explainer, question) for question in questions]
    chosen = [
        (row, question) for row, question in zip(rows, questions, strict=True) if row["status"] == EXPLAINED
    ]
    best: dict[str, list[Row]] = {}
    tables, step = {}, max(1, _CELLS_PER_BATCH // len(lexicon))
    for start in range(0, len(chosen), step):
        batch = chosen[start : start + step]
        words, events = _choose_words(explainer, batch, best)
        for (row, question), word in zip(batch, words, strict=True):
            figures, vectors = _decompose(events, set_of(question), word)
            row |= figures
            if explainer.questions.is_typed:
                tables["contexts"] = pa.table({"context": lexicon.words, **vectors})
        progress.advance(start + len(batch), len(chosen))
    ranked = [row for rows_of_set in best.values() for row in rows_of_set]
    return {"items": pa.Table.from_pylist(rows, ITEMS), "best": pa.Table.from_pylist(ranked, BEST), **tables}


def _describe(explainer: Explainer, question: Question) -> Row:
    size = len(question.words) - question.has_target
    row: Row = {"words": " ".join(question.words[:size]), "word": " ".join(question.words[size:]) or None}
    row |= {"is_chosen": not question.has_target, "status": UNKNOWN_WORD}
    if question.ids:
        sets = {"picks": set_of(question)} | (
            {"word_picks": question.ids[size:]} if question.has_target else {}
        )
        row |= {name: explainer.set_counts.picks(words) for name, words in sets.items()}
        row["status"] = explainer.status(*sets.values())
    return row


def _choose_words(
    explainer: Explainer, batch: list[tuple[Row, Question]], best: dict[str, list[Row]]
) -> tuple[list[int], Events]:
    """Rank all words for each set. Where no word was named, the best by KL(W ‖ w) is used."""
    set_counts, sets = explainer.set_counts, [set_of(question) for _, question in batch]
    words, spellings = [], set_counts.counts.lexicon.words
    for (row, question), kl in zip(batch, _divergences(explainer, sets), strict=True):
        word = question.ids[-1] if question.ids and question.has_target else -1
        own = kl[:, word].copy()
        kl[:, set_of(question)] = np.inf
        if word < 0:
            own = kl[:, word := int(kl[0].argmin())]
        row["rank"], row["reverse_rank"] = 1 + np.sum(kl < own[:, None], axis=1)
        row["word"], row["word_picks"] = spellings[word].as_py(), set_counts.picks((word,))
        best[row["words"]] = list(_best(row["words"], kl, spellings))
        words.append(word)
    return words, set_counts.load(explainer.model, [*sets, *((word,) for word in words)])


def _divergences(explainer: Explainer, sets: list[WordSet]) -> np.ndarray:
    """By set, direction and word. Words that never have a neighbour are infinitely far."""
    model, events = explainer.model, explainer.set_counts.load(explainer.model, sets)
    induced = np.array([events.of(*words).induced for words in sets])
    partitions = explainer.set_counts.counts.matrix("word").partitions()
    kl = np.hstack([model.divergences(rows, induced) for _, rows in partitions])
    kl[:, model.totals == 0] = np.inf
    return kl.transpose(2, 0, 1)


def _best(words: str, kl: np.ndarray, spellings: pa.Array) -> Iterator[Row]:
    for direction, values in zip(DIRECTIONS, kl, strict=True):
        order = np.argsort(values, kind="stable")[:_BEST_WORDS]
        for rank, word in enumerate(order[np.isfinite(values[order])], 1):
            yield {
                "words": words,
                "direction": direction,
                "word": spellings[word].as_py(),
                "rank": rank,
                "kl": values[word],
            }


def _decompose(events: Events, words: WordSet, word: int) -> tuple[Row, dict[str, np.ndarray]]:
    """PMI_* = Σ PMI_i + ρ + σ − τ, and the same in expectation under p̃(c | W)."""
    model, whole, target = events.model, events.of(*words), events.of(word)
    members = [events.of(member) for member in words]
    pmi, pmi_sum = model.pmi(target), np.sum([model.pmi(member) for member in members], axis=0)
    rho, sigma, tau = (
        paraphrase_error(whole, target),
        model.sigma(whole, members),
        dependence_error(whole, members),
    )
    kl = divergence(whole, target)
    expected_word, expected_sum, expected_sigma = (expected(whole, x) for x in (pmi, pmi_sum, sigma))
    figures = {
        "error": rms(pmi - pmi_sum),
        "rho": rms(rho),
        "sigma": rms(sigma),
        "tau": tau,
        "chance_rho": events.chance_rho(words, (word,)),
        "rho_sigma_cosine": cosine(rho, sigma - tau),
        "gap": np.abs(pmi - (pmi_sum + rho + sigma - tau)).max(),
        "kl": kl,
        "reverse_kl": divergence(target, whole),
        "expected_word": expected_word,
        "expected_sum": expected_sum,
        "expected_sigma": expected_sigma,
        "expected_gap": abs(expected_word - (expected_sum - kl + expected_sigma - tau)),
    }
    vectors = {
        "p": whole.induced,
        "p_star": target.induced,
        "error": pmi - pmi_sum,
        "rho": rho,
        "sigma": sigma,
    }
    return figures, vectors
