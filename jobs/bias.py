"""Counts → PMI and sqrt vectors → the bias of each bigram, one partition of bigrams at a time.

spark-submit [Spark's options] jobs/bias.py RUN [the options of `addcomp bias`]
"""

import argparse
import sys

from addcomp_spark.bias.measure import choose_schemes, parse_vector_options, warn_of_low_threshold
from addcomp_spark.bias.stage import store_bias
from addcomp_spark.cli.bias import show_bias
from addcomp_spark.cli.main import main
from addcomp_spark.cli.output import emit
from addcomp_spark.counting.reader import Counts
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors.stored import Vectors


def bias(args: argparse.Namespace) -> None:
    transforms = parse_vector_options(args.transforms, args.normalize)
    counts = Counts(RunStore.open(args.run))
    schemes = choose_schemes(counts, args.schemes)
    warn_of_low_threshold(counts, transforms)

    summaries = []
    for scheme in schemes:
        for transform in transforms:
            # A target's natural vector is F(p + 1/n), centred and scaled. Here p is the distribution of its
            # n possible contexts, and F is ln, as in PMI, or sqrt. Rows are transformed as they are read.
            vectors = Vectors(counts, transform, args.normalize)

            # bias/: each bigram partition is joined with the vectors of its words (vectors/join.py). That
            # gives ‖w(s t) − ½(w(s) + w(t))‖ for each bigram, which is stored beside its bound.
            summaries.append(store_bias(vectors, scheme))
    emit(args, summaries, show_bias)


if __name__ == "__main__":
    sys.exit(main(["bias", *sys.argv[1:]], execute=bias))
