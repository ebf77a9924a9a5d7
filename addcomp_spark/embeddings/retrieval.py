"""A model's table for retrieval: latent semantic analysis of a sample of passages, then trained further."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.linalg import orthogonal_procrustes
from scipy.sparse import csr_array

from addcomp_spark.counting.stemmed import StemmedWords, bags, burstiness, damped, idf, merged
from addcomp_spark.embeddings.contrastive import RATE, Examples, train_sums
from addcomp_spark.embeddings.passage_sample import SAMPLE_TOKENS
from addcomp_spark.embeddings.randomized import CentredMatrix, randomized_svd
from addcomp_spark.embeddings.tiles import Tiles
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.retrieval import RetrievalTable
from addcomp_spark.text.identifiers import MAY_BE_IDENTIFIER, is_identifier

DIM = 320
MAX_STEMS, MIN_COUNT = 50_000, 3
# An update may keep the table of a corpus of so many tokens, of which the sample is only a small part,
_MIN_KEPT_TOKENS = 5 * SAMPLE_TOKENS
# while this share of the corpus is as it was in training.
_MIN_UNCHANGED = 0.8
# New text has a new topic if this share of it is words that have become twice as common. In more of Wikipedia
# the share was 0.35%, and in five collections of abstracts that were added to Wikipedia, 0.9% to 5%.
_NEW_TOPIC_SHARE = 0.005


def with_retrieval(
    model: ModelData, sample: pa.Array, seed: int, reference: ModelData | None, has_only_grown: bool
) -> ModelData:
    """The table of ``reference`` is kept if it still suits the corpus. Stored passage vectors then stay.

    It is never kept once text has been removed, since it may hold words of that text.
    """
    earlier, unchanged = reference.retrieval if reference else None, 0.0
    counts = None
    if reference and earlier:
        new, old = _word_counts(model), _word_counts(reference)
        for word in filter(is_identifier, new.keys() - old.keys()):  # A stored model has none.
            del new[word]
        unchanged = earlier.unchanged * (new & old).total() / (new | old).total()
        if has_only_grown and unchanged >= _MIN_UNCHANGED and _still_suits(new, old):
            return replace(model, retrieval=replace(earlier, unchanged=unchanged))
        counts = np.array([[each[word] for word in model.words] for each in (old, new)])
    table = train_retrieval(sample, model.rules.language, seed, model.words, earlier, unchanged, counts)
    return replace(model, retrieval=table)


def train_retrieval(
    sample: pa.Array,
    language: str,
    seed: int,
    more_words: Sequence[str] = (),
    earlier: RetrievalTable | None = None,
    unchanged: float = 0,
    word_counts: np.ndarray | None = None,
) -> RetrievalTable:
    """``more_words`` may hold forms that the sample lacks, which then share their stems' rows.

    The table stays in the space of an ``earlier`` one, and keeps more of it if more text is ``unchanged``.
    ``word_counts`` has the old and the new counts of ``more_words``. A stem keeps less if its own count has
    changed more, so that the words of a new topic are learnt.
    """
    encoded = sample.flatten().dictionary_encode()
    tokens, lengths = encoded.indices.to_numpy(), sample.value_lengths().to_numpy()
    every = pa.concat_arrays([encoded.dictionary, pa.array(more_words, encoded.dictionary.type)])
    words = StemmedWords.of(every, language)
    texts = bags(tokens, lengths, words.word_forms.shape[0])
    form_rows = _rows_of_forms(words, texts.sum(axis=0) @ words.word_forms)
    word_stems = merged(words.word_forms, form_rows, form_rows.max(initial=-1) + 1)
    forms, form_rows = words.forms.filter(form_rows >= 0).to_pylist(), form_rows[form_rows >= 0]
    counts = texts @ word_stems
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    weights = idf(holders, len(lengths)) * burstiness(counts.sum(axis=0), holders)
    vectors, kept = _latent_vectors((damped(counts) * weights).tocsr(), seed), np.zeros(len(weights))
    if earlier and earlier.vectors.dim == DIM:
        known = [index for index, form in enumerate(forms) if form in earlier.rows]
        rows, first = np.unique(form_rows[known], return_index=True)
        old = earlier.vectors_of([earlier.rows[forms[known[index]]] for index in first]) / weights[rows, None]
        vectors = vectors @ orthogonal_procrustes(vectors[rows], old)[0]
        kept[rows] = unchanged
        if word_counts is not None:
            of_stems = 1 + word_counts @ word_stems[len(encoded.dictionary) :]
            kept = np.minimum(kept, of_stems.min(axis=0) / of_stems.max(axis=0))
        vectors[rows] += kept[rows, None] * (old - vectors[rows])
    examples = Examples(tokens, lengths, word_stems, damped(counts), weights)
    train_sums(vectors, examples, RATE * (1 - kept), np.random.default_rng(seed))
    return RetrievalTable(forms, form_rows, QuantizedVectors.of(vectors * weights[:, None]))


def _word_counts(model: ModelData) -> Counter[str]:
    return Counter(dict(zip(model.words, model.counts.tolist(), strict=False)))


def _still_suits(new: Counter[str], old: Counter[str]) -> bool:
    """From the counts of words after an update and before it."""
    if new.total() < _MIN_KEPT_TOKENS:
        return False
    count_for_a_row = MIN_COUNT * new.total() / SAMPLE_TOKENS
    risen = sum(count for word, count in new.items() if count >= count_for_a_row and count >= 2 * old[word])
    return risen <= _NEW_TOPIC_SHARE * (new - old).total()


def _rows_of_forms(words: StemmedWords, form_counts: np.ndarray) -> np.ndarray:
    """The commonest stems get the first rows. A form of a rare stem gets -1, as does an address or an id."""
    suspects = pc.indices_nonzero(pc.match_substring_regex(words.forms, MAY_BE_IDENTIFIER)).to_numpy()
    is_word = np.ones(len(words.forms), bool)
    is_word[suspects] = [not is_identifier(form) for form in words.forms.take(suspects).to_pylist()]
    counts = np.bincount(words.form_stems, form_counts * is_word, len(words.stems))
    kept = np.argsort(-counts, kind="stable")[: min(MAX_STEMS, np.count_nonzero(counts >= MIN_COUNT))]
    rows = np.full(len(counts), -1, np.int32)
    rows[kept] = np.arange(len(kept))
    return np.where(is_word, rows[words.form_stems], -1)


def _latent_vectors(passages: csr_array, seed: int) -> np.ndarray:
    """V·√Σ of the passages at length 1, scaled so that its rows have a mean square length of 1."""
    width = passages.shape[1]
    if not width:
        return np.empty((0, DIM), np.float32)
    lengths = np.sqrt((passages * passages).sum(axis=1))
    rows = (passages / np.where(lengths > 0, lengths, 1)[:, None]).tocsr()
    matrix = CentredMatrix(Tiles.of(rows), np.zeros(width, np.float32), is_centred=False)
    values, axes = randomized_svd(matrix, DIM, oversample=0, power_iterations=1, seed=seed)
    vectors = axes * np.sqrt(values * width / values.sum()).astype(np.float32)
    # A rotation changes no cosine. It spreads a row over all dimensions, which quantizing it needs.
    rotation, _ = np.linalg.qr(np.random.default_rng(seed).standard_normal((DIM, DIM)))
    return vectors @ rotation[: len(values)].astype(np.float32)
