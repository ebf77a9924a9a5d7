import shutil

import pytest
from scipy.stats import spearmanr

from addcomp_spark import evaluate, rank_phrases


def test_the_score_is_that_of_the_listing_and_stands_beside_the_count(ranked, tmp_path):
    run, rows = shutil.copytree(ranked, tmp_path / "run"), rank_phrases(ranked, top=12).to_pylist()
    ratings = [7 * place % 12 for place in range(12)]
    lines = [f"{row['phrase']}\t{rating}" for row, rating in zip(rows, ratings, strict=True)]
    (tmp_path / "rated.tsv").write_text("\n".join([*lines, "no such\t1", "door\t2"]))
    found = {row["system"]: row for row in evaluate(run, tmp_path / "rated.tsv") if row["section"] == "all"}
    ours, count = (spearmanr([row[key] for row in rows], ratings)[0] for key in ("compositionality", "count"))
    expected = {"compositionality": ours, "count alone": count, "difference": ours - count}
    assert {system: row["score"] for system, row in found.items()} == pytest.approx(expected)
    assert all(row["low"] < row["score"] < row["high"] for row in found.values())
    assert {(row["covered"], row["total"]) for row in found.values()} == {(12, 14)}
