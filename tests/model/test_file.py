import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from addcomp_spark.errors import InputError
from addcomp_spark.loading import load_model
from addcomp_spark.model.file import read_model
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.shrinking import parse_file_size, shrink, subset
from tests.model.made import made_contents, saved


@pytest.mark.parametrize("bits, least_cosine", [(8, 0.9999), (4, 0.98)])
def test_narrow_numbers_keep_direction_and_length(bits, least_cosine):
    vectors = np.random.default_rng(0).normal(size=(1500, 200))
    vectors[0] = 0
    found = QuantizedVectors.of(vectors, bits)[:]
    np.testing.assert_allclose(np.linalg.norm(found, axis=1), np.linalg.norm(vectors, axis=1), rtol=1e-5)
    assert np.sum(unit(found) * unit(vectors), axis=1)[1:].min() > least_cosine


@pytest.mark.parametrize("bits", [8, 4])
@pytest.mark.parametrize("dim", [1, 8, 33])
@pytest.mark.parametrize("in_place", [False, True])
def test_a_file_gives_back_what_was_written(tmp_path, bits, dim, in_place):
    whole = replace(made_contents(dim), min_count=7, space="abc")
    contents = subset(whole, np.arange(len(whole.entries)), 20, bits)
    content = saved(contents, tmp_path / "m.addcomp").read_bytes()
    found = read_model(io.BytesIO(content), "m", memoryview(content) if in_place else None)
    assert (found.rules, found.entries, found.spelling.grams) == (
        whole.rules,
        whole.entries,
        whole.spelling.grams[:20],
    )
    assert (found.min_count, found.space) == (7, "abc")
    for field in ("gains", "is_offered", "counts", "weights", "vectors"):
        np.testing.assert_array_equal(getattr(found, field)[:], getattr(contents, field)[:])
    np.testing.assert_array_equal(found.spelling.vectors[:], contents.spelling.vectors[:])


def test_a_cut_or_damaged_file_is_refused_or_reads_as_before(tmp_path):
    contents = made_contents(dim=4)
    data = saved(contents, tmp_path / "m.addcomp").read_bytes()
    refused = 0
    for place in range(0, len(data), 7):
        with pytest.raises(InputError, match="damaged"):
            read_model(io.BytesIO(data[:place]), "m")
        try:
            found = read_model(io.BytesIO(data[:place] + bytes([data[place] ^ 4]) + data[place + 1 :]), "m")
        except InputError:
            refused += 1
        else:  # The archive has fields that mean nothing here, such as dates.
            assert found.entries == contents.entries
            np.testing.assert_array_equal(found.vectors[:], contents.vectors[:])
    assert refused > len(data) / 7 / 2


def with_header(**changes):
    return "model.json", lambda data: json.dumps(json.loads(data) | changes)


@pytest.mark.parametrize(
    "member, change, message",
    [
        (*with_header(format_version=3), "Upgrade"),
        (*with_header(dim=10**12), "dim is over"),
        (*with_header(dim=34), "numbers"),
        (*with_header(space=1), "space"),
        (*with_header(rules=made_contents().rules.to_json() | {"language": 5}), "rules.language"),
        (*with_header(rules=made_contents().rules.to_json() | {"lemmatize": "zz"}), "rules.lemmatize"),
        ("terms.json", lambda data: '["a", "b c", "d e"]', "term of one word"),
        ("vectors.scales.f32", lambda data: np.float32(3e38).tobytes() + data[4:], "out of range"),
        (*with_header(bits=3), "bits"),
        (*with_header(rules=[]), "damaged"),
        ("words.json", lambda data: "[1]", "no list of strings"),
        ("weights.f32", lambda data: np.float32("nan").tobytes() + data[4:], "out of range"),
    ],
)
def test_a_file_is_checked_as_it_loads(tmp_path, member, change, message):
    sound = saved(made_contents(), tmp_path / "sound.addcomp")
    with zipfile.ZipFile(sound) as source, zipfile.ZipFile(tmp_path / "m.addcomp", "w") as changed:
        for name in source.namelist():
            changed.writestr(name, change(source.read(name)) if name == member else source.read(name))
    with pytest.raises(InputError, match=message):
        load_model(tmp_path / "m.addcomp")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        load_model(tmp_path / "m.addcomp")


@pytest.mark.parametrize("size", [3000, 10_000, 40_000, 70_000])
def test_a_model_fills_its_budget_and_never_passes_it(tmp_path, size):
    file = saved(shrink(made_contents(extra_words=500), size), tmp_path / "m.addcomp")
    assert 0.9 * size < file.stat().st_size <= size
    assert np.linalg.norm(load_model(file).encode("w499 think tank")) == pytest.approx(1)


def test_a_budget_drops_what_can_be_guessed_before_what_is_rarer():
    whole = made_contents(extra_words=500)
    vectors, weights, row = whole.vectors[:], whole.weights.copy(), whole.rows["think tank"]
    composed = weights[2:4] @ vectors[2:4]
    vectors[row], weights[row] = unit(composed), np.linalg.norm(composed)
    kept = shrink(replace(whole, vectors=QuantizedVectors.of(vectors), weights=weights), 10_000)
    assert kept.terms == ["new york"]


def test_a_budget_that_is_ample_changes_nothing_and_one_too_small_is_refused():
    contents = made_contents()
    assert shrink(contents, parse_file_size("1m")) is contents
    with pytest.raises(InputError, match="No model fits"):
        shrink(contents, 500)
    assert [parse_file_size(size) for size in (12, "1.5K", "20 MB", "1g")] == [12, 1500, 20_000_000, 10**9]
    with pytest.raises(InputError, match="such as"):
        parse_file_size("-1m")
