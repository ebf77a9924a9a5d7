"""The little grammar that a glossary needs, learned from the corpus instead of by a tagger."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.glossary.frequencies import GeneralFrequencies
from addcomp_spark.glossary.written import matches

# In general text, about a hundred words are this common.
_COMMON = 1e-3
_SELDOM = 0.12
_MIN_USES = 5
# The words for "of", which link the nouns of a term, and for "and" and "or", which join the items of a list.
_OF_AND = {
    "en": ("of", "and or"),
    "fr": ("de d' du des", "et ou"),
    "nl": ("van", "en of"),
    "de": ("des der von", "und oder"),
    "es": ("de del", "y o"),
    "it": ("di d' del della dell' dei delle", "e o"),
    "pt": ("de do da dos das", "e ou"),
}


@dataclass(frozen=True)
class FunctionWords:
    words: list[str]
    determiners: list[str]
    links: list[str]
    conjunctions: list[str]

    @staticmethod
    def learned(sample: TokenBlock, general: GeneralFrequencies, language: str) -> FunctionWords:
        """A determiner is a common word that seldom stands before another, or at the end of a clause.

        A function word is a common word that seldom follows a determiner: `with` is one, but `time` is not.
        """
        words = pc.utf8_lower(sample.words)
        shares = np.array([general.of(word) for word in words.to_pylist()])
        tokens, joined = sample.tokens, ~clause_starts(sample)[1:-1]
        uses = np.bincount(tokens, minlength=len(words))

        def share_of_uses(chosen: np.ndarray) -> np.ndarray:
            return np.bincount(chosen, minlength=len(words)) / np.maximum(uses, _MIN_USES)

        before_rarer = share_of_uses(tokens[:-1][joined & (shares[tokens[1:]] < _COMMON)])
        is_determiner = (shares >= _COMMON) & (before_rarer > 1 - _SELDOM) & (uses > len(tokens) / 1000)
        after_determiner = share_of_uses(tokens[1:][joined & is_determiner[tokens[:-1]]])
        is_function = is_determiner | (shares >= _COMMON) & (after_determiner < _SELDOM)
        links, conjunctions = map(str.split, _OF_AND.get(language, ("", "")))
        found = words.filter(is_function).to_pylist()
        return FunctionWords([*found, *links], words.filter(is_determiner).to_pylist(), links, conjunctions)


def clause_starts(block: TokenBlock) -> np.ndarray:
    """Whether a sentence starts, or a break stands, before each token and after the last."""
    is_punctuation = ~matches(block.words, r"[\pL\pN]")[block.tokens]
    starts = np.append(block.breaks | is_punctuation, True) | np.append(False, is_punctuation)
    starts[block.sentence_starts] = True
    return starts
