"""Finding terms and their variants among the parts of a text, without Numba."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate, compress, count, groupby
from operator import itemgetter
from typing import Any

from addcomp_spark.model.overlaps import best_together
from addcomp_spark.text import stops
from addcomp_spark.text.pieces import WORD_END, PartReader
from addcomp_spark.text.rules import PieceCache, Rules
from addcomp_spark.text.stems import americanized

# The index of a term's first part, the index after its last, and the term.
Match = tuple[int, int, str]
# From each key that may come next to its node, and from _TERMS to the terms that end here.
_Node = dict[str, Any]
_TERMS = " "
_NO_TERMS: _Node = {}

_PUNCTUATION = re.compile(r"[^\w '’-]")
# In a name, an initial or a short title may have a stop: John F Kennedy, St Louis.
_WHERE_STOP_MAY_STAND = re.compile(r"(?<!\S)([A-Z][a-z]?) (?=[A-Z])")
# For Arrow, to pass over most surfaces quickly.
MAY_HAVE_PUNCTUATION = r"[^\pL\pN '’-]|\b[A-Z][a-z]? [A-Z]"
_SET_PHRASE_STARTS = {"a", "an", "as", "at", "by", "for", "in", "of", "on", "the", "to"}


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
        self.parts = PartReader(rules, stops_are_parts=written is not None)
        self._gains, self._written, self._language = gains, written or {}, rules.language
        self._keys_of_word = PieceCache(self.parts.keys_of_word)
        self._by_first_key: dict[str, list[str]] = {}
        for first_word, terms in groupby(sorted(gains), lambda term: term.partition(" ")[0]):
            if keys := self._keys_of_word[first_word]:
                self._by_first_key.setdefault(keys[0], []).extend(terms)
        # A first key's tree is built once a text has it, so that one query need not wait for all.
        self._trees = PieceCache(self._tree_of)

    def match(self, pieces: list[str]) -> tuple[list[str], list[Match]]:
        """The form of each part, and the matches. Of those that overlap, the best together are taken."""
        keys, forms = self._read(pieces)
        found = self._all_matches(keys, forms)
        if self._language == "en" and not self._written.keys().isdisjoint(map(itemgetter(2), found)):
            found = self._within_sentences(found, pieces)
        return forms, self._without_overlaps(found)

    def first_parts(self, pieces: list[str]) -> Iterable[int]:
        """The index of each piece's first part."""
        return accumulate((len(self.parts.of_piece[piece][0]) for piece in pieces), initial=0)

    def _read(self, pieces: list[str]) -> tuple[list[str], list[str]]:
        keys: list[str] = []
        forms: list[str] = []
        for own_keys, own_forms in map(self.parts.of_piece.__getitem__, pieces):
            keys += own_keys
            forms += own_forms
        return keys, forms

    def _tree_of(self, first_key: str) -> _Node:
        if first_key not in self._by_first_key:
            return _NO_TERMS
        tree: _Node = {}
        for term in self._by_first_key[first_key]:
            _add(tree, term, [key for word in term.split() for key in self._keys_of_word[word]])
            if term in self._written:
                keys, forms = self._read(self._written[term].split())
                if words := list(compress(count(), forms)):
                    _add(tree, term, keys[words[0] : words[-1] + 1])  # Without the punctuation at its ends.
        return tree

    def _all_matches(self, keys: list[str], forms: list[str]) -> list[Match]:
        found = []
        # The first two steps down the trees are taken from every part at once.
        nodes = list(map(dict.get, map(self._trees.__getitem__, keys), keys[1:]))
        for start in compress(count(), nodes):
            if start and forms[start - 1][-1:] == "-":  # A well-known artist is no "known artist".
                continue
            node, end = nodes[start], start + 2
            while node:
                if _TERMS in node and (term := self._choose(node[_TERMS], "".join(forms[start:end]))):
                    found.append((start, end, term))
                node = node.get(keys[end]) if end < len(keys) else None
                end += 1
        return found

    def _choose(self, terms: tuple[str, ...], form: str) -> str | None:
        """The term that is spelt as in the text, or else the best of which the text is a variant."""
        if form[-1:] == "-" and WORD_END not in form:  # State-of-the-art holds no "state of".
            return None
        text = form.replace(WORD_END, " ").rstrip(" -")
        if text in terms:
            return text
        variants = [term for term in terms if self._is_variant(text, term)]
        return max(variants, key=lambda term: (len(term), self._gains[term]), default=None)

    def _is_variant(self, text: str, term: str) -> bool:
        """A plural is a variant of a singular, but a united state is not the United States."""
        if self._language != "en":
            return len(text) >= len(term)
        words, own = (list(map(americanized, each.replace("-", " ").split())) for each in (text, term))
        # Only the last word takes the plural, and "of course" has none.
        is_plural = words[:-1] == own[:-1] and len(words[-1]) > len(own[-1])
        return words == own or (is_plural and own[0] not in _SET_PHRASE_STARTS)

    def _within_sentences(self, found: list[Match], pieces: list[str]) -> list[Match]:
        first_parts = list(self.first_parts(pieces))

        def crosses_end(start: int, end: int) -> bool:
            first, last = (bisect_right(first_parts, part) - 1 for part in (start, end - 1))
            before = pieces[max(0, first - stops.MAX_BEFORE) : first]
            return any(
                stops.separates_clauses(before, pieces[index + 1 : index + 1 + stops.MAX_AFTER])
                for index in range(first, last)
                if pieces[index][-1] == "." and pieces[index][-2:].isupper()  # Unlike U.S., St. ends none.
            )

        return [match for match in found if match[2] not in self._written or not crosses_end(*match[:2])]

    def _without_overlaps(self, found: list[Match]) -> list[Match]:
        if len(found) < 2:
            return found
        starts, ends, terms = zip(*found, strict=True)
        next_free = [bisect_left(starts, end) for end in ends]
        return [found[index] for index in best_together(next_free, [self._gains[term] for term in terms])]


def _add(tree: _Node, term: str, keys: list[str]) -> None:
    """``tree`` is that of the first key."""
    node = tree
    for key in keys[1:]:
        node = node.setdefault(key, {})
    node[_TERMS] = (*node.get(_TERMS, ()), term)
