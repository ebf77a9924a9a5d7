"""The bias stage: one table for each scheme, normalisation and transform."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from addcomp_spark.bias import bound
from addcomp_spark.bias.distances import distances_and_norms
from addcomp_spark.bias.summary import summarize, summarize_order
from addcomp_spark.counting.kinds import KINDS, Scheme
from addcomp_spark.counting.targets import Targets
from addcomp_spark.engine.placement import MEASURING, choose_engine
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import read_arrays, write_arrays, write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stage, Stats
from addcomp_spark.vectors.natural import Space
from addcomp_spark.vectors.stored import Vectors, bigram_triples

Columns = dict[str, np.ndarray]


def bias_stage(vectors: Vectors, scheme: Scheme) -> Stage:
    settings = {"scheme": scheme.name, "normalize": vectors.normalize, "transform": vectors.transform.name}
    title = f"Measuring bias ({scheme.name}, {vectors.transform.name})"
    return Stage(layout.bias(**settings), title, settings, vectors.counts.stages(*scheme.kinds, listed=True))


def store_bias(vectors: Vectors, scheme: Scheme) -> Stats:
    counts, stage = vectors.counts, bias_stage(vectors, scheme)

    def build(folder: Location) -> Stats:
        phrases = counts.targets(scheme.phrase, listed=True)
        space, columns = _measure(vectors, scheme, phrases)
        pi_s, pi_t = bound.proportions(phrases, counts.lexicon.counts)
        columns |= {"pi_s": pi_s, "pi_t": pi_t, "bound": bound.bound(pi_s, pi_t)}
        table = phrases.to_table(counts.lexicon)
        for name, values in columns.items():
            table = table.append_column(name, pa.array(values, mask=np.isnan(values)))
        write_table(folder / layout.part(0), table.select(layout.BIAS_SCHEMA.names))
        write_arrays(folder / layout.SPACE_FILE, vars(space))
        of_frequent = {name: values[: phrases.frequent] for name, values in columns.items()}
        return {**stage.settings, **_summary(of_frequent)}

    return counts.store.ensure(stage, build)


def load_space(vectors: Vectors, scheme: Scheme) -> Space:
    """b and c as the bias stage stored them, or else fitted now."""
    store, name = vectors.counts.store, layout.bias(scheme.name, vectors.normalize, vectors.transform.name)
    if not store.has(name):
        return vectors.fit(scheme)[0]
    stored = read_arrays(store.stored(name) / layout.SPACE_FILE)
    return Space(stored["offset"], float(stored["scale"]), bool(stored["is_centred"]))


def _measure(vectors: Vectors, scheme: Scheme, phrases: Targets) -> tuple[Space, Columns]:
    """Two passes over the bigram partitions: one finds b, and the other the distances and the norms."""
    counts = vectors.counts
    cells = sum(counts.matrix(kind, listed=True).cells for kind in scheme.kinds)
    engine = choose_engine(counts.store.engine, MEASURING, cells)
    spaces = vectors.unscaled_spaces(scheme, engine)

    own = np.arange(len(phrases))
    reverses = bound.reverses(phrases, ordered=KINDS[scheme.phrase].is_ordered)
    controls = np.full(len(phrases), -1)  # A listed phrase has none.
    controls[: phrases.frequent] = bound.control_partners(phrases.frequent)
    natural, composed = np.stack([own, own, reverses]), np.stack([own, controls, own])
    exists = (natural >= 0) & (composed >= 0)
    triples = bigram_triples(counts, scheme, natural[exists], phrases.take(composed[exists]))
    parts = [vectors.source(kind) for kind in scheme.parts]
    distances, norms = distances_and_norms(vectors.source(scheme.phrase), parts, triples, spaces, engine)

    scale = vectors.scale(scheme, spaces[0], norms[0])
    biases = np.full(exists.shape, np.nan)
    biases[exists] = scale * distances
    columns = dict(zip(("bias", "control_bias", "reversed_bias"), biases, strict=True))
    return replace(spaces[-1], scale=scale), columns | {"norm": scale * norms[-1, own]}


def _summary(columns: Columns) -> Stats:
    measured = columns["bound"], columns["bias"]
    return {
        **summarize(*measured, columns["control_bias"]),
        "norm_sd": columns["norm"].std(),
        "word_order": summarize_order(*measured, columns["reversed_bias"]),
    }
