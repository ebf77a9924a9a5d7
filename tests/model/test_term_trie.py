from dataclasses import replace
from functools import cache

import numpy as np

from addcomp_spark import Model
from addcomp_spark.model import tokenizer
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.term_trie import BREAK, TermTrie
from tests.model.made import made_contents


def plainly_merged(ids, terms, gains):
    @cache
    def best(start):
        if start == len(ids):
            return 0, []
        choices = [(0, [ids[start]])] + [
            (gain, [100 + number] + [BREAK] * (len(term) - 1))
            for number, (term, gain) in enumerate(zip(terms, gains, strict=True))
            if tuple(ids[start : start + len(term)]) == term
        ]
        return max(
            (gain + best(start + len(own))[0], own + best(start + len(own))[1]) for gain, own in choices
        )

    return best(0)[1]


def test_the_terms_that_gain_most_together_are_merged():
    rng = np.random.default_rng(0)
    for _ in range(100):
        terms = list(
            {tuple(rng.integers(3, size=rng.integers(2, 5)).tolist()) for _ in range(rng.integers(12))}
        )
        gains = rng.uniform(1, 9, len(terms))
        words, lengths = [word for term in terms for word in term], list(map(len, terms))
        trie = TermTrie(np.array(words, np.int32), np.array(lengths, int), gains)
        ids = [*rng.choice([BREAK, 0, 1, 2], 25, p=[0.1, 0.3, 0.3, 0.3]).tolist(), BREAK]
        found, expected = trie.merge(np.array(ids, np.int32), 100).tolist(), plainly_merged(ids, terms, gains)
        assert sorted(found) == sorted(expected)  # In "0 0 0", the term "0 0" may stand first or last.


def test_no_term_crosses_a_paragraph_or_a_text():
    model = Model(made_contents())
    apart, merged = unit(model.sum(["think", "tank"])), unit(model.sum(["think tank"]))
    found = model.encode(["think\n \ntank", "think", "tank", "think\ntank"])
    np.testing.assert_allclose(found, [apart, model.vector("think"), model.vector("tank"), merged], atol=1e-6)


def test_a_term_is_found_without_its_words_and_after_unknown_words_are_forgotten(monkeypatch):
    monkeypatch.setattr(tokenizer, "_MAX_UNKNOWN_CHARACTERS", 10)
    model = Model(replace(made_contents(), terms=["think thonk", "new york", "new york times"]))
    for unknown in ("a long unheard-of saying", "another"):
        expected = unit(model.sum([*unknown.split(), "think thonk"]))
        np.testing.assert_allclose(model.encode(f"{unknown} think thonk"), expected, atol=1e-6)


def test_the_short_cuts_for_plain_words_give_the_same_words_and_breaks():
    rng = np.random.default_rng(0)
    signs = [*'aI1-("“.,;:!?)”   ', " think", " tank", "St"]
    texts = ["".join(rng.choice(signs, 8)) for _ in range(2000)]
    model = Model(replace(made_contents(), terms=["think tank", "st tank", "a think"]))
    quick, plain = (tokenizer.Tokenizer(model.data, model.vocabulary) for _ in range(2))
    plain._has_short_cuts = False
    np.testing.assert_array_equal(quick.ids(texts, with_terms=True), plain.ids(texts, with_terms=True))
