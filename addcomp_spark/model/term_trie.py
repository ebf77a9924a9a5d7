"""Finding a model's terms, exactly as they are spelt, in an array of word ids."""

import numpy as np

from addcomp_spark.model.overlaps import best_together

# No term crosses it, and every array of ids ends with one.
BREAK = -1


class TermTrie:
    """A level for each word after the first. A level has sorted keys, each made of a node and a next word."""

    def __init__(self, word_ids: np.ndarray, lengths: np.ndarray, gains: np.ndarray) -> None:
        """``word_ids`` has the words of all the terms, one term after another."""
        self._lengths, self._gains = lengths, gains
        self._levels: list[tuple[np.ndarray, np.ndarray]] = []
        starts = np.cumsum(lengths) - lengths
        terms, nodes = np.arange(len(lengths)), word_ids[starts]
        while len(terms):
            depth = len(self._levels) + 1
            keys, nodes = np.unique(_keys(nodes, word_ids[starts[terms] + depth]), return_inverse=True)
            is_last = lengths[terms] == depth + 1
            ending_here = np.full(len(keys), -1)
            ending_here[nodes[is_last]] = terms[is_last]
            self._levels.append((keys, ending_here))
            terms, nodes = terms[~is_last], nodes[~is_last]

    def merge(self, ids: np.ndarray, first_term_id: int) -> np.ndarray:
        """A copy in which each term's id stands for its first word, and a break for each other word."""
        starts, terms = self._all_matches(ids)
        ends = starts + self._lengths[terms]
        next_free = np.searchsorted(starts, ends).tolist()
        chosen = np.array(best_together(next_free, self._gains[terms].tolist()), int)
        starts, ends, terms = starts[chosen], ends[chosen], terms[chosen]
        edges = np.zeros(len(ids), np.int8)
        edges[starts + 1], edges[ends] = 1, -1
        merged = np.where(np.cumsum(edges), BREAK, ids)
        merged[starts] = first_term_id + terms
        return merged

    def _all_matches(self, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Their starts and terms, by start and then by length."""
        starts = np.flatnonzero(ids != BREAK)
        nodes, found_starts, found_terms = ids[starts], [starts[:0]], [starts[:0]]
        for depth, (keys, ending_here) in enumerate(self._levels, 1):
            if not len(starts):
                break
            wanted = _keys(nodes, ids[starts + depth])
            nodes = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            exists = keys[nodes] == wanted
            starts, nodes = starts[exists], nodes[exists]
            terms = ending_here[nodes]
            found_starts.append(starts[terms >= 0])
            found_terms.append(terms[terms >= 0])
        starts, terms = np.concatenate(found_starts), np.concatenate(found_terms)
        order = np.argsort(starts, kind="stable")
        return starts[order], terms[order]


def _keys(nodes: np.ndarray, words: np.ndarray) -> np.ndarray:
    return nodes.astype(np.int64) << 32 | words
