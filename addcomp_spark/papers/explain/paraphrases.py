"""A word set against a word: Lemma 1, Theorem 4, and the best paraphrases under both divergences."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.papers.explain.error_terms import Events, divergence, expected
from addcomp_spark.papers.explain.picks import WordSet
from addcomp_spark.papers.explain.questions import EXPLAINED, UNKNOWN_WORD, Question, Questions
from addcomp_spark.papers.explain.set_counts import SetCounts
from addcomp_spark.storage.layout import schema
from addcomp_spark.storage.store import Stats

ITEMS = schema(
    string=["words", "word", "status"],
    int64=["picks", "word_picks", "rank", "reverse_rank"],
    float64=[
        *("error", "rho", "sigma", "tau", "chance_rho", "rho_sigma_cosine", "kl", "reverse_kl"),
        *("expected_word", "expected_sum", "expected_sigma"),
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


def explain(questions: Questions, counted: SetCounts) -> dict[str, pa.Table]:
    lexicon = counted.counts.lexicon
    rows = [_describe(counted, question) for question in questions.items]
    chosen = [pair for pair in zip(rows, questions.items, strict=True) if pair[0]["status"] == EXPLAINED]
    best: dict[str, list[Stats]] = {}
    tables, step = {}, max(1, _CELLS_PER_BATCH // len(lexicon))
    for start in range(0, len(chosen), step):
        batch = chosen[start : start + step]
        words, events = _choose_words(counted, batch, best)
        for (row, question), word in zip(batch, words, strict=True):
            sizes, vectors = events.decompose(set_of(question), (word,))
            row |= sizes | _theorem_4(events, set_of(question), word, vectors["sigma"])
            if questions.is_typed:
                tables["contexts"] = pa.table({"context": lexicon.words, **vectors})
        progress.advance(start + len(batch), len(chosen))
    ranked = [row for rows_of_set in best.values() for row in rows_of_set]
    return {"items": pa.Table.from_pylist(rows, ITEMS), "best": pa.Table.from_pylist(ranked, BEST), **tables}


def _describe(counted: SetCounts, question: Question) -> Stats:
    size = len(question.words) - question.has_target
    row: Stats = {"words": " ".join(question.words[:size]), "word": " ".join(question.words[size:]) or None}
    if not question.ids:
        return row | {"status": UNKNOWN_WORD}
    sets = {"picks": set_of(question)}
    if question.has_target:
        sets["word_picks"] = question.ids[size:]
    picks = {name: counted.picks(words) for name, words in sets.items()}
    return row | picks | {"status": counted.status(*sets.values())}


def _choose_words(
    counted: SetCounts, batch: list[tuple[Stats, Question]], best: dict[str, list[Stats]]
) -> tuple[list[int], Events]:
    """Rank all words for each set. Where no word was named, the best by KL(W ‖ w) is used."""
    sets = [set_of(question) for _, question in batch]
    words, spellings = [], counted.counts.lexicon.words
    for (row, question), kl in zip(batch, _divergences(counted, sets), strict=True):
        word = question.ids[-1] if question.ids and question.has_target else -1
        own = kl[:, word].copy()
        kl[:, set_of(question)] = np.inf
        if word < 0:
            own = kl[:, word := int(kl[0].argmin())]
        row["rank"], row["reverse_rank"] = 1 + np.sum(kl < own[:, None], axis=1)
        row["word"], row["word_picks"] = spellings[word].as_py(), counted.picks((word,))
        best[row["words"]] = list(_best(row["words"], kl, spellings))
        words.append(word)
    return words, counted.load([*sets, *((word,) for word in words)])


def _divergences(counted: SetCounts, sets: list[WordSet]) -> np.ndarray:
    """By set, direction and word. Words that never have a neighbour are infinitely far."""
    model, events = counted.model, counted.load(sets)
    induced = np.array([events.of(*words).induced for words in sets])
    partitions = counted.counts.matrix("word").partitions()
    kl = np.hstack([model.divergences(rows, induced) for _, rows in partitions])
    kl[:, model.totals == 0] = np.inf
    return kl.transpose(2, 0, 1)


def _best(words: str, kl: np.ndarray, spellings: pa.Array) -> Iterator[Stats]:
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


def _theorem_4(events: Events, words: WordSet, word: int, sigma: np.ndarray) -> Stats:
    """The other terms of Lemma 1 in expectation under p̃(c | W), and the reverse divergence."""
    model, whole, target = events.model, events.of(*words), events.of(word)
    return {
        "expected_word": expected(whole, model.pmi_sum([target])),
        "expected_sum": expected(whole, model.pmi_sum(list(map(events.of, words)))),
        "expected_sigma": expected(whole, sigma),
        "reverse_kl": divergence(target, whole),
    }
