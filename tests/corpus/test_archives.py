import gzip
import io
import tarfile
import zipfile
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from addcomp_spark.errors import InputError
from tests.corpus.reading import PACKERS, documents, flipped, sentences, survey


def as_zip(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        archive.mkdir("bare")
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def as_tar(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


ARCHIVERS = {
    "zip": as_zip,
    "tar": as_tar,
    **{f"tar in {name}": lambda members, pack=pack: pack(as_tar(members)) for name, pack in PACKERS.items()},
}


@pytest.mark.parametrize("kind", ARCHIVERS)
def test_an_archive_is_read_as_a_folder_is(file, tmp_path, chunk_size, kind):
    chunk_size(3000, 500)
    table = io.BytesIO()
    pq.write_table(pa.table({"text": ["In a table."]}), table)
    members = {
        "z/long.txt": b"It rained. It stopped.\n" * 400,
        "été.txt": "Café noir.".encode("utf-16"),
        "a/b.jsonl.gz": gzip.compress(b'{"text": "Packed twice."}'),
        "a/c.parquet": table.getvalue(),
        "README": b"About this.",
        "__MACOSX/a/x": b"Not text.",
        "a/logo": b"\x89PNG",
    }
    for name, content in members.items():
        file(content, f"folder/{name}")
    archive = file(ARCHIVERS[kind](members))
    assert documents(archive) == documents(tmp_path / "folder")
    assert survey(archive).skipped == {
        f"{archive}/README": "documentation",
        f"{archive}/__MACOSX/a/x": "another tool's bookkeeping",
        f"{archive}/a/logo": "not text",
    }


@pytest.mark.parametrize("kind", ["zip", "tar", "tar in gzip"])
def test_a_cut_archive_is_refused(file, kind):
    packed = ARCHIVERS[kind]({"a": b"a b\n", "b": b"c d\n"})
    cuts = [512, 514, 1024, 1100, 2048] if kind == "tar" else [len(packed) // 2, len(packed) - 3]
    for kept in cuts:
        with pytest.raises(InputError, match="corpus is truncated or damaged"):
            sentences(file(packed[:kept]))


def test_a_damaged_header_of_a_tar_is_not_taken_for_its_end(file):
    with pytest.raises(InputError, match="corpus is truncated or damaged"):
        sentences(file(flipped(as_tar({"a": b"a b\n", "b": b"c d\n"}), 1030)))


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_no_flipped_byte_of_a_zip_changes_its_text(file, method):
    packed = as_zip({"a": b"a b\n", "b": b"c d\n"}, method)
    for place in range(len(packed)):
        with suppress(InputError):
            assert sentences(file(flipped(packed, place), "a.zip")) == ["a b", "c d"], place


def test_what_cannot_be_read_in_an_archive_is_named(file):
    for members, cause in [
        ({"a/b.txt": b"caf\xe9 x"}, "corpus/a/b.txt has bytes that are not UTF-8"),
        ({"inner.zip": as_zip({"a": b"a b"})}, "corpus/inner.zip is an archive inside an archive"),
        ({"[Content_Types].xml": b"<Types/>"}, "corpus is an office document"),
        ({"t/_delta_log/0.json": b"{}"}, "corpus/t is a table of Delta"),
    ]:
        with pytest.raises(InputError, match=cause):
            sentences(file(as_zip(members)))


def test_an_archive_beside_its_unpacked_copy_is_pointed_out(file, tmp_path, caplog):
    file(as_zip({"a.txt": b"a b"}), "texts.zip")
    file("a b", "texts/a.txt")
    survey(tmp_path)
    assert "count twice" in caplog.text


@pytest.mark.parametrize("packer", PACKERS)
def test_a_zip_or_parquet_file_that_was_packed_again_is_not_called_damaged(file, packer):
    table = io.BytesIO()
    pq.write_table(pa.table({"text": ["In a table."]}), table)
    for content in as_zip({"a": b"a b"}), table.getvalue():
        with pytest.raises(InputError, match=f"inside {packer}. Unpack it"):
            sentences(file(PACKERS[packer](content)))
