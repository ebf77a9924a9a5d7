"""Corpus → (target, context, label) pairs → counts in Parquet.

spark-submit [Spark's options] jobs/count.py CORPUS --out RUN [the options of `addcomp count`]

Each step is a Spark job that stores its result in the run, and is skipped if that is there already.
"""

import argparse
import sys

from addcomp_spark import open_run
from addcomp_spark.api.count import counting_job
from addcomp_spark.cli import count as command
from addcomp_spark.cli.info import show_sizes
from addcomp_spark.cli.main import main
from addcomp_spark.cli.output import emit, keywords
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.stages import store_contexts, store_targets
from addcomp_spark.pipeline import STEPS
from addcomp_spark.storage.store import RunStore


def count(args: argparse.Namespace) -> None:
    if args.update:  # It takes the same steps, and also renews whatever else the run holds.
        return command.run(args)

    job = counting_job(**keywords(args, "out", "update"))
    with RunStore.creating(args.out) as store:
        # tokens/: the corpus as sentences of word ids.
        STEPS["tokens"].take(store, job)

        # lexicon/ and targets/: the words, and then the bigrams, that reach --min-count.
        STEPS["lexicon"].take(store, job)
        counts = Counts(store)
        store_targets(counts, job.kinds, overwrite=job.overwrite)

        # counts/: each task emits the (target, context, label) pairs of its sentences and adds them up
        # (counting/contexts.py). A shuffle by target sums those, and each reducer writes one partition.
        # counting/plain.py has the same in DataFrame operations.
        store_contexts(counts, job.kinds, overwrite=job.overwrite)

        # The same for the phrases of --phrases, however rare they are.
        STEPS["lists"].take(store, job)
    emit(args, open_run(args.out).info(), show_sizes)


if __name__ == "__main__":
    sys.exit(main(["count", *sys.argv[1:]], execute=count))
