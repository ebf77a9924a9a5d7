"""Do learned compositions beat addition? On bigrams that they have not seen, and on rated sets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from addcomp_spark import progress
from addcomp_spark.embeddings.loading import open_model
from addcomp_spark.embeddings.stored import Embedding, choose_embedding, embedding_names, load_embedding
from addcomp_spark.errors import InputError, name_list
from addcomp_spark.evaluation.comparison import score
from addcomp_spark.evaluation.datasets import Choices, Dataset, RatedPairs, read_dataset
from addcomp_spark.evaluation.evaluate import Paths, named_files
from addcomp_spark.evaluation.results import ALL
from addcomp_spark.evaluation.systems import System
from addcomp_spark.model.composing import fold, word_factors
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.model import Model
from addcomp_spark.storage.locate import PathLike, Session
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors.compositions import COMPOSITIONS, Compose

# One bigram in so many is held out, up to the limit.
_HELD_OUT_EVERY, _MAX_HELD_OUT = 5, 5000


def compare_compositions(
    run: PathLike,
    datasets: Paths = (),
    *,
    embeddings: str | Sequence[str] | None = None,
    spark: Session = None,
) -> list[dict[str, Any]]:
    """Fit each composition to the bigrams of the ``embeddings`` (by default all), and give a row for each.

    On the ``held_out`` bigrams, ``cosine`` is the mean between composed and own vectors, and ``identified``
    the share whose own vector is the nearest of them all. ``scores`` has a row for each of the ``datasets``.
    """
    store, read = RunStore.open(run, spark), list(map(read_dataset, named_files(datasets, spark)))
    for dataset in read:
        if not isinstance(dataset, RatedPairs | Choices):
            raise InputError(f"{dataset.name} does not compare texts. Give rated pairs, or multiple choices.")
    names = embedding_names(store) if embeddings is None else name_list("embedding", embeddings)
    chosen = [choose_embedding(store, name) for name in names] or [choose_embedding(store, None)]
    return [row for name in chosen for row in _rows(store, load_embedding(store, name), read)]


def _rows(store: RunStore, embedding: Embedding, datasets: list[Dataset]) -> Iterator[dict[str, Any]]:
    model = open_model(store, embedding.name)
    examples = model.bigrams.examples()
    order = np.random.default_rng(0).permutation(len(examples[0]))
    held_out = min(len(order) // _HELD_OUT_EVERY, _MAX_HELD_OUT)
    if held_out < 2:
        raise InputError(f"{len(order)} bigrams are too few to learn from. Count with a lower --min-count.")
    first, second, natural = (side[order[:held_out]] for side in examples)
    training = [side[order[held_out:]] for side in examples]
    for name, composition in COMPOSITIONS.items():
        with progress.step(f"Scoring {name} on {embedding.name}"):
            compose = composition.fitted(*training)
            cosines = unit(compose(first, second)) @ natural.T
            system = _system(name, model, compose)
            scores = [_overall(dataset, system) for dataset in datasets]
        yield {
            "embedding": embedding.name,
            "scheme": embedding.settings["scheme"],
            "composition": name,
            "held_out": held_out,
            "cosine": float(cosines.diagonal().mean()),
            "identified": float(np.mean(cosines.argmax(axis=1) == np.arange(held_out))),
            "scores": scores,
        }


def _system(name: str, model: Model, compose: Compose) -> System:
    system = System.of_model(name, model)
    lexicon = system.vocabulary

    def encode(texts: Sequence[str]) -> np.ndarray:
        factors = (word_factors(system.vectors, [lexicon.require(text)]) for text in texts)
        return np.vstack([fold(compose, words) for words in factors])

    return replace(system, can_encode=lambda text: bool(lexicon.find(text)), encode=encode)


def _overall(dataset: Dataset, system: System) -> dict[str, Any]:
    """On the items that the lexicon covers. Of two measures, the later is the set's own."""
    result = [result for result in score(dataset, system) if result.section == ALL][-1]
    return {key: getattr(result, key) for key in ("dataset", "measure", "score", "low", "high", "covered")}
