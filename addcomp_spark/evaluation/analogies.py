"""The share of analogies that are answered rightly (section 6.2).

A data set has few distinct terms, so their cosines with the candidates are computed once, and each question
only combines three rows of them.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from addcomp_spark.evaluation.bootstrap import accuracy
from addcomp_spark.evaluation.coverage import Coverage
from addcomp_spark.evaluation.results import ALL, Result
from addcomp_spark.evaluation.systems import System
from addcomp_spark.model.composing import compose
from addcomp_spark.model.ranking import OBJECTIVES
from addcomp_spark.model.vocabulary import Term

_MOST_TERMS = 2048
_QUESTIONS_A_BATCH = 128


def score_analogies(coverage: Coverage, system: System, candidates: Collection[str]) -> Iterator[Result]:
    """Answers come from the words among ``candidates`` and from the questions' own terms, composed."""
    questions = coverage.shared_terms(system)
    is_right = np.zeros((len(OBJECTIVES), len(coverage.shared)), bool)
    if questions:
        is_word = np.array([word in candidates for word in system.vocabulary.ids])
        is_right[:, coverage.shared] = _are_right(system, questions, is_word)
    sections = {**coverage.named_sections(), ALL: np.ones_like(coverage.shared)}
    for section, members in sections.items():
        for objective, answers in zip(OBJECTIVES, is_right, strict=True):
            estimate = accuracy(answers[members & coverage.shared])
            yield coverage.result(system.name, section, members, objective, estimate)


def _are_right(system: System, questions: Sequence[tuple[Term, ...]], is_word: np.ndarray) -> np.ndarray:
    """By objective and question. A candidate's id is its word's, and phrases are numbered after the words."""
    terms = list(dict.fromkeys(term for question in questions for term in question))
    phrases = [term for term in terms if len(term) > 1]
    ids = {term: term[0] for term in terms} | {term: id_ for id_, term in enumerate(phrases, len(is_word))}
    by_id = {id_: term for term, id_ in ids.items()}
    is_candidate = np.append(is_word, np.ones(len(phrases), bool))
    is_candidate[list(by_id)] = True
    vectors = system.vectors(terms)

    def blocks(queries: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        yield from system.cosines(queries)
        for start in range(0, len(phrases), _MOST_TERMS):
            block = compose(vectors, phrases[start : start + _MOST_TERMS])
            yield len(is_word) + start + np.arange(len(block)), queries @ block.T

    def answer(asked: np.ndarray) -> np.ndarray:
        distinct, rows = np.unique(asked, return_inverse=True)
        if len(distinct) > _MOST_TERMS:
            return np.hstack([answer(half) for half in np.array_split(asked, 2)])
        queries = compose(vectors, [by_id[id_] for id_ in distinct.tolist()])
        return _best_answers(asked, rows, blocks(queries), is_candidate)

    numbered = np.array([[ids[term] for term in question] for question in questions])
    return answer(numbered[:, :3]) == numbered[:, 3]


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
        for start in range(0, len(asked) if len(ids) else 0, _QUESTIONS_A_BATCH):
            batch = slice(start, start + _QUESTIONS_A_BATCH)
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
