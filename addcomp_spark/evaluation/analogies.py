"""The share of analogies that are answered correctly (section 6.2).

A data set has few distinct terms, so their cosines with the candidates are computed once, and each question
only combines three rows of them.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from addcomp_spark.evaluation.bootstrap import accuracy
from addcomp_spark.evaluation.coverage import Coverage, encodable_items
from addcomp_spark.evaluation.results import Result
from addcomp_spark.evaluation.systems import System
from addcomp_spark.model.ranking import OBJECTIVES
from addcomp_spark.model.vocabulary import Vocabulary

_MAX_TERMS = 2048
_QUESTIONS_PER_BATCH = 128


def score_analogies(coverage: Coverage, system: System, candidates: Collection[str]) -> Iterator[Result]:
    """Answers come from the words among ``candidates`` and from the questions' own terms.

    Over every item, a question that the system cannot encode is wrong.
    """
    is_word = np.array([word in candidates for word in system.vocabulary.ids])

    def answered(asked: np.ndarray) -> np.ndarray:
        is_right = np.zeros((len(OBJECTIVES), len(asked)), bool)
        if questions := list(compress(coverage.dataset.items, asked)):
            is_right[:, asked] = _are_right(system, questions, is_word)
        return is_right

    encodable = encodable_items(coverage.dataset, system)
    covered = answered(coverage.shared)
    every = covered if np.array_equal(encodable, coverage.shared) else answered(encodable)
    for section, members in coverage.sections().items():
        for number, objective in enumerate(OBJECTIVES):
            scores = accuracy(covered[number, members & coverage.shared]), accuracy(every[number, members])
            yield coverage.result(system.name, section, members, objective, *scores)


def _are_right(system: System, questions: Sequence[tuple[str, ...]], is_word: np.ndarray) -> np.ndarray:
    """By objective and question."""
    ids = _number_terms(system.vocabulary, (text for question in questions for text in question))
    texts = {id_: text for text, id_ in ids.items()}
    others = np.array([id_ for id_ in texts if id_ >= len(is_word)], int)
    is_candidate = np.append(is_word, np.ones(len(others), bool))
    is_candidate[list(texts)] = True

    def blocks(queries: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        yield from system.cosines(queries)
        for start in range(0, len(others), _MAX_TERMS):
            block = others[start : start + _MAX_TERMS]
            yield block, queries @ system.encode([texts[id_] for id_ in block]).T

    def answer(asked: np.ndarray) -> np.ndarray:
        distinct, rows = np.unique(asked, return_inverse=True)
        if len(distinct) > _MAX_TERMS:
            return np.hstack([answer(half) for half in np.array_split(asked, 2)])
        queries = system.encode([texts[id_] for id_ in distinct])
        return _best_answers(asked, rows, blocks(queries), is_candidate)

    numbered = np.array([[ids[text] for text in question] for question in questions])
    return answer(numbered[:, :3]) == numbered[:, 3]


def _number_terms(vocabulary: Vocabulary, texts: Iterable[str]) -> dict[str, int]:
    """A word keeps its id. Phrases and unknown words are numbered after the words."""
    ids: dict[str, int] = {}
    others: dict[tuple[str, ...], int] = {}
    for text in dict.fromkeys(texts):
        words = tuple(vocabulary.words(text))
        if len(words) == 1 and words[0] in vocabulary.ids:
            ids[text] = vocabulary.ids[words[0]]
        else:
            ids[text] = others.setdefault(words, len(vocabulary.ids) + len(others))
    return ids


def _best_answers(
    asked: np.ndarray,
    rows: np.ndarray,
    blocks: Iterator[tuple[np.ndarray, np.ndarray]],
    is_candidate: np.ndarray,
) -> np.ndarray:
    """``asked`` holds the ids of a, b and c, which are no answers, and ``rows`` their rows in each block."""
    shape = len(OBJECTIVES), len(asked)
    answers, highest = np.full(shape, -1), np.full(shape, -np.inf, np.float32)
    for ids, cosines in blocks:
        ids, cosines = ids[is_candidate[ids]], cosines.compress(is_candidate[ids], axis=1)
        columns = np.full(len(is_candidate), -1)
        columns[ids] = np.arange(len(ids))
        for start in range(0, len(asked) if len(ids) else 0, _QUESTIONS_PER_BATCH):
            batch = slice(start, start + _QUESTIONS_PER_BATCH)
            a, b, c = cosines[rows[batch].T]
            own = columns[asked[batch]]
            for number, objective in enumerate(OBJECTIVES.values()):
                scores = objective(a, b, c)
                scores[np.nonzero(own >= 0)[0], own[own >= 0]] = -np.inf
                winners = scores.argmax(axis=1)
                won = scores[np.arange(len(scores)), winners]
                is_better = won > highest[number, batch]
                highest[number, batch][is_better] = won[is_better]
                answers[number, batch][is_better] = ids[winners[is_better]]
    return answers
