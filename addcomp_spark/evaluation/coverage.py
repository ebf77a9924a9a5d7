"""The items of a data set that systems can be compared on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from addcomp_spark.evaluation.bootstrap import Estimate
from addcomp_spark.evaluation.datasets import Analogies, Dataset
from addcomp_spark.evaluation.results import Result
from addcomp_spark.evaluation.systems import System
from addcomp_spark.model.vocabulary import Term, Vocabulary

# Which items belong to each section.
Sections = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Coverage:
    dataset: Dataset
    terms: dict[str, list[tuple[Term, ...] | None]]  # by system and item; None if it is not covered
    shared: np.ndarray  # whether all systems cover each item

    def shared_terms(self, system: System) -> list[tuple[Term, ...]]:
        return [
            item for item, kept in zip(self.terms[system.name], self.shared, strict=True) if item and kept
        ]

    def named_sections(self) -> Sections:
        names = np.array(self.dataset.sections, object)
        return {name: names == name for name in dict.fromkeys(self.dataset.sections) if name}

    def result(
        self,
        system: str,
        section: str,
        members: np.ndarray,
        measure: str,
        estimate: Estimate,
        label: str = "",
    ) -> Result:
        """A system that needs no words, such as the upper bound, covers everything."""
        own = np.array([item is not None for item in self.terms.get(system, self.dataset.items)])
        return Result(
            dataset=self.dataset.name,
            task=self.dataset.task,
            section=section,
            system=label or system,
            measure=measure,
            covered=int(np.sum(members & self.shared)),
            covered_alone=int(np.sum(members & own)),
            total=int(np.sum(members)),
            **estimate,
        )


def cover(dataset: Dataset, systems: Sequence[System]) -> Coverage:
    terms = {system.name: _look_up(dataset, system.vocabulary) for system in systems}
    return Coverage(dataset, terms, np.array([all(item) for item in zip(*terms.values(), strict=True)]))


def _look_up(dataset: Dataset, vocabulary: Vocabulary) -> list[tuple[Term, ...] | None]:
    found = {text: vocabulary.find(text) for text in {text for item in dataset.items for text in item}}

    def terms(item: tuple[str, ...]) -> tuple[Term, ...] | None:
        known = tuple(term for text in item if (term := found[text]))
        # Once "walk" and "walked" have one lemma, an analogy between them asks nothing.
        is_lost = isinstance(dataset, Analogies) and len(set(known)) < len(set(map(str.lower, item)))
        return known if len(known) == len(item) and not is_lost else None

    return [terms(item) for item in dataset.items]
