"""Scoring terms, or a glossary, against a list of the right ones (docs/terms.md, docs/glossary.md)."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pyarrow.compute as pc
import regex

from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.counting.phrase_lists import read_phrases
from addcomp_spark.evaluation.bootstrap import accuracy
from addcomp_spark.evaluation.results import ALL, Result
from addcomp_spark.glossary.build import glossary_of
from addcomp_spark.glossary.files import every_form
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.stage import store_terms
from addcomp_spark.terms.stored import TYPES
from addcomp_spark.text.normal_forms import normalized

_CUTS = 100, 1000, 2000, 5000, 10_000
_CUTS_BY_TYPE = 100, 1000
# Lists and corpora differ in case and punctuation, so only runs of letters and digits are compared.
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:-[\p{L}\p{M}\p{N}]+)*")


def comparable(terms: Iterable[str], min_words: int = 2) -> list[str]:
    """In their order, without repeats and those that are too short."""
    spelled = (" ".join(_WORD.findall(normalized("NFC", term.lower()))) for term in terms)
    return [term for term in dict.fromkeys(spelled) if len(term.split()) >= min_words]


def hits(ranked: Iterable[str], right: set[str]) -> np.ndarray:
    """Whether each is in the comparable list ``right``, as it is or less a final s."""
    return np.array([term in right or term.removesuffix("s") in right for term in comparable(ranked)], bool)


def score_terms(store: RunStore, file: Location) -> list[Result]:
    """The precision of the best terms: of all types together, and of each."""
    right, terms = set(comparable(read_phrases(str(file)).values())), store_terms(store)
    terms = terms.filter(pc.field("score") > 0)  # What the user added does not count as found.
    column = "surface" if run_rules(store).rules.lemmatize else "term"
    results = list(_precisions(file.name, "terms", hits(terms[column].to_pylist(), right), _CUTS))
    for name in TYPES:
        of_type = terms.filter(pc.field("type") == name)[column].to_pylist()
        results += _precisions(file.name, f"--type {name}", hits(of_type, right), _CUTS_BY_TYPE)
    return results


def score_glossary(store: RunStore, file: Location) -> list[Result]:
    """Precision, recall and F1 of all the glossary's forms, single words too."""
    right = set(comparable(read_phrases(str(file)).values(), min_words=1))
    forms = comparable(every_form(glossary_of(store)), min_words=1)
    found = [form if form in right else form.removesuffix("s") for form in forms]
    found = [form for form in found if form in right]
    precision, recall = len(found) / max(1, len(forms)), len(set(found)) / max(1, len(right))
    f1 = 2 * precision * recall / (precision + recall) if found else 0.0
    shared = partial(Result, dataset=file.name, task="glossary", system="glossary", low=None, high=None)
    return [
        shared(measure=measure, score=score, covered=len(set(found)), total=len(right))
        for measure, score in {"precision": precision, "recall": recall, "f1": f1}.items()
    ]


def _precisions(dataset: str, system: str, found: np.ndarray, cuts: Iterable[int]) -> Iterator[Result]:
    sizes = {f"best {cut:,}": cut for cut in cuts if cut < len(found)} | {ALL: len(found)}
    for section, size in sizes.items():
        yield Result(
            dataset=dataset,
            task="terms",
            section=section,
            system=system,
            measure="precision",
            covered=size,
            total=len(found),
            **accuracy(found[:size]),
        )
