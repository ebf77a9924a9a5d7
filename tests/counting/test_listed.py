import shutil
from collections import Counter
from itertools import pairwise

import pytest

from addcomp_spark import InputError, add_phrases, measure_bias, open_run
from tests.support import MIN_COUNT, sentences_of


@pytest.fixture(scope="module")
def pairs(documents):
    return Counter(pair for sentence in sentences_of(documents) for pair in pairwise(sentence))


@pytest.fixture(scope="module")
def rare(pairs):
    """Two phrases under the threshold in both orders together, and one whose reverse is in Λ."""
    known = sorted((s, t) for s, t in pairs if "rare" not in s + t)
    scarce = [(s, t) for s, t in known if s < t and pairs[s, t] + pairs[t, s] < MIN_COUNT]
    return [*scarce[:2], next((s, t) for s, t in known if pairs[s, t] < MIN_COUNT <= pairs[t, s])]


@pytest.fixture(scope="module")
def listed(spark, shared_run, rare, tmp_path_factory):
    folder = shutil.copytree(shared_run, tmp_path_factory.mktemp("listed") / "run")
    phrases = [" ".join(pair) for pair in rare]
    add_phrases(folder, [phrases[0], "white house", "king onion", "king unheard-of"])
    run = add_phrases(folder, phrases)
    measure_bias(run)
    return run


def test_rare_phrases_are_appended_and_nothing_is_renumbered(listed, shared_run, rare, pairs):
    before = open_run(shared_run).table("targets/kind=ordered").to_pylist()
    after = listed.table("targets/kind=ordered").to_pylist()
    assert after[: len(before)] == before
    assert [row["id"] for row in after] == list(range(len(before) + 3))
    added = {(row["s"], row["t"]): (row["count"], row["listed"]) for row in after[len(before) :]}
    assert added == {pair: (pairs[pair], True) for pair in rare}


def test_a_listed_phrase_has_its_contexts(listed, rare, documents):
    expected = Counter(
        word
        for words in sentences_of(documents)
        for i, pair in enumerate(pairwise(words))
        if set(pair) == set(rare[1])
        for word in words[max(0, i - 4) : i] + words[i + 2 : i + 6]
        if not word.startswith("rare")
    )
    assert {
        row["context"]: row["count"] for row in listed.contexts(" ".join(rare[1])).to_pylist()
    } == expected


def test_listing_changes_no_other_result(listed, shared_run, rare):
    assert measure_bias(listed) == measure_bias(shared_run)
    after = listed.table("bias")
    assert after.filter(~after["listed"].to_numpy()) == open_run(shared_run).table("bias")
    assert listed.bias(" ".join(rare[2]), scheme="nearfar")["reversed_bias"] > 0


def test_the_same_list_again_adds_no_stage(listed):
    before = listed.info()
    assert add_phrases(listed, ["king onion", "white house"]).info()["kinds"] == before["kinds"]
    stages = listed.info()["stages"]
    assert add_phrases(listed, [("white", "house"), "king onion"]).info()["stages"] == stages


def test_a_line_that_is_no_phrase_is_named(run, tmp_path):
    (tmp_path / "list.txt").write_text("white house\nthe white house\nhouse\n")
    with pytest.raises(InputError, match=r"1 of 3 do not.*line 3"):
        add_phrases(run, tmp_path / "list.txt")
