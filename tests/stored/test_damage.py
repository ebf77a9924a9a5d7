"""A whole run with lost and damaged files: each is named, and repeating the commands mends them all."""

import re
import shutil
from contextlib import chdir
from itertools import cycle

import pytest

from addcomp_spark import InputError, add_phrases, measure_bias, open_embedding, open_run
from addcomp_spark.corpus.blocks import StoredBlock, stored_blocks
from addcomp_spark.storage import checksums
from addcomp_spark.storage.store import RunStore
from tests.storage.toy import delete, flip, identities, read_only, truncate
from tests.stored import tour

BIAS = "bias/scheme=ordinary/normalize=contexts/transform=sqrt"
READERS = {
    "targets/kind=ordered/part-00000.parquet": lambda run: run.contexts("king crown", kind="ordered"),
    "counts/kind=word/part-00000.parquet": lambda run: measure_bias(run, transforms="ln"),
    "counts/kind=left/part-00000.parquet": lambda run: run.dataframe("counts"),
    f"{BIAS}/part-00000.parquet": lambda run: run.table("bias"),
    f"{BIAS}/_space.npz": lambda run: run.vector("king", transform="sqrt"),
    "tokens/block-00000.arrow": lambda run: add_phrases(run, ["king ship"]),
    "embeddings/default/model.addcomp": lambda run: open_embedding(run).similar("king"),
    "embeddings/svd/words/part-00000.parquet": lambda run: open_embedding(run, "svd").similar("king"),
}


@pytest.fixture
def folder(toured, tmp_path):
    return shutil.copytree(toured[0], tmp_path / "tour")


@pytest.mark.parametrize("harm", [delete, truncate, flip])
@pytest.mark.parametrize("path", READERS)
def test_a_faulty_file_is_named_by_whatever_reads_it(folder, path, harm):
    harm(folder / "run" / path)
    with pytest.raises(InputError, match=f"{re.escape(path)} is missing or damaged"):
        READERS[path](open_run(folder / "run"))


def test_a_task_names_a_damaged_file_too(folder):
    flip(folder / "run/tokens/block-00000.arrow")
    store = RunStore.open(folder / "run")
    with pytest.raises(InputError, match=r"block-00000\.arrow is missing or damaged"):
        store.engine.map(stored_blocks(store), StoredBlock.read)


def test_a_large_run_is_verified_in_tasks(folder, monkeypatch):
    monkeypatch.setattr(checksums.HASHING, "local_limit", 0)
    flip(folder / "run/lexicon/part-00000.parquet")
    fault = {"file": "lexicon/part-00000.parquet", "fault": "damaged", "stage": "lexicon"}
    assert open_run(folder / "run").info(verify=True)["faults"] == [fault]


def test_repeating_the_commands_repairs_every_kind_of_stage_and_keeps_the_sound_files(
    folder, toured, addcomp
):
    run = folder / "run"
    stages, before = RunStore.open(run).manifest.stages, identities(run)
    harmed = [next(iter(record.files)) for record in stages.values() if record.files]
    for path, harm in zip(harmed, cycle([flip, delete, truncate]), strict=False):
        harm(run / path)
    assert sorted(fault["file"] for fault in open_run(run).info(verify=True)["faults"]) == sorted(harmed)
    with chdir(folder):  # It repairs its own stages, and then its report meets another command's.
        assert "run/embeddings/svd/" in addcomp(*tour.MAKING[0].split(), status=2).err
    tour.answers(folder, tour.MAKING[1:])
    assert open_run(run).info(verify=True)["faults"] == []
    assert [path for path, now in identities(run).items() if now != before[path]] == sorted(harmed)
    assert tour.answers(folder, tour.QUERIES) == {query: toured[1][query] for query in tour.QUERIES}


def test_finished_commands_do_nothing_on_a_read_only_run(folder):
    with read_only():
        tour.answers(folder, tour.MAKING)
