import io
import threading

import numpy as np
import pyarrow as pa
import pytest

from addcomp_spark import InputError
from addcomp_spark.storage.checksums import PIECE_BYTES
from addcomp_spark.storage.files import open_stored, read_table, write_table
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.location import LocalLocation
from addcomp_spark.storage.store import RunStore, Stage
from tests.storage.toy import delete, flip, truncate, values


def test_a_flipped_bit_in_any_byte_of_a_table_is_noticed(root):
    store, file = RunStore.open(root), root / "apart/part.parquet"
    for place in range(file.stat().st_size):
        flip(file, place)
        with pytest.raises(InputError, match=r"apart/part\.parquet is missing or damaged"):
            store.table("apart")
        flip(file, place)
    assert store.table("apart")["value"].to_pylist() == [3]


def swap(file):
    file.write_bytes((file.parent.parent / "first/part.parquet").read_bytes())


def extend(file):
    file.write_bytes(file.read_bytes() * 2)


@pytest.mark.parametrize("harm", [delete, truncate, swap, extend])
def test_any_other_file_in_its_place_is_noticed(root, harm):
    harm(root / "apart/part.parquet")
    with pytest.raises(InputError, match=r"apart/part\.parquet is missing or damaged"):
        values(root)


def empty(file):
    file.write_bytes(b"")


@pytest.mark.parametrize("harm", [delete, truncate, swap, extend, flip, empty])
def test_a_mapped_file_is_checked_too(root, harm):
    stored, file = RunStore.open(root).stored("apart/part.parquet"), root / "apart/part.parquet"
    assert stored.read_mapped() == file.read_bytes()
    harm(file)
    with pytest.raises(InputError, match=r"apart/part\.parquet is missing or damaged"):
        stored.read_mapped()


def test_a_stray_file_is_no_part_of_a_table(root):
    (root / "apart/copy.parquet").write_bytes((root / "apart/part.parquet").read_bytes())
    assert len(RunStore.open(root).table("apart")) == 1


def test_a_partial_read_checks_just_the_pieces_that_it_touches(root):
    numbers = np.random.default_rng(0).integers(1 << 62, size=(4, PIECE_BYTES // 8))

    def build(folder):
        write_table(
            folder / "part.parquet", pa.table({"n": numbers.ravel()}), row_group_size=numbers.shape[1]
        )
        return {}

    def read(group):
        with open_stored(store.stored("large") / "part.parquet") as parquet:
            return parquet.read_row_group(group)["n"].to_numpy()

    store = RunStore.open(root)
    store.ensure(Stage("large", ""), build)
    assert np.array_equal(store.table("large")["n"], numbers.ravel())
    assert store.stored("large/part.parquet").read_bytes() == (root / "large/part.parquet").read_bytes()
    flip(root / "large/part.parquet", 100)
    assert np.array_equal(read(2), numbers[2])
    with pytest.raises(InputError, match="damaged"):
        read(0)
    with store.stored("large/part.parquet").open() as stream:
        stream.seek(PIECE_BYTES + 5)
        assert stream.read() == (root / "large/part.parquet").read_bytes()[PIECE_BYTES + 5 :]
        stream.seek(PIECE_BYTES - 5)
        with pytest.raises(InputError, match="damaged"):
            stream.read()


def test_arrows_threads_never_hold_pythons_objects(tmp_path, monkeypatch):
    """One that lets go of them while Python exits aborts the process."""
    write_table(locate(tmp_path / "table"), pa.table({name: range(9) for name in "abcdefgh"}))
    threads = set()

    class Watched(io.FileIO):
        def read(self, size=-1):
            threads.add(threading.current_thread())
            return super().read(size)

    monkeypatch.setattr(LocalLocation, "open", lambda self: Watched(self.path))
    assert len(read_table(locate(tmp_path / "table"))) == 9
    assert threads == {threading.current_thread()}
