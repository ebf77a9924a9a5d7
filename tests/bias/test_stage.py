import numpy as np
import pytest

from addcomp_spark import InputError, count_corpus, machine, measure_bias, open_run
from addcomp_spark.bias.bound import control_partners
from addcomp_spark.bias.summary import summarize
from addcomp_spark.counting import kinds, summing
from addcomp_spark.counting.reader import Counts
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors import column_join, join
from tests.bias.dense import FUNCTIONS, SCHEMES, Dense
from tests.support import sentences_of, write_corpus

MIN_COUNT = 5
# "los angeles" is all that its words ever do, and "alone" and "solo act" have no contexts at all.
EDGE_CASES = [["the", "king", "los", "angeles", "ship"], ["alone"], ["solo", "act"], ["very"] * 3] * MIN_COUNT


@pytest.fixture(scope="module")
def sentences(documents):
    return sentences_of(documents[:24]) + EDGE_CASES


@pytest.fixture(scope="module")
def dense(sentences):
    return Dense(sentences, MIN_COUNT)


@pytest.fixture(scope="module")
def counted(spark, sentences, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bias")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(summing, "BUCKET_CELLS", 6000)
        corpus = write_corpus(folder / "corpus", [sentences])
        run = count_corpus(corpus, folder / "run", format="tokens", min_count=MIN_COUNT)
    assert len(list((folder / "run/counts/kind=ordered").iterdir())) > 1
    return run


def check_against_dense(run, dense, scheme, transform, normalize):
    (summary,) = measure_bias(run, transforms=transform, schemes=scheme, normalize=normalize)
    rows = run.table(f"bias/scheme={scheme}/normalize={normalize}/transform={transform}").to_pylist()
    phrases, first, second = dense.vectors(scheme, transform, normalize)
    assert {(row["s"], row["t"]) for row in rows} == set(phrases)
    composed = [(first[row["s"],] + second[row["t"],]) / 2 for row in rows]
    for row, own, partner in zip(rows, composed, control_partners(len(rows)), strict=True):
        s, t = row["s"], row["t"]
        count = dense.kinds[SCHEMES[scheme][0]][s, t][0]
        pi_s, pi_t = (max(0, 1 - count / dense.words[word]) for word in (s, t))
        has_reverse = scheme == "nearfar" and s != t and (t, s) in phrases
        expected = {
            **{"s": s, "t": t, "count": count, "listed": False, "pi_s": pi_s, "pi_t": pi_t},
            "bound": (0.5 * (pi_s**2 + pi_t**2 + pi_s * pi_t)) ** 0.5,
            "bias": np.linalg.norm(phrases[s, t] - own),
            "norm": np.linalg.norm(phrases[s, t]),
            "reversed_bias": np.linalg.norm(phrases[t, s] - own) if has_reverse else None,
            "control_bias": np.linalg.norm(phrases[s, t] - composed[partner]),
        }
        assert row == pytest.approx(expected, abs=1e-9)
    assert summary["norm_sd"] == pytest.approx(np.std([np.linalg.norm(v) for v in phrases.values()]))


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("transform", FUNCTIONS)
def test_bias_matches_the_dense_definitions(counted, dense, scheme, transform):
    check_against_dense(counted, dense, scheme, transform, "contexts")


@pytest.mark.parametrize("scheme", SCHEMES)
def test_normalising_by_occurrences(counted, dense, scheme):
    check_against_dense(counted, dense, scheme, "ln", "occurrences")


@pytest.mark.parametrize("scheme", SCHEMES)
def test_word_matrices_that_outgrow_memory_are_read_in_passes(counted, dense, scheme, monkeypatch, caplog):
    monkeypatch.setenv("ADDCOMP_MEMORY", "0.05m")
    caplog.set_level("INFO", "addcomp_spark")
    check_against_dense(counted, dense, scheme, "sqrt", "occurrences")
    assert "passes" in caplog.text


@pytest.mark.parametrize("scheme", SCHEMES)
def test_word_matrices_that_fit_only_when_packed_are_read_once(counted, dense, scheme, monkeypatch, caplog):
    counts = Counts(RunStore.open(counted))
    cells = sum(counts.matrix(kind).cells for kind in kinds.SCHEMES[scheme].kinds)
    joins = []

    def join_packed(*arguments):
        joins.append(arguments)
        return column_join.join_packed(*arguments)

    monkeypatch.setattr(machine, "memory_to_hold", lambda: 3 * cells)
    monkeypatch.setattr(join, "join_packed", join_packed)
    caplog.set_level("INFO", "addcomp_spark")
    check_against_dense(counted, dense, scheme, "xlnx", "occurrences")
    assert joins
    assert "passes" not in caplog.text


@pytest.mark.parametrize("transform, normalize", [("ln", "contexts"), ("pmi", "occurrences")])
def test_vectors_by_word_match_the_dense_definitions(counted, dense, transform, normalize):
    options = {"transform": transform, "normalize": normalize}
    phrases, first, second = dense.vectors("nearfar", **options)
    for found, expected in [
        (counted.vector("los angeles", kind="ordered", **options), phrases["los", "angeles"]),
        (counted.vector("king", kind="right", **options), second["king",]),
        (counted.vector("king", **options), dense.vectors("ordinary", **options)[1]["king",]),
        (
            counted.composed_vector("dog king", scheme="nearfar", **options),
            (first["dog",] + second["king",]) / 2,
        ),
    ]:
        np.testing.assert_allclose(found, expected, atol=1e-9)


def test_the_control_pairs_no_phrase_with_itself():
    partners = control_partners(5)
    assert sorted(partners) == list(range(5))
    assert not np.any(partners == np.arange(5))


def test_shares_by_band():
    summary = summarize(
        np.array([0.2, 0.5, 0.6, 1.22]), np.array([0.3, 0.5, 0.1, 1.0]), np.array([1, 1, 0.2, 1.3])
    )
    assert (summary["within"], summary["control_within"]) == (0.75, 0.25)
    bands = [(band["phrases"], band["within"], band["control_within"]) for band in summary["bands"]]
    assert bands == [(1, 0, 0), (2, 1, 0.5), (0, None, None), (0, None, None), (1, 1, 0)]


@pytest.mark.parametrize(
    "min_count, transform, warns", [(1, "ln", True), (1, "pmi", True), (1, "sqrt", False), (4, "ln", False)]
)
def test_a_threshold_too_low_for_ln_gets_a_warning(
    spark, documents, tmp_path, caplog, min_count, transform, warns
):
    corpus = write_corpus(tmp_path / "corpus", documents)
    run = count_corpus(corpus, tmp_path / "run", format="tokens", min_count=min_count, kinds="word,unordered")
    measure_bias(run, transforms=transform)
    assert ("too low for ln" in caplog.text) == warns


def test_a_run_with_no_bigrams_gets_a_remedy(spark, tmp_path):
    corpus = write_corpus(tmp_path / "corpus", [[["a", "x", "b"], ["a", "y", "b"]]])
    run = count_corpus(corpus, tmp_path / "run", format="tokens", min_count=2, kinds="word,unordered")
    assert len(run.table("counts/kind=unordered")) == 0
    with pytest.raises(InputError, match="lower --min-count"):
        measure_bias(run)
    with pytest.raises(InputError, match="left among its --kinds"):
        measure_bias(run, schemes="nearfar")


@pytest.mark.parametrize("name", ["log", "power-", "power-nan", "power-99", "power-1/../x"])
def test_unknown_transforms_are_refused(shared_run, name):
    with pytest.raises(InputError, match="Unknown transform"):
        measure_bias(open_run(shared_run), transforms=[name])
