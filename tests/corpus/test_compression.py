import bz2
import io
import random
from contextlib import suppress

import pytest
import pyzstd

from addcomp_spark.corpus import bzip2
from addcomp_spark.corpus.compression import reading, unpacked
from addcomp_spark.corpus.decoding import read_text
from addcomp_spark.errors import InputError
from tests.corpus.reading import PACKERS, flipped, sentences


@pytest.fixture(scope="module")
def text():
    rng = random.Random(0)
    return "".join(f"w{rng.randrange(999)} w{rng.randrange(10**9)}\n" for _ in range(40_000)).encode()


@pytest.mark.parametrize("name", PACKERS)
def test_joined_archives_are_read_to_the_end(file, name):
    assert sentences(file(PACKERS[name](b"a b\n") + PACKERS[name](b"c d\n"))) == ["a b", "c d"]


@pytest.mark.parametrize("name", PACKERS)
def test_a_truncated_archive_is_refused(file, text, name):
    packed = PACKERS[name](text[:200_000])
    for kept in (len(packed) // 2, len(packed) - 3):
        with pytest.raises(InputError, match=r"corpus is truncated.*again"):
            sentences(file(packed[:kept]))


@pytest.mark.parametrize("name", PACKERS)
def test_no_flipped_byte_or_cut_inside_any_stream_goes_unnoticed(file, name):
    stream = PACKERS[name](b"a b c\n" * 100)
    packed = stream * 3
    for place in range(len(stream) + 1, 2 * len(stream)):
        with pytest.raises(InputError, match="corpus is truncated or damaged"):
            read_text(file(packed[:place]))
        with suppress(InputError):  # Some bytes, such as those of gzip's time stamp, do not matter.
            assert read_text(file(flipped(packed, place - 1))) == "a b c\n" * 300


def test_xz_streams_may_be_padded(file):
    assert sentences(file((PACKERS["xz"](b"a b\n") + bytes(4)) * 2)) == ["a b", "a b"]


def test_zstd_may_have_the_longest_window(file):
    packer = pyzstd.ZstdCompressor({pyzstd.CParameter.windowLog: 31})
    assert sentences(file(packer.compress(b"a b\n") + packer.flush())) == ["a b"]


def test_an_archive_with_a_damaged_start_is_not_skipped(file, tmp_path):
    file("Sound text.", "a.txt")
    packed = PACKERS["bzip2"](b"a b\n")
    for faulty in (flipped(packed, 0), packed[:4]):
        file(faulty, "b.txt.bz2")
        with pytest.raises(InputError, match=r"b\.txt\.bz2 is damaged"):
            sentences(tmp_path)


def test_an_xz_file_that_has_lost_its_middle_is_refused(file, text):
    packed = PACKERS["xz"](text[:5000])
    with pytest.raises(InputError, match="is truncated or damaged"):
        sentences(file(packed[:20] + packed[-40:]))


@pytest.mark.parametrize("name", [*PACKERS, "bzip2 by blocks"])
def test_a_passing_read_error_is_not_called_damage(text, name):
    packed = PACKERS[name.split()[0]](text[:50_000])

    class Unsteady(io.BytesIO):
        reads = 0

        def open(self):
            return self

        def read(self, size=-1):
            self.reads += 1
            if self.reads == (3 if name == "bzip2 by blocks" else 2):
                raise OSError("Connection reset")
            return super().read(size)

    with pytest.raises(OSError, match="Connection reset"):
        if name in PACKERS:
            list(unpacked(Unsteady(packed)))
        else:
            with reading(Unsteady(packed)) as stream:
                list(bzip2.blocks_from(stream, 0))


def test_bzip2_blocks_are_found_from_any_offset(text, monkeypatch):
    monkeypatch.setattr(bzip2, "_READ_BYTES", 1001)
    stream = io.BytesIO(bz2.compress(text, 1) + bz2.compress(b"") + bz2.compress(b"the end\n"))
    found = list(bzip2.blocks_from(stream, 0))
    assert len(found) > 6
    assert b"".join(content for _, content in found) == text + b"the end\n"
    assert list(bzip2.blocks_from(stream, found[5][0])) == found[5:]
    assert list(bzip2.blocks_from(stream, found[5][0] + 1)) == found[6:]


def test_a_chance_mark_inside_a_bzip2_block_is_passed_over(text, monkeypatch):
    stream = io.BytesIO(bz2.compress(text, 1))
    marks = sorted([*bzip2._marks(stream, 0), (50_003, bzip2._BLOCK)])
    monkeypatch.setattr(bzip2, "_marks", lambda *_: iter(marks))
    assert b"".join(content for _, content in bzip2.blocks_from(stream, 0)) == text


def test_a_bzip2_file_that_is_read_by_blocks_is_checked_too(file, text, chunk_size):
    chunk_size(300_000, 1000)
    first, second = bz2.compress(text, 1), bz2.compress(text[:250_000], 1)
    cut = [first[:-2000], first[:-1], first + second[:3]]
    # In the second stream's first mark, and in its data.
    for faulty in [*cut, first + flipped(second, 5), first + flipped(second, 2000)]:
        with pytest.raises(InputError, match="is truncated or damaged"):
            sentences(file(faulty))
