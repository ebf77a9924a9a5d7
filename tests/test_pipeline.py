import json

import pytest

from addcomp_spark import InputError, run_pipeline
from addcomp_spark.counting import scan
from addcomp_spark.counting.shards import divide
from tests.support import IDIOMS, MIN_COUNT, TOPICS, sentences_of


def test_run_finishes_what_count_began_and_then_does_nothing(spark, addcomp, shared_run, run, tmp_path):
    royal, sea = (TOPICS[topic].split() for topic in ("royal", "sea"))
    (tmp_path / "pairs.csv").write_text("".join(f"king,{w},{w in royal:d}\n" for w in royal[1:] + sea))
    command = ["run", shared_run.parent / "corpus.txt", "--out", run, "--format", "tokens"]
    rated = [
        f"king {word},{place}\n" for place, word in enumerate(royal + sea)
    ]  # Some are under the threshold.
    (tmp_path / "rated.csv").write_text("".join(rated))
    command += ["--min-count", MIN_COUNT, "--evaluate", tmp_path / "pairs.csv", tmp_path / "rated.csv"]
    result = json.loads(addcomp(*command, "--json").out)
    assert {row["phrase"] for row in result["phrases"]} >= set(IDIOMS.values())
    assert result["scores"][0]["score"] > 0.8
    assert "pairs.csv: word similarity" in (run / "report.html").read_text()
    times = {file: file.stat().st_mtime_ns for file in run.rglob("*") if file.is_file()}
    again = addcomp(*command)
    assert "..." not in again.err
    assert "white house" in again.out
    assert times == {file: file.stat().st_mtime_ns for file in times}


def test_a_dataframe_of_words_alone_gets_an_embedding_and_a_report(spark, documents, tmp_path, caplog):
    frame = spark.createDataFrame([(s,) for s in sentences_of(documents[:30])], "tokens array<string>")
    result = run_pipeline(frame, tmp_path / "run", kinds="word", spark=spark)
    assert (result["bias"], result["embedding"]["phrases"]) == ([], 0)
    assert "The bias is left out" in caplog.text
    assert "The run has no bigrams" in (tmp_path / "run/report.html").read_text()


@pytest.mark.parametrize(
    "options", [{"transforms": "log"}, {"normalize": "sum"}, {"evaluate": "no-such.txt"}]
)
def test_options_of_later_stages_are_checked_before_any_work(shared_run, tmp_path, options):
    with pytest.raises(InputError):
        run_pipeline(shared_run.parent / "corpus.txt", tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


def test_the_stages_share_their_scans(shared_run, tmp_path, monkeypatch):
    """Search and the report's sentences read the tokens once more each."""
    scans = []
    monkeypatch.setattr(scan, "divide", lambda *arguments: scans.append(1) or divide(*arguments))
    run_pipeline(shared_run.parent / "corpus.txt", tmp_path / "run", format="tokens", min_count=MIN_COUNT)
    assert 0 < len(scans) <= 10
