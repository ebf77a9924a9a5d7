import json

import pytest

from addcomp_spark import compare_runs, find_collocates, find_examples, find_terms

WHIGS = "party = 'Whig'"


def test_examples_come_from_the_chosen_documents_and_name_them(addcomp, speeches):
    rows = find_examples(speeches, "steam", where="year IN (1900, 1903)", top=None).to_pylist()
    assert sorted((row["document"], row["fields"]["year"]) for row in rows) == [
        *[("speeches.jsonl:1", 1900)] * 3,
        *[("speeches.jsonl:4", 1903)] * 3,
    ]
    command = "examples", speeches, "steam", "--where", "year = 1903", "--top", 1
    assert addcomp(*command).out.endswith("  1903, Tory\n")
    assert addcomp(*command, "--show", "party,id").out.endswith("  Tory, speeches.jsonl:4\n")
    assert "does not occur in these documents" in addcomp("examples", speeches, "tax", "--where", WHIGS).err


def test_the_first_examples_of_a_word_are_the_first_of_all(speeches):
    for word in "met", "steam":
        everything = find_examples(speeches, word, top=None)
        assert find_examples(speeches, word, top=5) == everything[:5]


@pytest.mark.parametrize("command", ["examples", "collocates", "trend"])
def test_a_faulty_condition_is_explained(addcomp, speeches, command):
    start = command, speeches, "tax", *(["--by", "year"] if command == "trend" else []), "--where"
    assert "fields are id, title, source, tokens, year, party" in addcomp(*start, "yaer > 1", status=2).err
    assert "party = 'Whig'" in addcomp(*start, "party = 'whig'", status=2).err


def test_collocates_are_counted_in_the_chosen_documents(speeches):
    rows = {row["text"]: row for row in find_collocates(speeches, "on", where=WHIGS).to_pylist()}
    assert "land" not in rows
    assert (rows["needs"]["after"], rows["needs"]["count"], rows["needs"]["log_dice"]) == (60, 60, 14)


def test_terms_are_counted_in_the_chosen_documents(addcomp, speeches):
    assert "jet planes" not in find_terms(speeches, where="year < 1920")["term"].to_pylist()
    rows = json.loads(addcomp("terms", speeches, "--where", "year IN (1900, 1920, 1921)", "--json").out)
    assert [(row["count"], row["documents"]) for row in rows if row["term"] == "jet planes"] == [(5, 2)]


@pytest.fixture(scope="module")
def compared(speeches):
    return {row["text"]: row for row in compare_runs(speeches, where=WHIGS).to_pylist()}


def test_one_documents_favourite_is_not_key(compared):
    zebras, tariff = compared["zebras"], compared["tariff"]
    assert (zebras["count_a"], zebras["documents_a"], tariff["count_a"], tariff["count_b"]) == (80, 1, 60, 0)
    assert zebras["llr"] < tariff["llr"] == pytest.approx(tariff["keyness"])
    assert -2 < zebras["keyness"] < 0


def test_hyphenation_is_no_difference(compared):
    assert "cooperation" not in compared
    row = compared["co-operation"]
    assert (row["count_a"], row["count_b"], abs(row["keyness"]) < 1) == (60, 60, True)
    assert row["variants"] == ["co-operation", "cooperation", "co operation"]


def test_the_sides_are_named_for_their_conditions(addcomp, speeches, tmp_path):
    sides = "--where", f"{WHIGS} AND year > 1905", "--against", "party = 'Tory' and year > 1905"
    printed = addcomp("compare", speeches, *sides, "--to", tmp_path / "a.html").out
    assert printed.index("more in Whig") < printed.index("tariff") < printed.index("more in Tory")
    addcomp("compare", speeches, "--where", "year < 1920", "--to", tmp_path / "a.html")
    assert "Used more in the rest" in (tmp_path / "a.html").read_text()
    assert "--where" in addcomp("compare", speeches, status=2).err
    assert "no text of its own" in addcomp("compare", speeches, "--where", "true", status=2).err
