from dataclasses import replace

import numpy as np
import pyarrow.parquet as pq
import pytest
from gensim.models import KeyedVectors

from addcomp_spark import Model, open_embedding
from addcomp_spark.export.embedding import ExportOptions, export_model
from addcomp_spark.loading import standalone_model
from addcomp_spark.storage.locate import locate
from tests.model.made import made_contents


def load(file):
    if file.suffix == ".npz":
        with np.load(file) as archive:
            return archive["keys"].tolist(), archive["vectors"]
    if file.suffix == ".parquet":
        table = pq.read_table(file).to_pydict()
        return table["key"], np.array(table["vector"], np.float32)
    keyed = KeyedVectors.load_word2vec_format(file, binary=".bin" in file.suffixes)
    return keyed.index_to_key, keyed.vectors


@pytest.mark.parametrize(
    ("name", "key"),
    [
        *((f"v.{end}", "hot_dog") for end in ("txt", "vec.gz", "bin", "bin.bz2")),
        ("v.npz", "hot dog"),
        ("v.parquet", "hot dog"),
    ],
)
def test_every_format_loads_again_exactly(addcomp, embedded_run, tmp_path, name, key):
    addcomp("export", embedded_run, "--to", tmp_path / "new" / name, "--with-phrases")
    (keys, vectors), embedding = load(tmp_path / "new" / name), open_embedding(embedded_run)
    assert keys[: len(embedding.data.words)] == embedding.data.words
    assert np.array_equal(vectors, np.vstack([embedding.data.vectors[:], embedding.bigrams.attested.vectors]))
    assert np.array_equal(
        vectors[keys.index(key)], open_embedding(embedded_run).vector("hot dog", natural=True)
    )


def test_no_word_is_reserved_and_none_clashes_with_a_phrase(embedded_run, tmp_path):
    model = open_embedding(embedded_run)
    odd = ["hot_dog", "=1+1", "nan", "<unk>", "%s", "日本"]
    renamed = Model(replace(model.data, words=[*odd, *model.data.words[len(odd) :]]), bigrams=model.bigrams)
    written = export_model(renamed, locate(tmp_path / "v.txt"), ExportOptions(with_phrases=True), None)
    keys, _ = load(tmp_path / "v.txt")
    assert (written["joiner"], keys[: len(odd)]) == ("~", odd)
    assert "hot~dog" in keys
    assert len(set(keys)) == written["words"] + written["phrases"]


def test_the_sides_of_nearfar_compose_as_queries_do(embedded_run, tmp_path):
    nearfar = open_embedding(embedded_run, "nearfar")
    for side in ("left", "right"):
        assert nearfar.export(tmp_path / f"{side}.npz", side=side)["phrases"] == 0
    (keys, left), (_, right) = load(tmp_path / "left.npz"), load(tmp_path / "right.npz")
    composed = left[keys.index("hot")] + right[keys.index("dog")]
    np.testing.assert_allclose(composed / np.linalg.norm(composed), nearfar.vector("hot dog"), atol=1e-6)


def test_nothing_is_overwritten_unasked(addcomp, embedded_run, tmp_path):
    file = tmp_path / "v.txt"
    file.write_text("mine")
    assert "--overwrite" in addcomp("export", embedded_run, "--to", file, status=2).err
    assert (
        "no sides"
        in addcomp("export", embedded_run, "--to", file, "--overwrite", "--side", "left", status=2).err
    )
    assert file.read_text() == "mine"
    addcomp("export", embedded_run, "--to", file, "--overwrite")
    assert "king" in load(file)[0]
    inside = embedded_run / "lexicon" / "v.parquet"
    assert "own tables" in addcomp("export", embedded_run, "--to", inside, "--overwrite", status=2).err


@pytest.mark.parametrize("name", ["vectors", "v.csv", "v.gz", "v.npz.gz"])
def test_an_unknown_extension_is_refused(addcomp, embedded_run, tmp_path, name):
    assert ".bin (word2vec binary)" in addcomp("export", embedded_run, "--to", tmp_path / name, status=2).err


def test_one_long_key_does_not_swell_an_npz_file(tmp_path):
    data = made_contents(dim=200, extra_words=500)
    long = replace(data, words=["語" * 2000, *data.words[1:]])
    for name, each in (("short", data), ("long", long)):
        standalone_model(each).export(tmp_path / f"{name}.npz")
    assert (tmp_path / "long.npz").stat().st_size < 1.1 * (tmp_path / "short.npz").stat().st_size
    with np.load(tmp_path / "long.npz") as archive:
        assert (archive.files, archive["keys"].tolist()) == (["keys", "vectors"], long.words)
