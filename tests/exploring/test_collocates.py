import json
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from addcomp_spark import find_collocates, find_terms
from addcomp_spark.exploring import cooccurrences
from addcomp_spark.text.rules import Rules, Tokenization
from tests.corpus.reading import block_of, documents_of
from tests.support import MIN_COUNT, TOPICS, sentences_of


@pytest.mark.parametrize(("text", "window"), [("king", 5), ("hot dog", 2)])
def test_the_figures_are_those_of_a_plain_count(shared_run, documents, text, window):
    words, sentences = text.split(), sentences_of(documents)
    before, after, together, uses = Counter(), Counter(), Counter(), 0
    for sentence in sentences:
        starts = [i for i in range(len(sentence)) if sentence[i : i + len(words)] == words]
        uses += len(starts)
        for i, word in enumerate(sentence):
            if not any(0 <= i - start < len(words) for start in starts):
                is_before = any(0 < start - i <= window for start in starts)
                is_after = any(0 <= i - start - len(words) < window for start in starts)
                before[word] += is_before
                after[word] += is_after
                together[word] += is_before or is_after
    counts = Counter(word for sentence in sentences for word in sentence)
    rows = find_collocates(shared_run, text, window=window, top=None).to_pylist()
    assert len(rows) >= 8
    for row in rows:
        word = row["text"]
        near, elsewhere = together[word], counts[word] - together[word]
        cells = [[near, together.total() - near], [elsewhere, counts.total() - together.total() - elsewhere]]
        assert row == {
            "text": word,
            "before": before[word],
            "after": after[word],
            "together": near,
            "count": counts[word],
            "log_dice": pytest.approx(14 + np.log2(2 * min(near, uses) / (uses + counts[word]))),
            "llr": pytest.approx(chi2_contingency(cells, correction=False, lambda_="log-likelihood")[0]),
        }


@pytest.mark.parametrize(("by", "key"), [("logdice", "log_dice"), ("llr", "llr")])
def test_function_words_do_not_lead(addcomp, shared_run, by, key):
    rows = json.loads(addcomp("collocates", shared_run, "king", "--by", by, "--top", 8, "--json").out)
    assert {row["text"] for row in rows} < set(TOPICS["royal"].split())
    assert [row[key] for row in rows] == sorted((row[key] for row in rows), reverse=True)


def test_blocks_give_the_same_joined_as_apart(shared_run, monkeypatch):
    monkeypatch.setattr(cooccurrences, "_FEW_TOKENS", 10**9)
    joined = find_collocates(shared_run, "king", top=None)
    monkeypatch.setattr(cooccurrences, "_FEW_TOKENS", 0)
    assert len(joined) and find_collocates(shared_run, "king", top=None) == joined


def test_joined_blocks_share_their_words():
    blocks = [block_of(text, Rules(Tokenization.RAW)) for text in ("a b\n\nc", "c, d a")]
    joined = cooccurrences._joined(blocks)
    assert joined.words.to_pylist() == list("abcd")
    assert documents_of(joined) == [["a b"], ["c"], ["c d a"]]
    assert np.flatnonzero(joined.breaks).tolist() == [4]


def test_a_window_of_any_size_ends_with_the_sentence(shared_run):
    whole = find_collocates(shared_run, "king", window=1000)
    assert len(whole)
    assert find_collocates(shared_run, "king", window=10**20) == whole


def test_log_dice_is_at_most_14_however_often_a_window_holds_a_word(run_of):
    run = run_of(
        "They sang la la la la hey la la la la. We heard la la la hey la la la. " + "A dog stood. " * 50
    )
    [row] = find_collocates(run, "hey").to_pylist()
    assert (row["text"], row["together"], row["log_dice"]) == ("la", 14, 12)


def test_terms_and_rare_words_are_collocates_on_their_own_side(addcomp, run_of):
    lines = [f"Congestive heart w{number} myocardial infarction." for number in range(4)]
    lines += ["Congestive noses run.", *(f"The word v{number} is the word." for number in range(50))]
    run = run_of(" ".join(lines), min_count=MIN_COUNT)
    find_terms(run, keep=["myocardial infarction"])
    (before,), (after,) = (
        find_collocates(run, "heart", side=side).to_pylist() for side in ("before", "after")
    )
    assert (before["text"], before["before"], before["count"]) == ("congestive", 4, 5)
    assert (after["text"], after["after"], after["count"]) == ("myocardial infarction", 4, 4)
    assert "myocardial infarction" in addcomp("collocates", run, "Heart").out
    assert "does not occur" in addcomp("collocates", run, "liver").err
