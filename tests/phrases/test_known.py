"""The estimates against the truth of a simulated corpus. With -s, the comparison is printed."""

import numpy as np
import pyarrow as pa
import pytest

from addcomp_spark import count_corpus, rank_phrases
from addcomp_spark.counting.reader import Counts
from addcomp_spark.phrases.measure import ContextVectors, own_words
from addcomp_spark.phrases.stage import stored_contexts
from addcomp_spark.phrases.stored import FOUND
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors.transforms import parse_transform
from tests.phrases.known import known_corpus, true_vectors
from tests.support import write_corpus

COUNTS = (40, 160, 640)


@pytest.fixture(scope="module")
def known():
    return known_corpus(COUNTS)


@pytest.fixture(scope="module")
def simulated(spark, known, tmp_path_factory):
    folder = tmp_path_factory.mktemp("known")
    corpus = write_corpus(folder / "corpus.txt", known.documents)
    return count_corpus(corpus, folder / "run", format="tokens", min_count=40, kinds="word,unordered")


def planted(run, known):
    return [row for row in rank_phrases(run).to_pylist() if row["phrase"] in known.truth]


def sizes(run, known, transform):
    """For each count, the root mean square of the true, the measured and the denoised bias."""
    phrases, counts = pa.Table.from_pylist(planted(run, known)), Counts(RunStore.open(run))
    vectors = ContextVectors(counts, stored_contexts(counts, FOUND), parse_transform(transform))
    triples, words = vectors.contexts.triples(phrases), own_words(counts, phrases)
    truths = [
        true_vectors(known, phrase, counts.lexicon.ids, vectors.transform.function, vectors.space.scale)
        for phrase in phrases["phrase"].to_pylist()
    ]
    true = [np.sum((natural - composed) ** 2) for natural, composed in truths]
    squares = np.array([true, vectors.bias(triples) ** 2, vectors.halves(triples, words).squared_bias()])
    found = [np.sqrt(squares[:, phrases["count"].to_numpy() == count].mean(axis=1)) for count in COUNTS]
    print(f"\n{transform}: true, measured and denoised bias at counts of {COUNTS}:\n{np.round(found, 2)}")
    return np.transpose(found)


def test_under_a_linear_transform_denoising_gives_the_true_bias(simulated, known):
    true, measured, denoised = sizes(simulated, known, "id")
    assert measured[0] > 1.05 * true[0]
    assert denoised == pytest.approx(true, rel=0.05)


@pytest.mark.parametrize("transform", ["sqrt", "ln"])
def test_under_a_concave_transform_it_nears_the_truth_as_counts_grow(simulated, known, transform):
    true, measured, denoised = sizes(simulated, known, transform)
    assert (abs(denoised - true) < abs(measured - true)).all()
    assert denoised[-1] == pytest.approx(true[-1], rel=0.1)


def test_compositionality_is_linear_in_the_literal_share_and_ignores_the_count(simulated, known):
    scores = {(count, share): [] for count in COUNTS for share in (0, 0.5, 1)}
    for row in planted(simulated, known):
        scores[row["count"], known.literal[row["phrase"]]].append(row["compositionality"])
    means = np.mean(list(scores.values()), axis=1).reshape(len(COUNTS), 3)
    print(f"\ncompositionality, by count and literal share:\n{means.round(2)}")
    idiom, between, literal = means.T
    assert literal.min() > idiom.max() + 0.3
    assert between == pytest.approx((idiom + literal) / 2, abs=0.15)
    assert np.ptp(means, axis=0).max() < 0.15


def test_idioms_and_literal_phrases_get_their_verdicts(simulated, known):
    rows = planted(simulated, known)
    idioms = [row["verdict"] for row in rows if known.literal[row["phrase"]] == 0]
    assert idioms.count("idiomatic") >= 2 / 3 * len(idioms) and "literal" not in idioms
    assert {row["verdict"] for row in rows if known.literal[row["phrase"]] == 1} == {"literal"}
