"""Exact search of a run's documents, on one machine."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.documents.table import Documents, Where
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.requests import require_text
from addcomp_spark.search.acronyms import Acronyms
from addcomp_spark.search.bm25 import QueryTerms, WordScores
from addcomp_spark.search.fusion import best_passage_of, fuse, z_scores
from addcomp_spark.search.index import SearchIndex
from addcomp_spark.search.queries import ParsedQuery, Term, parse_queries
from addcomp_spark.search.scoring import best_passages, cosines, highest
from addcomp_spark.search.snippets import snippet
from addcomp_spark.storage.store import RunStore

RANKINGS = "both", "words", "vectors"
# Plain BM25 on whole documents, which ``evaluate`` shows beside those.
BASELINE = "BM25"
DEFAULT_TOP = 10
# In pairs of a query and a passage: how many share their postings, and how many are scored at once.
# Scores by words should fit the processor's cache, but vectors are read once for all the queries.
_GROUP_CELLS, _WORD_CELLS, _VECTOR_CELLS = 1 << 27, 1 << 19, 1 << 23


class Ranking(NamedTuple):
    documents: np.ndarray  # their numbers, the best first
    scores: np.ndarray


class Searcher:
    """It only reads the run, and keeps what it has read for the next query."""

    def __init__(self, store: RunStore) -> None:
        self.documents, self._index = store.load(Documents), SearchIndex(store)
        self._rules, self._acronyms = run_rules(store).rules, store.load(Acronyms)

    def search(
        self, query: str, *, top: int = DEFAULT_TOP, by: str = "both", where: Where = None
    ) -> list[dict[str, Any]]:
        """Rows of ``document``, ``id``, ``title``, ``score``, ``passage`` and its ``matches``."""
        if not self._rules.words(require_text(query)):
            raise InputError(f"{query!r} holds no word. Give a word, a phrase or a question.")
        [parsed] = self._parse([query])
        if taken := [f"{meant!r} in place of {word!r}" for word, meant in parsed.unknown.items() if meant]:
            progress.log.warning("Searching for %s", some_of(taken))
        if missing := [f"{word!r:.60}" for word, meant in parsed.unknown.items() if not meant]:
            progress.log.warning("No document has %s", some_of(missing))
        if parsed.expansions and by != "vectors":
            progress.log.info("Also searching for %s", some_of(list(map(repr, parsed.expansions))))
        return self._rows(parsed, top, by, self.documents.select(where))

    def like(
        self, document_id: str | int, *, top: int = DEFAULT_TOP, by: str = "both", where: Where = None
    ) -> list[dict[str, Any]]:
        """The same with a document's text as the query. That document is left out."""
        is_named = pc.equal(self.documents.table(["id"])["id"].cast(pa.string()), str(document_id)).to_numpy()
        if not is_named.any():
            raise InputError(f"No document has the id {document_id!r}. Every search shows the ids.")
        sentences = self.documents.sentences(int(is_named.argmax()))
        [parsed] = self._parse(["\n".join(each.text for each in sentences)])
        return self._rows(parsed, top, by, self.documents.select(where) & ~is_named)

    def rank(self, texts: Sequence[str], *, top: int, by: str, where: Where = None) -> Iterator[Ranking]:
        """For each of many queries. ``by`` may be the ``BASELINE`` too."""
        index = self._index
        queries, allowed = self._parse(texts), self.documents.select(where)[index.documents]
        if by == BASELINE:
            queries = [query._replace(terms=[Term(form.stem) for form in query.forms]) for query in queries]
        cells = _WORD_CELLS if by == BASELINE else _VECTOR_CELLS
        for group in _slices(len(queries), _GROUP_CELLS // len(index.owners)):
            terms = QueryTerms(queries[group], index)
            if by == "words":
                from addcomp_spark.search.compiled import best_documents  # It brings Numba.

                yield from starmap(Ranking, best_documents(terms, allowed, int(top)))
                continue
            for chosen in _slices(len(queries[group]), cells // len(index.owners)):
                for scores in self._scores(queries[group][chosen], WordScores(terms, chosen), by, allowed)[0]:
                    best = highest(scores, int(top))
                    yield Ranking(index.documents[best], scores[best])

    def _parse(self, texts: Sequence[str]) -> list[ParsedQuery]:
        return parse_queries(texts, self._rules, self._index, self._acronyms)

    def _scores(
        self, queries: Sequence[ParsedQuery], words: WordScores, by: str, allowed: np.ndarray
    ) -> tuple[np.ndarray, Any]:
        """Those of the documents, with -inf for one that is not found, and those of the passages."""
        index = self._index
        if by in ("words", BASELINE) or not allowed.any():
            scores = words.of_whole_documents(plain=True) if by == BASELINE else words.of_documents()
            np.putmask(scores, (scores <= 0) | ~allowed, -np.inf)
            return scores, words.of_passages
        vectors = np.array([self._vector(query, is_expanded=by == "both") for query in queries])
        of_passages = cosines(vectors, index)
        if by == "vectors":
            scores = best_passages(of_passages, index)
        else:
            scores = fuse(words, vectors, of_passages, index, allowed)
            of_passages = z_scores(of_passages) + z_scores(words.of_passages)
        has_words = np.array([bool(query.forms) for query in queries])
        return np.where(allowed & has_words[:, None], scores, -np.inf), of_passages

    def _vector(self, query: ParsedQuery, *, is_expanded: bool) -> np.ndarray:
        encode = self._index.table.encode
        vector = encode([form.form for form in query.forms])
        for phrase, share in query.expansions.items() if is_expanded else ():
            vector = unit(vector + share * encode(self._rules.words(phrase)))
        return vector

    def _rows(self, query: ParsedQuery, top: int, by: str, allowed: np.ndarray) -> list[dict[str, Any]]:
        index = self._index
        terms = QueryTerms([query], index)
        [scores], [of_passages] = self._scores(
            [query], WordScores(terms, slice(1)), by, allowed[index.documents]
        )
        best = highest(scores, int(top))
        weights = terms.stem_weights()
        numbers = index.documents[best].tolist()
        fields = self.documents.take(numbers).select(["id", "title"]).to_pylist()
        passages = best_passage_of(best, of_passages, index)
        return [
            {"document": number, **own, "score": float(score), **self._snippet(passage, weights)}
            for number, own, score, passage in zip(numbers, fields, scores[best], passages, strict=True)
        ]

    def _snippet(self, passage: int, weights: dict[str, float]) -> dict[str, Any]:
        passages = self._index.passages
        block = passages["blocks"][passage]
        sections = np.unique(passages["sections"][passages["blocks"] == block])
        stored = replace(
            self.documents.parts[block].block, sections=sections == passages["sections"][passage]
        )
        start, stop = int(passages["starts"][passage]), int(passages["stops"][passage])
        return snippet(stored, start, stop, weights, self._rules.language)


def _slices(length: int, step: int) -> list[slice]:
    step = max(1, step)
    return [slice(start, start + step) for start in range(0, length, step)]
