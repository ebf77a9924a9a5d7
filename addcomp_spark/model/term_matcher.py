"""Finding terms and their variants among the parts of a text, without Numba."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, compress, count, groupby, pairwise
from operator import itemgetter
from typing import Any

from addcomp_spark.text.pieces import WORD_END, Piece, read_piece
from addcomp_spark.text.rules import PieceCache, Rules

# The index of a term's first part, the index after its last, and the term.
Match = tuple[int, int, str]
# From two first keys, and then from each next one, to the terms that end there and the tree of longer ones.
_Tree = dict[Any, list[Any]]

_PUNCTUATION = re.compile(r"[^\w '’-]")
# In a name, an initial or a short title may have a stop: John F Kennedy, St Louis.
_WHERE_STOP_MAY_STAND = re.compile(r"(?<!\S)([A-Z][a-z]?) (?=[A-Z])")
# For Arrow, to pass over most surfaces quickly.
MAY_HAVE_PUNCTUATION = r"[^\pL\pN '’-]|\b[A-Z][a-z]? [A-Z]"
_SET_PHRASE_STARTS = {"a", "an", "as", "at", "by", "for", "in", "of", "on", "the", "to"}
_KEYS, _FORMS = itemgetter(0), itemgetter(1)


def written_forms(terms: Iterable[str], surfaces: Iterable[str | None]) -> dict[str, str]:
    """How each term is written with punctuation, for those that are or may be."""
    forms = (_WHERE_STOP_MAY_STAND.sub(r"\1. ", surface or "") for surface in surfaces)
    return {term: form for term, form in zip(terms, forms, strict=True) if _PUNCTUATION.search(form)}


class TermMatcher:
    def __init__(self, rules: Rules, gains: Mapping[str, float], written: Mapping[str, str] | None) -> None:
        """``gains`` says what merging each term is worth, which is more than 0.

        A term crosses only the punctuation that it has in ``written``. So "plan B. Cells" holds no B cells,
        whichever abbreviations the sentence splitter knows. Without ``written``, those decide.
        """
        self._gains = gains
        self._language = rules.language
        self._pieces = PieceCache(partial(read_piece, rules, stops_are_parts=written is not None))
        self._tree: _Tree = {}
        self._written = written or {}
        # By their first key. They join the tree once a text has it, so that one query need not wait for all.
        self._waiting: dict[str, list[str]] = {}
        for first_word, terms in groupby(sorted(gains), lambda term: term.partition(" ")[0]):
            if keys := self._pieces[first_word].keys:
                self._waiting.setdefault(keys[0], []).extend(terms)

    def pieces(self, text: str) -> list[Piece]:
        return list(map(self._pieces.__getitem__, text.split()))

    def match(self, pieces: list[Piece]) -> tuple[list[str], list[Match]]:
        """The form of each part, and the matches. Of those that overlap, the best together are taken."""
        forms = list(chain.from_iterable(map(_FORMS, pieces)))
        keys = list(chain.from_iterable(map(_KEYS, pieces)))
        for key in filter(self._waiting.__contains__, keys):
            for term in self._waiting.get(key, ()):
                self._add(term, list(chain.from_iterable(map(_KEYS, self.pieces(term)))))
                if term in self._written:
                    self._add(term, _without_outer_punctuation(self.pieces(self._written[term])))
            self._waiting.pop(key, None)
        found = list(self._all_matches(keys, forms))
        return forms, found if len(found) < 2 else self._without_overlaps(found)

    def _add(self, term: str, keys: list[str]) -> None:
        if len(keys) < 2:
            return
        node = self._tree.setdefault((keys[0], keys[1]), [(), None])
        for key in keys[2:]:
            node[1] = node[1] or {}
            node = node[1].setdefault(key, [(), None])
        node[0] += (term,)

    def _all_matches(self, keys: list[str], forms: list[str]) -> Iterator[Match]:
        subtrees = list(map(self._tree.get, pairwise(keys)))
        for start in compress(count(), subtrees):
            if start and forms[start - 1].endswith("-"):  # A well-known artist is no "known artist".
                continue
            subtree, end = subtrees[start], start + 2
            while subtree:
                terms, longer = subtree
                if terms and (term := self._choose(terms, "".join(forms[start:end]))):
                    yield start, end, term
                subtree = longer.get(keys[end]) if longer and end < len(keys) else None
                end += 1

    def _choose(self, terms: tuple[str, ...], form: str) -> str | None:
        """The term that is spelt as in the text, or else the best of which the text is a variant."""
        if form.endswith("-") and WORD_END not in form:  # State-of-the-art holds no "state of".
            return None
        text = form.rstrip(f"{WORD_END}-").replace(WORD_END, " ")
        if text in terms:
            return text
        variants = [term for term in terms if self._is_variant(text, term)]
        return max(variants, key=lambda term: (len(term), self._gains[term]), default=None)

    def _is_variant(self, text: str, term: str) -> bool:
        """A plural is a variant of a singular, but a united state is not the United States."""
        words, own = text.replace("-", " ").split(), term.replace("-", " ").split()
        if self._language == "en":  # Only the last word takes the plural, and "of course" has none.
            is_plural = words[:-1] == own[:-1] and len(text) > len(term)
            return words == own or (is_plural and own[0] not in _SET_PHRASE_STARTS)
        return len(text) >= len(term)

    def _without_overlaps(self, found: list[Match]) -> list[Match]:
        """The matches that gain the most together, by dynamic programming. They come sorted."""
        if all(first[1] <= second[0] for first, second in pairwise(found)):
            return found
        # For the matches from each one on: the highest gain, and the choice that gives it, as a linked list.
        best: list[tuple[float, Any]] = [(0.0, None)] * (len(found) + 1)
        for number in reversed(range(len(found))):
            _, end, term = match = found[number]
            later_gain, later = best[bisect_left(found, (end,), number)]
            gain = self._gains[term] + later_gain
            best[number] = (gain, (match, later)) if gain >= best[number + 1][0] else best[number + 1]
        chosen, linked = [], best[0][1]
        while linked:
            match, linked = linked
            chosen.append(match)
        return chosen


def _without_outer_punctuation(pieces: list[Piece]) -> list[str]:
    parts = [(key, form) for piece in pieces for key, form in zip(piece.keys, piece.forms, strict=True)]
    words = [index for index, (_, form) in enumerate(parts) if form]
    return [key for key, _ in parts[words[0] : words[-1] + 1]] if words else []
