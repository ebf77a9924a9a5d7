"""The systems that a user names, checked at once and loaded only when they have to be scored."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count, repeat
from typing import Any

from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.loading import open_model
from addcomp_spark.embeddings.stored import embedding_names, load_embedding, stage_name
from addcomp_spark.errors import InputError
from addcomp_spark.evaluation.datasets import Dataset
from addcomp_spark.evaluation.systems import System
from addcomp_spark.evaluation.vector_files import check_vector_file, system_of_file
from addcomp_spark.model.vocabulary import Vocabulary
from addcomp_spark.storage import layout
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import RunStore


@dataclass(frozen=True)
class LazySystem:
    name: str
    load: Callable[[], System]
    needs: Sequence[str] = ()
    # What tells one version of it from another, besides the stages that it needs.
    version: dict[str, Any] = field(default_factory=dict)
    # The same system trained again, with one new seed after another.
    retrainings: Callable[[], Iterable[System]] = tuple


def choose_systems(
    store: RunStore,
    embeddings: Sequence[str],
    unreduced: Sequence[str],
    files: Sequence[Location],
    datasets: Sequence[Dataset],
) -> list[LazySystem]:
    """If nothing is named, every embedding of the run."""
    if not (embeddings or unreduced or files):
        embeddings = embedding_names(store) or [load_embedding(store).name]  # That raises, with the remedy.
    found = [
        *(_embedding(store, name) for name in embeddings),
        *(_unreduced(store, choice, datasets) for choice in unreduced),
    ]
    names = short_names(files, taken=[lazy.name for lazy in found])
    found += map(_vector_file, repeat(store), files, names)
    return list({lazy.name: lazy for lazy in found}.values())


def short_names(files: Sequence[Location], taken: Sequence[str] = ()) -> list[str]:
    """Each file's name, or its whole path where names clash."""
    names = [*taken, *(file.name for file in files)]
    return [file.name if names.count(file.name) == 1 else str(file) for file in files]


def _embedding(store: RunStore, name: str) -> LazySystem:
    if name not in (names := embedding_names(store)):
        raise InputError(
            f"{store.root} has no embedding {name!r}. "
            + (f"It has: {', '.join(names)}. " if names else "Make one with `addcomp embed RUN`. ")
            + "For a file of vectors, use --vectors."
        )

    def load() -> System:
        return System.of_model(name, open_model(store, name))

    def retrainings() -> Iterator[System]:
        from addcomp_spark.embeddings.train import retrain  # Only this needs the compiled kernels.

        for seed in count(store.settings(stage_name(name))["seed"] + 1):
            yield System.of_model(name, retrain(store, name, seed))

    corrections = {
        stage: store.settings(stage)
        for stage in (layout.KEPT_TERMS, layout.DROPPED_TERMS)
        if store.has(stage)
    }
    return LazySystem(name, load, [stage_name(name)], corrections, retrainings)


def _unreduced(store: RunStore, choice: str, datasets: Sequence[Dataset]) -> LazySystem:
    from addcomp_spark.evaluation.unreduced import UnreducedVectors  # It brings SciPy and Numba.

    counts = Counts(store)
    natural, vocabulary = UnreducedVectors(counts, choice), Vocabulary(counts.lexicon.ids, normalizer(store))
    texts = {text for dataset in datasets for item in dataset.items for text in item}
    return LazySystem(natural.name, lambda: natural.system(vocabulary, texts), natural.needs)


def _vector_file(store: RunStore, file: Location, name: str) -> LazySystem:
    check_vector_file(file)
    entry, keep_case = file.stat(), store.stats(layout.TOKENS)["has_upper_case"]
    assert entry is not None
    load = partial(system_of_file, file, name, normalizer(store), keep_case=keep_case)
    version = {"file": str(file), "bytes": entry.size, "modified": entry.modified_ms}
    return LazySystem(name, load, version=version)
