import codecs
import random

import pytest

from addcomp_spark.corpus.decoding import read_text
from addcomp_spark.errors import InputError
from tests.corpus.reading import PACKERS, sentences, survey
from tests.corpus.samples import DOCUMENTS, NAMED, SAMPLES

EXPECTED = [sentence for document in DOCUMENTS for sentence in document]
WAYS_OF_SAVING = {
    "clean": str.encode,
    "no final newline": lambda text: text.rstrip().encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 of Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 unmarked": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "DOS end of file": lambda text: text.encode() + b"\x1a",
    **{name: lambda text, pack=pack: pack(text.encode()) for name, pack in PACKERS.items()},
}


@pytest.mark.parametrize("way", WAYS_OF_SAVING)
def test_every_format_reads_the_same_however_it_is_saved(file, way):
    for name, text in SAMPLES.items():
        path = file(WAYS_OF_SAVING[way](text))
        assert survey(path, **NAMED[name]).formats == {name: 1}
        assert sentences(path, **NAMED[name]) == sentences(path, format=name) == EXPECTED, name


@pytest.mark.parametrize("name", SAMPLES)
def test_a_legacy_encoding_is_refused_until_it_is_named(file, name):
    path = file(SAMPLES[name].encode("cp1252"))
    with pytest.raises(InputError, match=rf"{path} has bytes that are not UTF-8 in \d lines?.*--encoding"):
        sentences(path)
    assert sentences(path, encoding="cp1252", **NAMED[name]) == EXPECTED


@pytest.mark.parametrize("name", ["corpus", "corpus.csv"])
def test_faulty_lines_far_into_a_file_are_all_counted(file, chunk_size, name):
    chunk_size(20_000, 4000)
    good = b"some plain words\n" * 5000
    path = file(b"text\n" + good + b"caf\xe9 cr\xe8me\n" + good + b"\xff\n", name)
    with pytest.raises(InputError, match=r"in 2 lines \(the first is line 5,002\)"):
        sentences(path)


def test_naming_utf8_replaces_faulty_bytes(file):
    assert sentences(file(b"a \xff b\n"), encoding="utf8", format="tokens") == ["a \ufffd b"]


def test_unicode_files_among_legacy_ones_stay_unicode(file, tmp_path):
    for encoding in ("latin-1", "utf-8", "utf-16"):
        file("café\n".encode(encoding), encoding)
    assert sentences(tmp_path, encoding="latin-1") == ["café"] * 3


@pytest.mark.parametrize("text", ["café\n", "fine\ncafé\n", "café "])
def test_a_short_legacy_file_is_not_taken_for_utf16(file, text):
    with pytest.raises(InputError, match="not UTF-8"):
        sentences(file(text.encode("cp1252") + b" "))
    assert sentences(file(text.encode("cp1252")), encoding="cp1252") == text.strip().split("\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_the_head_may_end_inside_a_character(file, encoding, shift):
    lines = ["x" * (shift + 1), *["\U00010428\U00010429"] * 9000]
    assert sentences(file("\n".join(lines).encode(encoding)), encoding="cp1252", format="tokens") == lines


def test_the_given_encoding_holds_for_a_file_that_starts_as_ascii(file):
    assert sentences(file(b"a b\n" * 20_000 + b"caf\xe9\n"), encoding="cp1252")[-1] == "café"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_other_scripts_need_no_byte_order_mark(file, encoding):
    assert sentences(file("Кошка спит.\n".encode(encoding))) == ["кошка спит"]


def test_random_bytes_are_not_taken_for_utf16(file):
    with pytest.raises(InputError, match="is not text"):
        sentences(file(random.Random(0).randbytes(100_000)))


def test_marks_inside_joined_files_are_dropped(file):
    assert sentences(file("a b\n".encode("utf-8-sig") * 2)) == ["a b", "a b"]


@pytest.mark.parametrize("way", [way for way in WAYS_OF_SAVING if way != "blank lines"])
def test_side_files_read_the_same_however_they_are_saved(file, way):
    assert read_text(file(WAYS_OF_SAVING[way]("hot dog\ncafé noir\n"))).split("\n")[:2] == [
        "hot dog",
        "café noir",
    ]


def test_side_files_that_cannot_be_read_say_why(file, tmp_path):
    for path, cause in [
        (tmp_path / "absent", "does not exist"),
        (tmp_path, "is a folder"),
        (file(b"fine\ncaf\xe9\n"), r"not UTF-8 in 1 line \(line 2\)"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_text(path)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("mark", ["\ufeff", ""])
def test_half_an_emoji_does_not_turn_the_byte_order(file, encoding, mark):
    text = mark + "It rained.\r\n" * 40 + "So good \ud83d\r\n"
    path = file(text.encode(encoding, "surrogatepass"))
    with pytest.raises(InputError, match="--encoding"):
        sentences(path)
    named = "utf-16" if mark else encoding
    assert sentences(path, encoding=named) == ["it rained"] * 40 + ["so good"]
