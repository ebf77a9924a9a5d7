"""Which runs of words become terms, and the command that lists them."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from addcomp_spark import evaluate, find_terms, open_segmenter
from addcomp_spark.evaluation.term_lists import comparable, hits
from tests.terms.plain import IDIOM, LINKS, counted, prose

PLANTED = {
    "tumor necrosis factor": "term",
    "black hole": "term",
    "martin luther king": "name",
    "bill of rights": "name",
    IDIOM: "idiom",
}


def terms_of(run, **options):
    return find_terms(run, **options)["term"].to_pylist()


def test_whole_units_come_first_with_their_types_and_spellings(shared_prose):
    best = find_terms(shared_prose, top=len(PLANTED)).to_pylist()
    assert {row["term"]: row["type"] for row in best} == PLANTED
    assert {"Bill of Rights", "black hole"} <= {row["surface"] for row in best}
    documents = [" ".join(document).lower() for document in prose()]
    for row in best:
        assert row["count"] == sum(document.count(row["term"]) for document in documents)
        assert row["documents"] == sum(row["term"] in document for document in documents)


def test_fragments_dangling_words_and_coordinations_are_no_terms(shared_prose):
    others = set(terms_of(shared_prose)) - PLANTED.keys()
    assert not others & {"necrosis factor", "tumor necrosis", "luther king", "bill of", "and large"}
    assert not [term for term in others if {"the", "and"} & set(term.split())]


def test_a_footer_makes_no_term_and_hides_none(tmp_path, addcomp):
    footer = "Black hole daily letter, all rights reserved."
    printed = addcomp("terms", counted(tmp_path, [[*d, footer] for d in prose()]), "--json", "--top", 0)
    rows = {row["term"]: row for row in json.loads(printed.out)}
    assert not [term for term in rows if {"daily", "letter", "reserved"} & set(term.split())]
    assert rows["black hole"]["documents"] == 121
    assert f"One sentence repeats 121 times ({footer!r})" in printed.err


def test_a_template_makes_no_term(tmp_path):
    rng = np.random.default_rng(0)

    def stamp():
        first, second, third = rng.integers(12, size=3)
        return f"Page {first} was seen by staff group {second} of Acme Review Board, under licence {third}."

    found = terms_of(counted(tmp_path, [[*document, stamp()] for document in prose()]))
    assert PLANTED.keys() <= set(found)
    assert not [term for term in found if {"acme", "board", "staff", "licence"} & set(term.split())]


def test_one_documents_favourite_ranks_below_a_term_that_is_spread(tmp_path):
    documents = prose()
    for number, sentence in enumerate(s for document in prose(3, seed=1) for s in document):
        documents[0].append(f"{sentence[:-1]} in a lava lamp.")
        documents[number + 1].append(f"{sentence[:-1]} in a steam engine.")
    found = terms_of(counted(tmp_path, documents))
    assert found.index("steam engine") < found.index("lava lamp")


def test_filters_choose_among_the_stored_terms(prose_run, addcomp):
    assert terms_of(prose_run, types="idiom", top=1) == [IDIOM]
    assert terms_of(prose_run, word="Luther") == ["martin luther king"]
    assert terms_of(prose_run, word="hol") == []
    printed = addcomp("terms", prose_run, "--min-count", 70, "--json")
    assert min(row["count"] for row in json.loads(printed.out)) >= 70 and "Finding" not in printed.err
    assert "Finding" in addcomp("terms", prose_run, "--min-count", 2).err
    assert "Finding" not in addcomp("terms", prose_run).err


def test_a_list_is_written_best_first(shared_prose, addcomp, tmp_path):
    addcomp("terms", shared_prose, "--to", tmp_path / "terms.txt")
    assert (tmp_path / "terms.txt").read_text().splitlines() == terms_of(shared_prose)


def test_kept_and_dropped_terms_hold_for_segmenting_and_outlast_a_new_search(prose_run):
    find_terms(prose_run, keep=["The Cell", "never seen"], drop=["black hole"])
    rows = {row["term"]: row for row in find_terms(prose_run, max_words=4).to_pylist()}
    assert "black hole" not in rows and rows["the cell"]["listed"] and rows["never seen"]["count"] == 0
    text = "the cell, never seen black hole"
    assert open_segmenter(prose_run, top=1).segment(text) == ["the cell", "never seen", "black", "hole"]
    rows = {
        row["term"]: row for row in find_terms(prose_run, keep=["black hole"], drop=["the cell"]).to_pylist()
    }
    assert rows["black hole"]["score"] > 0 and "the cell" not in rows


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--type", "verb"], "Unknown type"),
        (["--min-count", 1], "at least 2"),
        (["--max-words", 99], "at most"),
        (["--word", "?"], "holds none"),
        (["black hole", "--type", "name"], "one thing at a time"),
        (["black"], "use --word"),
        (["hole black"], "never occurs"),
    ],
)
def test_bad_requests_are_refused(prose_run, addcomp, options, message):
    assert message in addcomp("terms", prose_run, *options, status=2).err


def test_a_run_of_format_1_has_terms_and_says_what_it_lacks(tmp_path, addcomp):
    zipfile.ZipFile(Path(__file__).parents[1] / "stored/format-1.zip").extractall(tmp_path)
    printed = addcomp("terms", min(tmp_path.rglob("manifest.json")).parent, "--json")
    assert json.loads(printed.out) and "stored without its text" in printed.err


def test_terms_are_scored_against_a_list(shared_prose, tmp_path):
    assert comparable(["U.S. Army", "Word", "u s army", "NF-kappa B"]) == ["u s army", "nf-kappa b"]
    assert comparable(["cafe\u0301 noir", "Café noir"]) == ["café noir"]
    assert hits(["t cells", "b cell", "t cell"], {"t cell", "b cells"}).tolist() == [True, False, True]
    (tmp_path / "right.txt").write_text("Black Hole\nMartin Luther King\nred herring\n")
    scores = {row["system"]: row["score"] for row in evaluate(shared_prose, terms=tmp_path / "right.txt")}
    assert scores["terms"] == 2 / len(terms_of(shared_prose)) and scores["--type name"] == 1 / 2


def test_a_little_repetition_is_mentioned_only_by_the_first_search(tmp_path, addcomp):
    footer = "Black hole daily letter, all rights reserved."
    run = counted(tmp_path, [[*d, footer] if number < 4 else d for number, d in enumerate(prose())])
    assert "One sentence repeats 4 times" in addcomp("terms", run).err
    assert "repeats" not in addcomp("terms", run).err


def with_phrases(documents, phrases, seed=0):
    """Each sentence gets one of the phrases that its document may have, if there are any."""
    rng = np.random.default_rng(seed)

    def extended(sentence, own):
        return f"{sentence[:-1]} {rng.choice(LINKS)} {rng.choice(own)}." if own else sentence

    return [[extended(s, phrases(number)) for s in document] for number, document in enumerate(documents)]


def test_the_common_main_word_of_a_field_can_start_a_term(tmp_path):
    heads = ["turbine", "energy", "farm", "speed"]

    def phrases(number):
        nouns = f"wind {heads[number % 4]}", heads[number % 4]
        return [f"{article} {noun}" for article in ("the", "a", "this") for noun in nouns] * (number % 5 < 2)

    found = terms_of(counted(tmp_path, with_phrases(prose(), phrases)))
    assert {f"wind {head}" for head in heads} <= set(found)


def test_a_function_word_stays_with_a_word_that_never_occurs_without_it(tmp_path):
    documents = with_phrases(prose(), lambda number: ["in situ hybridization"] * (number % 20 == 0))
    found = terms_of(counted(tmp_path, documents))
    assert "in situ hybridization" in found and "situ hybridization" not in found


def test_an_aside_of_rare_words_is_a_term_and_an_article_makes_no_idiom(tmp_path):
    documents = prose(400)
    for number in range(0, 400, 20):
        first, second = documents[number][:2]
        documents[number][:2] = (
            f"{first[:-1]}, left ventricular ejection fraction.",
            f"{second[:-1]}, the star.",
        )
    types = {row["term"]: row["type"] for row in find_terms(counted(tmp_path, documents)).to_pylist()}
    assert types["left ventricular ejection fraction"] == "term"
    assert "the star" not in types
