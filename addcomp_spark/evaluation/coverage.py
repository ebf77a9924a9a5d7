"""Which items of a data set each system covers, and which it can encode."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from addcomp_spark.evaluation.bootstrap import Estimate
from addcomp_spark.evaluation.datasets import Analogies, Dataset
from addcomp_spark.evaluation.results import ALL, Result
from addcomp_spark.evaluation.systems import System

# Which items belong to each section.
Sections = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Coverage:
    dataset: Dataset
    own: dict[str, np.ndarray]  # Whether each system covers each item.
    shared: np.ndarray  # Whether all of them do.

    def sections(self, more: Sections | None = None) -> Sections:
        names = np.array(self.dataset.sections, object)
        named = {name: names == name for name in dict.fromkeys(self.dataset.sections) if name}
        return {**named, **(more or {}), ALL: np.ones(len(names), bool)}

    def result(
        self, system: str, section: str, members: np.ndarray, measure: str, covered: Estimate, every: Estimate
    ) -> Result:
        """A system that needs no words, such as the upper bound, covers everything."""
        return Result(
            dataset=self.dataset.name,
            task=self.dataset.task,
            section=section,
            system=system,
            measure=measure,
            covered=int(np.sum(members & self.shared)),
            covered_alone=int(np.sum(members & self.own.get(system, True))),
            total=int(np.sum(members)),
            **covered,
            score_all=every["score"],
            low_all=every["low"],
            high_all=every["high"],
        )


def cover(dataset: Dataset, systems: Sequence[System]) -> Coverage:
    own = {system.name: covered_items(dataset, system) for system in systems}
    return Coverage(dataset, own, np.all(list(own.values()), axis=0))


def covered_items(dataset: Dataset, system: System) -> np.ndarray:
    return _items_where(dataset, system, system.vocabulary.find)


def encodable_items(dataset: Dataset, system: System) -> np.ndarray:
    return _items_where(dataset, system, system.can_encode)


def _items_where(dataset: Dataset, system: System, test: Callable[[str], object]) -> np.ndarray:
    texts = list({text for item in dataset.items for text in item})
    passed = set(filter(test, texts))
    found = np.array([passed.issuperset(item) for item in dataset.items])
    if isinstance(dataset, Analogies):
        # Once "walk" and "walked" have one lemma, an analogy between them asks nothing.
        words = {text: tuple(system.vocabulary.words(text)) for text in texts}
        found &= [
            len({words[text] for text in item}) >= len(set(map(str.lower, item))) for item in dataset.items
        ]
    return found
