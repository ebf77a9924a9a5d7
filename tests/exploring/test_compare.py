import csv
import json
from collections import Counter

import pyarrow.parquet as pq
import pytest

from addcomp_spark import compare_runs, count_corpus, find_terms
from addcomp_spark.counting import scan
from tests.support import TOPICS, sentences_of, topical_documents, write_corpus

SWAPPED = {"crown": "anchor", "anchor": "crown"}


def changed(documents):
    """Two words trade places, `dog` loses most of its uses, and a new term comes."""
    seen = Counter()

    def change(word):
        seen[word] += 1
        if word == "dog" and seen[word] % 3:
            return [f"gone{seen[word]}"]
        return ["carbon", "tax"] if word == "veto" and seen[word] % 2 else [SWAPPED.get(word, word)]

    return [[[new for word in line for new in change(word)] for line in document] for document in documents]


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    """They differ in size and in threshold."""
    folder, small = tmp_path_factory.mktemp("compared"), topical_documents(150, seed=2)
    documents = {"old": topical_documents(450, seed=1), "same": small, "new": changed(small)}
    for (name, own), min_count in zip(documents.items(), (600, 5, 5), strict=True):
        corpus = write_corpus(folder / f"{name}.txt", own)
        count_corpus(corpus, folder / name, format="tokens", kinds="word", min_count=min_count)
    find_terms(folder / "new", keep=["carbon tax"])
    return folder, documents


@pytest.fixture(scope="module")
def rows(corpora):
    return {row["text"]: row for row in compare_runs(corpora[0] / "old", corpora[0] / "new").to_pylist()}


def test_two_samples_of_one_language_do_not_differ(corpora):
    table = compare_runs(corpora[0] / "old", corpora[0] / "same")
    assert len(table) - table["shift"].null_count > 60
    assert not any(table["shifted"].to_pylist())


def test_counts_are_exact_even_below_a_run_s_threshold(corpora, rows):
    for key, name in ("count_a", "old"), ("count_b", "new"):
        sentences = sentences_of(corpora[1][name])
        counts = Counter(
            " ".join(line[i : i + size])
            for line in sentences
            for size in range(1, 7)
            for i in range(len(line) - size + 1)
        )
        assert {text: row[key] for text, row in rows.items()} == {text: counts[text] for text in rows}
    assert any(0 < row["count_a"] < 600 and row["type"] == "word" for row in rows.values())


def test_planted_changes_lead_with_their_evidence(rows):
    assert set(list(rows)[:2]) == set(SWAPPED)
    crown = rows["crown"]
    assert crown["shifted"]
    assert {"king", "queen"} < set(crown["contexts_a"]) < set(TOPICS["royal"].split())
    assert {"ship", "sail"} < set(crown["contexts_b"])
    for side in "ab":
        assert {"crown"} < set(crown[f"example_{side}"].split()) & {"crown", *crown[f"contexts_{side}"]}


def test_a_change_of_frequency_is_keyness_and_no_shift(rows):
    assert rows["dog"]["keyness"] < -25
    assert rows["dog"]["shifted"] is False
    new = rows["carbon tax"]
    assert (new["keyness"] > 50, new["shift"], new["shifted"], new["example_a"]) == (True, None, False, None)


def test_the_order_of_the_runs_changes_only_the_sides(corpora, rows):
    for row in compare_runs(corpora[0] / "new", corpora[0] / "old").to_pylist():
        other = rows[row["text"]]
        assert (row["shift"], -row["keyness"]) == pytest.approx((other["shift"], other["keyness"]), abs=1e-6)


def test_the_command_prints_and_exports(addcomp, corpora, rows, tmp_path):
    runs = corpora[0] / "old", corpora[0] / "new"
    printed = addcomp("compare", *runs, "--to", tmp_path / "t.csv", "--to", tmp_path / "t.parquet").out
    assert printed.index("Used more in new") < printed.index("carbon tax") < printed.index("Used differently")
    assert pq.read_table(tmp_path / "t.parquet")["text"].to_pylist() == list(rows)
    first = next(csv.DictReader((tmp_path / "t.csv").open(encoding="utf-8-sig")))
    assert first["contexts_b"].split() == rows[first["text"]]["contexts_b"]
    assert [row["text"] for row in json.loads(addcomp("compare", *runs, "--json").out)] == list(rows)
    (tmp_path / "mine.html").write_text("mine")
    for name, message in ("t.csv", "--overwrite"), ("t.xls", "no format"), ("mine.html", "not a report"):
        assert message in addcomp("compare", *runs, "--to", tmp_path / name, status=2).err


def test_tiny_runs_with_other_rules_are_compared_with_a_warning(addcomp, run_of):
    printed = addcomp(
        "compare", run_of("One Owl. " * 3, name="a"), run_of("Two Owls. " * 3, name="b", keep_case=True)
    )
    assert "keep-case False and True" in printed.err
    assert "None is frequent enough" in printed.out


def test_spark_gives_what_the_driver_s_threads_do(spark, corpora, rows, monkeypatch):
    monkeypatch.setattr(scan, "choose_engine", lambda spark, *_: spark)
    found = compare_runs(corpora[0] / "old", corpora[0] / "new").to_pylist()
    assert found == list(rows.values())
