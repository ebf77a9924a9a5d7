"""What a user typed outlasts all that is computed, and holds everywhere at once."""

import pytest

from addcomp_spark import add_phrases, count_corpus, find_terms, open_run, open_segmenter
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms import kept
from addcomp_spark.terms.corrections import read_corrections
from tests.terms.plain import counted, prose

# Two words of the lexicon that meet too seldom to be a target.
PAIR = " ".join(prose(1)[0][0].split()[1:3])


def terms_of(run):
    return set(find_terms(run)["term"].to_pylist())


def recount(run, **options):
    [corpus] = run.parent.glob("corpus*")
    count_corpus(corpus, run, **{"min_count": 20, "kinds": "word,unordered", "overwrite": True} | options)


@pytest.fixture
def corrected(tmp_path):
    run = counted(tmp_path, prose(40))
    find_terms(run, keep=["The Cell"], drop=["black hole"])
    add_phrases(run, ["dwarf near", PAIR])
    return run


@pytest.mark.parametrize("options", [{"min_count": 15}, {"sample": 0.9}])
def test_a_recount_keeps_the_kept_the_dropped_and_the_listed(corrected, options):
    recount(corrected, **options)
    found = terms_of(corrected)
    assert {"the cell", "dwarf near"} <= found and "black hole" not in found
    listed = [row for row in open_run(corrected).table("targets/kind=unordered").to_pylist() if row["listed"]]
    assert [{row["s"], row["t"]} for row in listed] == [set(PAIR.split())]


def test_they_follow_new_token_rules_as_they_were_typed(corrected):
    recount(corrected, keep_case=True)
    assert read_corrections(RunStore.open(corrected)).keep == {"The Cell"}


def test_a_command_that_fails_midway_loses_nothing_and_its_drops_hold(corrected, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(kept, "count_terms", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            find_terms(corrected, keep=["the star"], drop=["dwarf near"])
    assert open_segmenter(corrected).segment("the cell, dwarf near") == ["the cell", "dwarf", "near"]
    find_terms(corrected, keep=["the star"], drop=["dwarf near"])
    assert {"the cell", "the star"} <= terms_of(corrected)


def test_a_damaged_table_of_kept_terms_is_made_again(corrected):
    (corrected / layout.KEPT_TERMS / layout.part(0)).write_bytes(b"damaged")
    find_terms(corrected, keep=["the star"])
    assert {"the cell", "the star", "dwarf near"} <= terms_of(corrected)


def test_no_term_holds_an_address(tmp_path):
    documents = [
        [s.replace("black hole", "mail ann@example.org") for s in document] for document in prose(60)
    ]
    run = counted(tmp_path, documents)
    assert terms_of(run) and not any("@" in term for term in terms_of(run))
    assert not any("@" in term for term in open_run(run).table("terms")["term"].to_pylist())
