"""The contexts, vectors and bias of phrases of any length, against plain dense versions."""

import json
import re
from collections import Counter

import numpy as np
import pytest

from addcomp_spark import InputError, add_phrases, explain_term, find_terms, open_run
from tests.terms.plain import prose

SENTENCES = [re.findall(r"\w+", sentence.lower()) for document in prose() for sentence in document]


def plain_contexts(phrase, lexicon):
    """A word has 5 tokens on each side, and a phrase 4."""
    words = phrase.split()
    side, found = 5 if len(words) == 1 else 4, Counter()
    for sentence in SENTENCES:
        for start in range(len(sentence)):
            if sentence[start : (end := start + len(words))] == words:
                found.update(sentence[max(0, start - side) : start] + sentence[end : end + side])
    return np.array([found[word] for word in lexicon])


def plain_bias(run, row):
    """Under sqrt. b cancels, and c is that of the run's unordered bigrams."""
    lexicon, counts = run.table("lexicon")["word"].to_pylist(), run.table("counts/kind=unordered").to_pydict()

    def centred(rows):
        values = np.sqrt(rows / rows.sum(axis=1, keepdims=True) + 1 / len(lexicon))
        return values - values.mean(axis=1, keepdims=True)

    bigrams = np.zeros((max(counts["target"]) + 1, len(lexicon)))
    bigrams[counts["target"], counts["context"]] = counts["count"]
    mean_norm = np.linalg.norm(centred(bigrams) - centred(bigrams).mean(axis=0), axis=1).mean()
    term, s, t = centred(np.array([plain_contexts(row[name], lexicon) for name in ("term", "s", "t")]))
    return np.linalg.norm(term - (s + t) / 2) / mean_norm


def test_bias_and_bound_equal_the_dense_ones(prose_run):
    assert find_terms(prose_run)["bias"].null_count == len(find_terms(prose_run))
    run = open_run(prose_run)
    for row in find_terms(prose_run, theory=True, top=5).to_pylist():
        pi_s, pi_t = 1 - row["count"] / row["count_s"], 1 - row["count"] / row["count_t"]
        assert row["bound"] == pytest.approx(np.sqrt((pi_s**2 + pi_t**2 + pi_s * pi_t) / 2))
        assert row["bias"] == pytest.approx(plain_bias(run, row))
        if row["words"] > 2:
            assert run.bias(row["term"], transform="sqrt")["bias"] == pytest.approx(row["bias"])
        assert row["noise"] > 0 and row["weight"] is None


def test_any_phrase_is_explained_alike_whether_or_not_it_was_measured_before(prose_run):
    alone = explain_term(prose_run, "Tumor Necrosis Factor")
    find_terms(prose_run, theory=True)
    stored = explain_term(prose_run, "tumor necrosis factor")
    for name in ("rank", "bias", "noise", "verdict", "compositionality"):
        assert alone[name] == pytest.approx(stored[name])
    other = explain_term(prose_run, "of the black hole")
    assert other["rank"] is None and other["bias"] == pytest.approx(plain_bias(open_run(prose_run), other))


def test_the_command_shows_the_shares_within_the_bound_and_explains_a_term(prose_run, addcomp):
    assert "control" in addcomp("terms", prose_run, "--theory").out
    assert "; name, rank" in addcomp("terms", prose_run, "bill", "of", "rights").out
    assert json.loads(addcomp("terms", prose_run, "black hole", "--json").out)["under_predicted"]


def test_long_and_rare_phrases_are_added_without_touching_the_papers_tables(prose_run):
    run = open_run(prose_run)
    before = [run.table(name) for name in ("lexicon", "targets", "counts")]
    lexicon, phrases = before[0]["word"].to_pylist(), ["of the black hole", "white dwarf"]
    assert "dwarf" not in lexicon
    unlisted = run.bias(phrases[0])
    add_phrases(run, phrases)
    assert [run.table(name) for name in ("lexicon", "targets", "counts")] == before
    for phrase in phrases:
        assert run.count(phrase) == sum(f" {' '.join(words)} ".count(f" {phrase} ") for words in SENTENCES)
        found = run.contexts(phrase).to_pydict()
        expected = zip(lexicon, plain_contexts(phrase, lexicon), strict=True)
        assert dict(zip(found["context"], found["count"], strict=True)) == {w: n for w, n in expected if n}
        distance = np.linalg.norm(run.vector(phrase) - run.composed_vector(phrase))
        assert run.bias(phrase)["bias"] == pytest.approx(distance)
    assert run.bias(phrases[0]) == pytest.approx(unlisted)
    with pytest.raises(InputError, match="scheme is ordinary"):
        run.bias(phrases[0], scheme="nearfar")
