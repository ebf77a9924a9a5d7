import gzip
import pickle
from functools import partial

import numpy as np
import pytest
from gensim.models import KeyedVectors

from addcomp_spark import InputError
from addcomp_spark.corpus.compression import unpacked
from addcomp_spark.evaluation import vector_files
from addcomp_spark.evaluation.vector_files import read_vectors, system_of_file
from addcomp_spark.storage.locate import locate

KEYS = ["Paris", "nan", "1990", "paris", "New_York", "né", "\u00a0", "#"]
VECTORS = np.random.default_rng(0).normal(size=(len(KEYS), 3)).astype(np.float32)
GLOVE = "".join(f"{key} {' '.join(map(str, row))}\n" for key, row in zip(KEYS, VECTORS, strict=True))
TEXT = "8 3\n" + GLOVE


def binary(end=b"\n"):
    return b"8 3\n" + b"".join(
        f"{key} ".encode() + row.tobytes() + end for key, row in zip(KEYS, VECTORS, strict=True)
    )


def saved(tmp_path, data):
    (tmp_path / "vectors").write_bytes(data.encode() if isinstance(data, str) else data)
    return locate(tmp_path / "vectors")


@pytest.mark.parametrize(
    "data",
    [
        TEXT,
        GLOVE,
        GLOVE.rstrip(),
        GLOVE.replace(" ", "\t"),
        TEXT.replace("\n", " \r\n\r\n"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-8-sig"),
        binary(),
        binary(b""),
        gzip.compress(binary()),
    ],
    ids=range(10),
)
def test_the_format_is_found_from_the_content(tmp_path, monkeypatch, data):
    monkeypatch.setattr(vector_files, "unpacked", partial(unpacked, size=50))
    keys, vectors = zip(*read_vectors(saved(tmp_path, data)), strict=True)
    assert list(keys) == KEYS
    assert np.array_equal(vectors, VECTORS)


def test_a_glove_key_may_hold_spaces(tmp_path):
    assert [key for key, _ in read_vectors(saved(tmp_path, "a 1 2\n. . . 3 4\n"))] == ["a", ". . ."]


@pytest.mark.parametrize("key", ["", " ", "\t", "\r", "\ufeff", "\x85", "\u2028", "\u3000", "\x1c"])
def test_a_key_that_is_blank_costs_no_other_vector(tmp_path, key):
    system = system_of_file(
        saved(tmp_path, f"3 2\na 1 0\n{key} 3 4\nb 0 1\n"), "v", str.split, keep_case=False
    )
    assert system.encode("ab").tolist() == [[1, 0], [0, 1]]


def test_case_is_folded_onto_the_first_spelling_and_joined_keys_are_found(tmp_path):
    system = partial(system_of_file, saved(tmp_path, TEXT), "v", lambda text: text.strip("!").split())
    folded, cased = (system(keep_case=keep).vocabulary for keep in (False, True))
    assert list(map(folded.find, ["paris", "PARIS!", "new_york", "nan 1990", "york"])) == [
        (0,),
        (0,),
        (3,),
        (1, 2),
        None,
    ]
    assert list(map(cased.find, ["paris", "Paris"])) == [(3,), (0,)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (binary()[:-9], "announces 8 vectors and holds 7"),
        (binary() * 2, "does not hold the 8 vectors"),
        (TEXT.replace("8 3", "9 3"), "announces 9 vectors and holds 8"),
        ("a 1 2\nb 3\n", "line 2: a word and 2 numbers"),
        ("a 1 2\nb 3 4 5\n", "line 2: a word and 2 numbers"),
        ("a 1 2\nb 3 nan\n", "'b' holds NaN"),
        ("some plain words\n", "does not start like"),
        (b"PK\x03\x04\x14\0", "zip archive. Unpack"),
        ((793712314).to_bytes(4, "little") + bytes(60), r"fastText model. Give the \.vec file"),
        (pickle.dumps({}), "save_word2vec_format"),
        ("", "does not start like"),
    ],
    ids=range(11),
)
def test_a_damaged_file_gets_a_message(tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        system_of_file(saved(tmp_path, data), "v", str.split, keep_case=False)


@pytest.mark.parametrize(
    "name", ["similarity.bin", "similarity.txt", "euclidean_vectors.bin", "test_glove.txt"]
)
def test_public_samples_read_as_in_gensim(public_data, name):
    file = public_data / "formats" / name
    expected = KeyedVectors.load_word2vec_format(file, binary=name.endswith("bin"), no_header="glove" in name)
    keys, vectors = zip(*read_vectors(locate(file)), strict=True)
    assert list(keys) == expected.index_to_key
    assert np.array_equal(vectors, expected.vectors)
