"""A pretrained transformer's scores over every item of some data sets, as `addcomp evaluate` would give them.

    python -m benchmarks.transformer sentence-transformers/all-MiniLM-L6-v2 DATASET...

It needs the package sentence-transformers.
"""

import argparse
from collections.abc import Sequence
from importlib import import_module

import numpy as np

from addcomp_spark.evaluation.comparison import score
from addcomp_spark.evaluation.datasets import Dataset, read_dataset
from addcomp_spark.evaluation.evaluate import named_files
from addcomp_spark.evaluation.systems import System
from addcomp_spark.model.composing import WordVectors
from addcomp_spark.model.vocabulary import Vocabulary


def transformer(name: str) -> System:
    model = import_module("sentence_transformers").SentenceTransformer(name, device="cpu")
    known: dict[str, np.ndarray] = {}

    def encode(texts: Sequence[str]) -> np.ndarray:
        if new := sorted(set(texts) - known.keys()):
            known.update(zip(new, model.encode(new, batch_size=128, normalize_embeddings=True), strict=True))
        return np.array([known[text] for text in texts])

    no_words = np.empty((0, 0))
    return System(
        name,
        Vocabulary({}, str.split),
        WordVectors(no_words, no_words, no_words),
        lambda text: True,
        lambda texts: encode([text.replace("_", " ") for text in texts]),
        lambda queries: iter(()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("datasets", nargs="+")
    args = parser.parse_args()
    system = transformer(args.model)
    for dataset in map(read_dataset, named_files(args.datasets, None)):
        assert isinstance(dataset, Dataset), "Give rated pairs, choices or analogies."
        for result in score(dataset, system):
            print(
                dataset.name, result.section, result.measure, f"{result.score_all:.3f}", sep="\t", flush=True
            )


if __name__ == "__main__":
    main()
