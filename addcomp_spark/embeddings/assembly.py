"""From the vectors that contexts give to a finished model."""

import numpy as np
import pyarrow as pa

from addcomp_spark import machine
from addcomp_spark.counting.word_counts import default_min_count
from addcomp_spark.embeddings.blending import blend_terms, blend_words, text_weights
from addcomp_spark.embeddings.context_map import Estimates
from addcomp_spark.embeddings.entries import Entries
from addcomp_spark.embeddings.spelling_fit import Speller, fit_spelling, stem_weights
from addcomp_spark.engine.threads import thread_map
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.spelling import Spelling
from addcomp_spark.text.rules import Rules
from addcomp_spark.vectors.stacking import spans

# An entry is trusted as a neighbour or a stem from this share of the default --min-count on.
_TRUSTED_SHARE = 0.15
# Each thread holds the vectors of so many words' n-grams.
_WORDS_AT_ONCE = 6000


def assemble(entries: Entries, own: Estimates, rules: Rules, tokens: int) -> tuple[ModelData, pa.Table]:
    """The model, and the table that says how each term was blended.

    ``own`` has the words and then the terms. It is the largest thing in memory, so it is blended in place.
    """
    words, terms = entries.words, entries.terms
    trusted_count = max(1, round(_TRUSTED_SHARE * default_min_count(tokens)))
    machine.release_memory()
    spelling = fit_spelling(words.words, own.vectors)
    machine.release_memory()
    _blend_in_letters(entries, own, spelling, trusted_count)
    machine.release_memory()
    weights = np.pad(text_weights(words.counts / tokens), (0, len(terms)))
    blending = blend_terms(own, weights, entries.parts(), terms["words"].to_numpy())
    model = ModelData(
        rules=rules,
        words=list(words.ids),
        terms=entries.term_texts,
        gains=terms["gain"].to_numpy().astype(np.float32),
        counts=np.concatenate([words.counts, terms["count"].to_numpy()]),
        weights=weights,
        vectors=QuantizedVectors.of(own.vectors),
        spelling=spelling,
        trusted_count=trusted_count,
    )
    return model, blending.add_column(0, "term", terms["term"]).add_column(1, "count", terms["count"])


def _blend_in_letters(entries: Entries, own: Estimates, spelling: Spelling, trusted_count: int) -> None:
    """Every word's n-grams, and a rare word's stems too."""
    words = entries.words
    trusted = own.vectors[: np.count_nonzero(words.counts >= trusted_count)].copy()
    stems = stem_weights(words.ids, entries.core_size, len(trusted))
    speller = Speller(spelling)

    def blend(rows: slice) -> None:
        letters = unit(speller.spell(words.words[rows]) + stems[rows] @ trusted)
        own.vectors[rows] = blend_words(Estimates(own.vectors[rows], own.noise[rows]), letters)

    thread_map(blend, spans(len(words), _WORDS_AT_ONCE))
