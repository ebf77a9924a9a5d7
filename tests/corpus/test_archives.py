import gzip
import io
import lzma
import shutil
import tarfile
import zipfile
from contextlib import suppress
from types import SimpleNamespace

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
        ({"1": as_zip({"2": as_zip({"3": as_zip({"a": b"a b"})})})}, "corpus/1/2/3 is inside 3 archives"),
        ({"[Content_Types].xml": b"<Types/>"}, "corpus is an office document"),
        ({"t/_delta_log/0.json": b"{}"}, "corpus/t is a table of Delta"),
    ]:
        with pytest.raises(InputError, match=cause):
            sentences(file(as_zip(members)))


def test_archives_may_be_nested_or_joined(file):
    assert sentences(file(as_zip({"a.tgz": gzip.compress(as_tar({"a": b"a b"}))}))) == ["a b"]
    assert sentences(file(as_tar({"a": b"a b"}) + as_tar({"b": b"c d"}))) == ["a b", "c d"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_members_whose_names_are_not_utf8_are_all_read(file, pack):
    names = [name.encode("cp1251").decode(errors="surrogateescape") for name in ("один.txt", "пять.txt")]
    assert sorted(sentences(file(pack(as_tar(dict(zip(names, [b"a", b"b"], strict=True))))))) == ["a", "b"]


def test_an_archive_beside_its_unpacked_copy_counts_once(file, tmp_path, caplog):
    members = {"one/a.txt": b"a b", "two/a.txt": b"a b", "only.txt": b"c d"}
    file(as_zip(members), "texts.zip")
    file(gzip.compress(as_tar(members)), "texts.tgz")
    file("a b", "one/a.txt")
    file("a b", "two/a.txt")
    assert sorted(sentences(tmp_path)) == ["a b", "a b", "c d"]
    assert f"texts.tgz/one/a.txt (a copy of {tmp_path}/one/a.txt)" in caplog.text


def test_a_packed_copy_counts_once_unless_it_differs(file, tmp_path):
    text = b"a b\n" * 20_000
    plain, packed = file(text, "x.txt"), file(lzma.compress(text), "x.txt.xz")
    assert survey(tmp_path).skipped == {str(packed): f"a copy of {plain}"}
    file(lzma.compress(text + b"c"), "x.txt.xz")
    assert survey(tmp_path).skipped == {}


@pytest.mark.parametrize("kind", ["zip", "tar in gzip"])
def test_only_text_is_unpacked_and_only_if_there_is_room(file, monkeypatch, kind):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1 << 20))
    [source] = survey(file(ARCHIVERS[kind]({"zeros.txt": bytes(8 << 20), "a.txt": b"a b"}))).sources
    assert source.file.holder.stat().size < 100_000
    with pytest.raises(InputError, match="corpus needs 16 MiB to be unpacked"):
        survey(file(ARCHIVERS[kind]({"a.txt": b"a b\n" * (2 << 20)})))


@pytest.mark.parametrize("packer", PACKERS)
def test_a_zip_or_parquet_file_that_was_packed_again_is_not_called_damaged(file, packer):
    table = io.BytesIO()
    pq.write_table(pa.table({"text": ["In a table."]}), table)
    for content in as_zip({"a": b"a b"}), table.getvalue():
        with pytest.raises(InputError, match=f"inside {packer}. Unpack it"):
            sentences(file(PACKERS[packer](content)))
