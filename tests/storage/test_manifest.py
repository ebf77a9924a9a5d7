import json

import pytest

from addcomp_spark import InputError, open_run
from addcomp_spark.storage.store import RunStore
from tests.storage.toy import delete, ensure, flip, identities, truncate, values


def leave_only_its_draft(file):
    file.rename(file.with_name(".manifest.json.0123.tmp"))
    delete(file.with_name("_manifest-copy.json"))


def change_a_number(file):
    file.write_text(file.read_text().replace('"the_value": 1', '"the_value": 3'))


@pytest.mark.parametrize("harm", [delete, truncate, leave_only_its_draft, change_a_number])
def test_a_manifest_is_read_from_its_copy_and_restored_by_the_next_command(root, harm):
    file = root / "manifest.json"
    text, before = file.read_text(), identities(root)
    harm(file)
    assert values(root) == {"first": 1, "second": 2, "apart": 3}
    assert open_run(root).info()["faults"][0]["file"] == "manifest.json"
    ensure(root, "first", 1)
    assert (file.read_text(), identities(root), open_run(root).info()["faults"]) == (text, before, [])


def test_a_bit_flipped_in_each_byte_in_turn_leaves_the_manifest_as_it_was(root):
    file, sound = root / "manifest.json", RunStore.open(root).manifest
    for place in range(file.stat().st_size):
        flip(file, place)
        assert RunStore.open(root).manifest == sound
        flip(file, place)


def test_a_lost_copy_is_restored(root):
    delete(root / "_manifest-copy.json")
    ensure(root, "first", 1)
    assert (root / "_manifest-copy.json").read_text() == (root / "manifest.json").read_text()


def test_a_run_with_no_sound_manifest_is_left_alone(root):
    before = identities(root)
    truncate(root / "manifest.json")
    truncate(root / "_manifest-copy.json")
    with pytest.raises(InputError, match="has no valid copy"):
        ensure(root, "first", 1, overwrite=True)
    assert identities(root) == before


def test_a_newer_format_is_refused(root):
    file = root / "manifest.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"format_version": 4}))
    with pytest.raises(InputError, match="Upgrade addcomp-spark"):
        open_run(root)


def test_a_path_outside_the_run_is_refused(root):
    store = RunStore.open(root)
    store.manifest.unsettled = ["../x"]
    store.manifest.write(store.root)
    with pytest.raises(InputError, match="not a path inside the run"):
        open_run(root)
