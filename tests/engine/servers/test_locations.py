"""Each client of a remote file system does what a local disk does."""

import os
import uuid

import pytest

from addcomp_spark.engine.session import provisional
from addcomp_spark.storage.arrow import ArrowLocation
from addcomp_spark.storage.locate import locate
from tests.engine.servers.programs import s3a_jars


@pytest.fixture(scope="module")
def roots(hdfs, s3):
    with pytest.MonkeyPatch.context() as patch:
        for key, value in {**s3.environment, "HADOOP_USER_NAME": "alice"}.items():
            patch.setenv(key, value)
        s3.system.create_dir("hadoop")
        s3.system.create_dir("arrow")
        mount = {"spark.hadoop.fs.viewfs.mounttable.site.link./data": f"{hdfs.uri}/"}
        with provisional({"spark.driver.extraClassPath": ":".join(s3a_jars()), **s3.settings, **mount}):
            yield {
                "hdfs": locate(hdfs.uri),
                "viewfs": locate("viewfs://site/data"),
                "s3a": locate("s3a://hadoop"),
                "arrow": ArrowLocation.resolve("s3a://arrow/"),
            }


@pytest.fixture(params=["hdfs", "viewfs", "s3a", "arrow"])
def root(request, roots):
    return roots[request.param]


def fill(folder, paths):
    for path in paths:
        (folder / path).parent.make_folder()
        (folder / path).write_bytes(path.encode())
    return folder


def names(entries, folder):
    return sorted(entry.location.relative_to(folder) for entry in entries)


def test_a_file_at_the_root_is_written_and_replaced(root):
    file = root / "v 1%.bin"
    file.parent.make_folder()
    file.write_bytes(b"old")
    file.write_bytes(b"new")
    with pytest.raises(KeyError), file.create() as stream:
        stream.write(b"half")
        raise KeyError
    assert file.read_bytes() == b"new"
    assert [name for name in names(root.children(), root) if "v 1" in name] == ["v 1%.bin"]
    file.delete()
    file.delete()
    assert not file.exists()
    with pytest.raises(FileNotFoundError):
        file.open()


def test_a_large_file_is_read_from_anywhere(root):
    data, file = os.urandom(9 << 20), root / uuid.uuid4().hex
    file.write_bytes(data)
    with file.open() as stream:
        assert stream.seek(-10, os.SEEK_END) == len(data) - 10
        assert stream.read() == data[-10:]
        stream.seek(5)
        assert stream.read(5 << 20) == data[5 : 5 + (5 << 20)]


def test_a_folder_moves_with_all_that_it_holds(root):
    folder = fill(root / uuid.uuid4().hex, ["from/a", "from/kind=b/c"])
    (folder / "from").move_to(folder / "new/to")
    assert names(folder.files(), folder) == ["new/to/a", "new/to/kind=b/c"]
    assert not (folder / "from").exists()
    assert (folder / "new/to/kind=b/c").read_bytes() == b"from/kind=b/c"


def test_patterns_match_as_on_a_local_disk(root, tmp_path):
    paths = ["news/1.txt", "news/a/2.txt", "news/a/b/3.txt", "news/a/4.csv", "news/.old/5.txt", "6.txt"]
    remote, local = fill(root / uuid.uuid4().hex, paths), fill(locate(tmp_path), paths)
    assert len((remote / "news/**/*.txt").matches()) == 3
    for pattern in ["news/**/*.txt", "**/a/*", "n*/**/[23].txt", "news/a/b/**", "news/*.txt", "none/**/*"]:
        found, expected = ([e for e in (f / pattern).matches() if not e.is_folder] for f in (remote, local))
        assert names(found, remote) == names(expected, local)


def test_hdfs_keeps_alice_from_the_files_of_others(roots):
    with pytest.raises(PermissionError, match="user=alice"):
        (roots["hdfs"] / "shut/file").write_bytes(b"")
