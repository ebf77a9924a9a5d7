"""The one place where a phrase is measured, from its contexts and those of its two parts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.bias.bound import bound
from addcomp_spark.bias.distances import distances
from addcomp_spark.bias.stage import load_space
from addcomp_spark.counting.association import npmi, signed_g_squared
from addcomp_spark.counting.reader import Counts
from addcomp_spark.engine.base import Engine
from addcomp_spark.engine.placement import MEASURING, choose_engine
from addcomp_spark.engine.threads import DRIVER
from addcomp_spark.phrases.compositionality import compositionality
from addcomp_spark.phrases.contexts import SCHEME, PhraseContexts
from addcomp_spark.phrases.estimates import Products, root
from addcomp_spark.phrases.half_products import half_products
from addcomp_spark.phrases.stored import SCHEMA, TRANSFORM
from addcomp_spark.phrases.verdict import MIN_OUTSIDE, verdicts
from addcomp_spark.vectors.join import Triples
from addcomp_spark.vectors.natural import Space
from addcomp_spark.vectors.sources import RowSource
from addcomp_spark.vectors.stored import Vectors
from addcomp_spark.vectors.transforms import Transform, parse_transform


@dataclass(frozen=True)
class ContextVectors:
    """The natural vectors of some contexts. They are centred and scaled as the unordered bigrams are."""

    counts: Counts
    contexts: PhraseContexts
    transform: Transform

    @cached_property
    def space(self) -> Space:
        return load_space(Vectors(self.counts, self.transform), SCHEME)

    @cached_property
    def engine(self) -> Engine:
        if len(self.contexts.groups) == 1 and len(self.contexts.groups[0].parts) == 1:
            return DRIVER
        cells = sum(group.whole.cells for group in self.contexts.groups)
        return choose_engine(self.counts.store.engine, MEASURING, cells)

    def bias(self, triples: Triples) -> np.ndarray:
        sources = [RowSource(group.whole, self.transform) for group in self.contexts.groups]
        return distances(sources[-1], sources, triples, self.space, self.engine)

    def halves(self, triples: Triples, words: np.ndarray) -> Products:
        sources = [RowSource(group, self.transform) for group in self.contexts.groups]
        return half_products(sources, triples, words, self.space, self.engine)


def measure_phrases(counts: Counts, contexts: PhraseContexts, phrases: pa.Table) -> pa.Table:
    """A row of ``SCHEMA`` for each of the phrases that occurs. They have the columns phrase, s and t."""
    occurrences = contexts.units.counts
    phrases = phrases.filter(occurrences[contexts.units.lookup(phrases["phrase"])] > 0)
    count, count_s, count_t = (
        occurrences[contexts.units.lookup(phrases[name])] for name in ("phrase", "s", "t")
    )
    outside = 1 - count / np.stack([count_s, count_t])
    vectors = ContextVectors(counts, contexts, parse_transform(TRANSFORM))
    triples, words = contexts.triples(phrases), own_words(counts, phrases)
    bias, halves = vectors.bias(triples), vectors.halves(triples, words)
    whole = halves.doubled(bias**2)
    literal = compositionality(counts, contexts, phrases, words, outside >= MIN_OUTSIDE, vectors.engine)
    figures = {
        "compositionality": literal.pooled,
        "literal_s": literal.of_parts[0],
        "literal_t": literal.of_parts[1],
        "npmi": npmi(count, count_s, count_t, counts.tokens),
        "llr": signed_g_squared(count, count_s, count_t, counts.tokens),
        "natural_error": whole.natural_error(),
        "composed_error": whole.composed_error(),
        "bound": bound(*outside),
        "bias": bias,
        "noise": whole.noise(),
        "denoised_bias": root(halves.squared_bias()),
        "corrected_bias": halves.corrected_bias(),
    }
    columns = {name: phrases[name] for name in ("phrase", "s", "t")}
    columns |= {"count": count, "count_s": count_s, "count_t": count_t}
    columns["verdict"] = verdicts(count, literal, outside)
    columns |= {name: pa.array(values, mask=np.isnan(values)) for name, values in figures.items()}
    return pa.table(columns, schema=SCHEMA)


def own_words(counts: Counts, phrases: pa.Table) -> np.ndarray:
    """A row for each phrase with the lexicon ids of its distinct words, filled up with -1."""
    split = pc.split_pattern(phrases["phrase"].combine_chunks(), " ")
    lengths = pc.list_value_length(split).to_numpy()
    ids = np.full((len(lengths), lengths.max()), -1)
    ids[np.arange(lengths.max()) < lengths[:, None]] = counts.lexicon.lookup(split.flatten())
    ids.sort(axis=1)
    ids[:, 1:][ids[:, 1:] == ids[:, :-1]] = -1
    return ids
