"""From the vectors that contexts give to a finished model."""

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.rules import Rules
from addcomp_spark.counting.word_counts import default_min_count
from addcomp_spark.embeddings.blending import blend_terms, blend_words, text_weights
from addcomp_spark.embeddings.context_map import Estimates
from addcomp_spark.embeddings.entries import Entries
from addcomp_spark.embeddings.spelling_fit import fit_spelling, spell_all, stem_weights
from addcomp_spark.model.contents import Contents
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.spelling import Spelling

# An entry is trusted as a neighbour or a stem from this share of the default --min-count on.
_TRUSTED_SHARE = 0.15


def assemble(
    entries: Entries, of_words: Estimates, of_terms: Estimates, rules: Rules, tokens: int
) -> tuple[Contents, pa.Table]:
    """The model, and the table that says how each term was blended."""
    words, terms = list(entries.words.ids), entries.terms
    trusted_count = max(1, round(_TRUSTED_SHARE * default_min_count(tokens)))
    spelling = fit_spelling(words, of_words.vectors)
    vectors = blend_words(of_words, _from_letters(entries, spelling, of_words.vectors, trusted_count))
    weights = text_weights(entries.words.counts / tokens)
    blended = blend_terms(of_terms, entries.parts(), terms["words"].to_numpy(), weights[:, None] * vectors)
    model = Contents(
        rules=rules,
        words=words,
        terms=entries.term_texts,
        gains=terms["gain"].to_numpy().astype(np.float32),
        counts=np.concatenate([entries.words.counts, terms["count"].to_numpy()]),
        weights=np.concatenate([weights, blended.text_weights]),
        vectors=QuantizedVectors.of(np.vstack([vectors, blended.vectors])),
        spelling=spelling,
        trusted_count=trusted_count,
    )
    return model, blended.table.add_column(0, "term", terms["term"]).add_column(1, "count", terms["count"])


def _from_letters(entries: Entries, spelling: Spelling, own: np.ndarray, trusted_count: int) -> np.ndarray:
    """Every word's n-grams, and a rare word's stems too."""
    ids, trusted = entries.words.ids, int(np.sum(entries.words.counts >= trusted_count))
    spelt = spell_all(spelling, list(ids))
    spelt[entries.core_size :] += stem_weights(ids, entries.core_size, trusted) @ own
    return unit(spelt)
