"""The kinds of data set. An item is a tuple of terms, each as the file writes it."""

import re
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Dataset:
    name: str
    items: list[tuple[str, ...]]
    sections: list[str | None]  # Of each item.

    @property
    def task(self) -> str:
        raise NotImplementedError

    def content(self) -> list:
        """What the scores depend on."""
        return [self.items, self.sections]


@dataclass(frozen=True)
class RatedPairs(Dataset):
    """An item has one rating, or one from each of several raters."""

    ratings: np.ndarray
    rated: np.ndarray  # The item of each rating.

    @property
    def task(self) -> str:
        has_phrases = any(re.search(r"[\s_]", term) for item in self.items for term in item)
        return "phrase similarity" if has_phrases else "word similarity"

    def content(self) -> list:
        return [*super().content(), self.ratings.tolist(), self.rated.tolist()]


@dataclass(frozen=True)
class RatedPhrases(Dataset):
    """An item is one phrase. A higher rating means that it is more compositional."""

    ratings: np.ndarray
    task = "compositionality"


class Analogies(Dataset):
    """An item is (a, b, c, d): a is to b as c is to d."""

    task = "analogy"


class Choices(Dataset):
    """An item is a phrase, the word that means the same, and some words that do not."""

    task = "multiple choice"
