import csv

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from addcomp_spark import count_corpus, find_trend, open_run


def test_a_row_has_the_counts_of_one_text_in_one_group(speeches):
    rows = find_trend(speeches, ["Steam", "jet planes"], by="decade").to_pylist()
    uses = {
        decade: sum(2 + year % 3 for year in range(decade, decade + 10)) for decade in range(1900, 1940, 10)
    }
    assert [(row["text"], row["group"], row["count"], row["documents"]) for row in rows] == [
        (text, decade, count * is_used, 10 * is_used)
        for text in ("steam", "jet planes")
        for decade, count in uses.items()
        for is_used in [(decade < 1920) == (text == "steam")]
    ]
    assert sum(row["tokens"] for row in rows[:4]) == open_run(speeches).info()["corpus"]["tokens"]
    for row in rows:
        assert row["low"] <= row["per_million"] == pytest.approx(1e6 * row["count"] / row["tokens"])
        assert row["per_million"] < row["high"]


def test_groups_come_from_any_expression_of_the_chosen_documents(speeches):
    table = find_trend(speeches, "tax|tariff", by="nullif(party, 'Tory')", where="year < 1910")
    assert table.select(["group", "count", "group_documents"]).to_pylist() == [
        {"group": "Whig", "count": 15, "group_documents": 5}
    ]


def test_intervals_cover_the_true_rate_of_a_word_that_comes_in_bursts(tmp_path):
    counts = np.random.default_rng(0).negative_binomial(1, 0.2, 6000).clip(max=40)
    texts = [" ".join(["x"] * count + ["y"] * (40 - count)) for count in counts]
    pq.write_table(pa.table({"text": texts, "n": np.arange(6000) // 30}), tmp_path / "a.parquet")
    count_corpus(tmp_path / "a.parquet", tmp_path / "run", kinds="word")
    table = find_trend(tmp_path / "run", "x", by="n")
    is_covered = (table["low"].to_numpy() < 1e5) & (table["high"].to_numpy() > 1e5)
    assert 0.9 < is_covered.mean() < 0.99  # A Poisson interval would cover about 0.62.


def test_without_a_text_it_lists_what_rose_and_fell(addcomp, speeches):
    printed = addcomp("trend", speeches, "--by", "decade").out
    assert printed.index("Rose most") < printed.index("jet planes") < printed.index("Fell most")
    assert printed.index("Fell most") < printed.index("steam")
    assert "zebras" not in printed
    assert "one group" in addcomp("trend", speeches, "--by", "source", status=2).err


def test_it_draws_and_writes(addcomp, speeches, tmp_path):
    for by, name in ("party", "a.svg"), ("make_date(year, 1, 1)", "a.png"), ("party", "a.csv"):
        printed = addcomp("trend", speeches, "tariff", "--by", by, "--to", tmp_path / name).out
    assert "█" * 30 in printed
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    rows = csv.DictReader((tmp_path / "a.csv").open())
    assert [(row["group"], row["count"]) for row in rows] == [("Tory", "0"), ("Whig", "60")]
    assert (
        '"group": "1900-01-01"'
        in addcomp("trend", speeches, "tax", "--by", "make_date(year, 1, 1)", "--json").out
    )
    for name, message in ("a.svg", "--overwrite"), ("a.xls", "no format"):
        assert (
            message
            in addcomp("trend", speeches, "tax", "--by", "year", "--to", tmp_path / name, status=2).err
        )
