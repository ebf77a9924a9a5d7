"""The tours that releases have stored (keep.py) answer as they did, and repeating them loses nothing."""

import json
import re
import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from addcomp_spark import InputError, open_run
from addcomp_spark.counting.reader import Counts
from addcomp_spark.storage.store import RunStore
from tests.storage.toy import delete, flip, identities, truncate
from tests.stored import tour

HERE = Path(__file__).parent
TOURS = sorted(file.name for file in HERE.glob("tour-*.zip"))


def unpack(archive, folder):
    shutil.unpack_archive(HERE / archive, folder)
    tour.restore_date(folder)
    return json.loads((folder / "answers.json").read_text())


@pytest.fixture
def old(tmp_path):
    """A run of format 1."""
    unpack("tour-format-1.zip", tmp_path)
    return tmp_path / "run"


@pytest.mark.parametrize("archive", TOURS)
def test_reading_gives_the_same_answers_and_changes_nothing(archive, tmp_path):
    kept = unpack(archive, tmp_path)["answers"]
    manifest = (tmp_path / "run/manifest.json").read_text()
    if not (tmp_path / "run/verdicts").exists():
        del kept["phrases run --top 3"]  # It would add that stage.
    for query, rows in tour.answers(tmp_path, kept).items():
        for row, was in zip(rows, kept[query], strict=True):
            for key, value in was.items():
                assert row[key] == (pytest.approx(value, abs=1e-5) if type(value) is float else value), query
    assert open_run(tmp_path / "run").info(verify=True)["faults"] == []
    assert (tmp_path / "run/manifest.json").read_text() == manifest


@pytest.mark.parametrize("archive", TOURS)
def test_repeating_the_first_command_replaces_no_stage(spark, archive, tmp_path, addcomp):
    commands, run = unpack(archive, tmp_path)["commands"], tmp_path / "run"
    files, stages = identities(run), RunStore.open(run).manifest.stages
    if stages["embeddings/default"].settings["method"] == "weighted-sgns":
        with chdir(tmp_path):
            assert "method was weighted-sgns" in addcomp(*commands[0].split(), status=2).err
    else:
        tour.answers(tmp_path, commands[:1])
    assert identities(run).items() >= files.items()
    assert {name: RunStore.open(run).record(name) for name in stages} == stages


def test_format_1_lists_exactly_the_files_that_it_has(old):
    assert sorted(RunStore.open(old).stored().checksums) == list(identities(old))


@pytest.mark.parametrize("harm", [delete, truncate])
def test_a_faulty_file_of_format_1_is_named_and_repaired(spark, old, harm):
    path, before = "targets/kind=ordered/part-00000.parquet", open_run(old).table("targets")
    harm(old / path)
    with pytest.raises(InputError, match=f"{re.escape(path)} is missing or damaged"):
        open_run(old).contexts("king crown", kind="ordered")
    stages = list(RunStore.open(old).manifest.stages)
    tour.answers(old.parent, ["count corpus.txt --out run --min-count 12"])
    info = open_run(old).info(verify=True)
    assert ([stage["stage"] for stage in info["stages"]][: len(stages)], info["faults"]) == (stages, [])
    assert info["format_version"] == 3
    records = [RunStore.open(old).record(name) for name in stages]
    assert [file for record in records for file, checksum in record.files.items() if checksum] == [path]
    assert open_run(old).table("targets") == before


def test_flipped_bits_in_format_1_give_neither_a_crash_nor_ids_out_of_range(old):
    matrix, noticed = Counts(RunStore.open(old)).matrix("ordered"), 0
    file = old / "counts/kind=ordered/part-00000.parquet"
    footer = file.stat().st_size - 500
    for place in [*range(0, footer, 13), *range(footer, footer + 500)]:
        flip(file, place)
        try:
            matrix.rows([0, 3]).check_format(full_check=True)
        except InputError:
            noticed += 1
        flip(file, place)
    assert noticed > 100


def test_tokens_of_format_1_are_not_made_again_under_other_rules(old, addcomp):
    delete(old / "tokens/block-00000.arrow")
    before = identities(old)
    refusal = addcomp("count", old.parent / "corpus.txt", "--out", old, "--min-count", 12, status=2)
    assert "version was 1" in refusal.err
    assert identities(old) == before
