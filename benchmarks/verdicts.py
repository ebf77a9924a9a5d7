"""The verdicts on phrases that people have rated from 0 to 5: python -m benchmarks.verdicts RUN RATINGS..."""

import sys
from collections import Counter

from addcomp_spark import InputError, explain_phrase, load_model
from addcomp_spark.evaluation.datasets import RatedPhrases, read_dataset
from addcomp_spark.phrases.ranking import RELIABLE_COUNT
from addcomp_spark.storage.locate import locate

CLEAR = {"clear idioms": (0, 1.5), "clearly literal": (4, 5)}


def main(run: str, *files: str) -> None:
    model = load_model(run)
    for file in files:
        dataset = read_dataset(locate(file))
        assert isinstance(dataset, RatedPhrases)
        for group, (low, high) in CLEAR.items():
            frequent: Counter[str] = Counter()
            rare: Counter[str] = Counter()
            for (phrase,), rating in zip(dataset.items, dataset.ratings, strict=True):
                if not low <= rating <= high:
                    continue
                try:
                    answer = explain_phrase(run, phrase, model=model)
                except InputError:  # It never occurs.
                    continue
                (frequent if answer["count"] >= RELIABLE_COUNT else rare)[answer["verdict"]] += 1
            print(f"{dataset.name}, {group}: {dict(frequent)}; under {RELIABLE_COUNT} uses: {dict(rare)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
