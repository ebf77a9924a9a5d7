import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import addcomp_spark
from addcomp_spark import Model, load_model
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.spelling import Spelling, character_grams
from tests.model.made import made_contents, saved
from tests.support import topical_documents, write_corpus

SECRETS = ["https://jo:hunter2@example.org/a", "jo.hunter2@example.org", "3f786850e387550fdab836ed7e6dc881"]


@pytest.mark.parametrize("tail", [*SECRETS, "@kq_77x", "#48213377", "www.x.org/new_york", "a1b2"])
def test_an_unknown_id_weighs_next_to_nothing(tail):
    model = Model(made_contents())
    assert model.encode("policy") @ model.encode(f"policy {tail}") > 0.999
    assert np.linalg.norm(model.encode(tail)) == pytest.approx(1)


def test_a_file_of_format_1_loses_its_addresses_their_terms_and_their_grams(tmp_path):
    data = made_contents(extra_words=3)
    words = data.words[:-3] + SECRETS
    grams = list(dict.fromkeys(gram for word in words for gram in character_grams(word)))
    spelling = Spelling(grams, QuantizedVectors.of(np.ones((len(grams), 33))))
    leaking = replace(data, words=words, terms=[*data.terms[:2], f"the {SECRETS[1]}"], spelling=spelling)
    with (
        zipfile.ZipFile(saved(leaking, tmp_path / "2.addcomp")) as new,
        zipfile.ZipFile(tmp_path / "1.addcomp", "w") as old,
    ):
        header = json.dumps(json.loads(new.read("model.json")) | {"format_version": 1})
        for name in new.namelist():
            old.writestr(name, header if name == "model.json" else new.read(name))
    found, clean = load_model(tmp_path / "1.addcomp").data, made_contents()
    assert (found.words, found.terms, found.spelling.grams) == (
        clean.words,
        clean.terms[:2],
        clean.spelling.grams,
    )
    np.testing.assert_array_equal(found.vectors[-2:], data.vectors[-3:-1])


def test_no_export_of_any_method_holds_an_address(tmp_path):
    documents = topical_documents(30)
    for document in documents:
        document[0][2:2] = SECRETS
    corpus = write_corpus(tmp_path / "corpus.txt", documents)
    run = addcomp_spark.count_corpus(
        corpus, tmp_path / "run", format="tokens", min_count=10, kinds="word,unordered"
    )
    addcomp_spark.embed(run, dim=4, epochs=1)
    addcomp_spark.embed(run, "svd", method="svd", dim=4)
    addcomp_spark.find_terms(run, keep=[" ".join(SECRETS[:2])])
    blended, svd = (addcomp_spark.open_embedding(run, name) for name in ("default", "svd"))
    out = tmp_path / "out"
    blended.export(out / "m.addcomp")
    blended.export(out / "m.model2vec")
    blended.export(out / "terms.txt", with_terms=True)
    svd.export(out / "svd.txt", with_phrases=True)
    written = b"".join(file.read_bytes() for file in out.rglob("*.*") if file.is_file())
    assert b"king" in written
    assert not any(part in written for part in (b"unter2", b"xample", b"3f7868"))
