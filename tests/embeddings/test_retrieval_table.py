import io
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from addcomp_spark import Model
from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.counting.shards import Shard
from addcomp_spark.counting.stemmed import PASSAGE_TOKENS, passage_bounds
from addcomp_spark.embeddings import contrastive, passage_sample
from addcomp_spark.embeddings.retrieval import train_retrieval
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.file import read_model, write_model
from addcomp_spark.model.lengths import unit
from addcomp_spark.model.quantized import QuantizedVectors
from addcomp_spark.model.shrinking import shrink
from addcomp_spark.model.spelling import Spelling
from addcomp_spark.text.rules import Rules, Tokenization
from tests.support import sentences_of

ADDRESS = "ann@example.org"


def flat(document):
    return [word for sentence in document for word in sentence]


@pytest.fixture(scope="module")
def table(documents):
    sample = pa.array([[*flat(document), ADDRESS] for document in documents[:250]])
    return train_retrieval(sample, "en", 0, more_words=["kings"])


def block_of(documents):
    encoded = pa.array(flat(sentences_of(documents)), pa.large_string()).dictionary_encode()
    lengths = [np.array(list(map(len, each))) for each in (sentences_of(documents), documents)]
    return TokenBlock(encoded.dictionary, encoded.indices.to_numpy(), *lengths, np.zeros(len(encoded), bool))


def test_the_gradient_is_that_of_the_loss():
    def loss(sums):
        spans, passages = np.split(sums / np.linalg.norm(sums, axis=1, keepdims=True), 2)
        cosines = spans @ passages.T
        return np.sum(0.1 * np.log(np.exp(cosines / 0.1).sum(axis=1)) - np.diag(cosines))

    sums = np.random.default_rng(0).standard_normal((8, 3))
    steps = 1e-5 * np.eye(sums.size).reshape(-1, *sums.shape)
    expected = [(loss(sums + step) - loss(sums - step)) / 2e-5 for step in steps]
    np.testing.assert_allclose(contrastive.loss_gradient(sums).ravel(), expected, atol=1e-5)


def test_passages_are_short_and_keep_to_sections_and_sentences():
    block = block_of([[["a"] * 7], [["b"] * 40] * 20, [["c"] * 1000]])
    bounds = passage_bounds(block)
    assert bounds.tolist() == [0, 7, 247, 527, 807, 1057, 1307, 1557, 1807]
    assert np.diff(bounds).max() <= PASSAGE_TOKENS


def test_the_sample_is_bounded_and_does_not_depend_on_the_blocks(documents, monkeypatch):
    monkeypatch.setattr(passage_sample, "SAMPLE_TOKENS", 5000)
    sampler = passage_sample.PassageSampler(len(flat(sentences_of(documents))))

    def sample(*groups):
        shard = Shard([])
        shard.blocks = list(map(block_of, groups))
        return sampler.add(0, sampler.count(shard, [0])).to_pylist()

    assert 4800 < len(flat(sample(documents))) <= 5000
    assert sample(documents) == sample(documents[100:], documents[:100][::-1])


def test_forms_share_their_stem_and_addresses_have_no_row(table):
    assert table.rows["kings"] == table.rows["king"]
    assert table.rows["the"] == 0
    assert ADDRESS not in table.rows
    king, queen, soup = (table.encode([word]) for word in ("king", "queen", "soup"))
    assert king @ queen > king @ soup + 0.2


def test_an_update_stays_in_the_earlier_space(table, documents):
    sample = pa.array(list(map(flat, documents)))
    fresh, updated = train_retrieval(sample, "en", 1), train_retrieval(sample, "en", 1, (), table, 0.8)

    def agreement(new):
        return np.mean([new.encode(own[0]) @ table.encode(own[0]) for own in documents])

    assert agreement(updated) > 0.98 > agreement(fresh)
    np.testing.assert_array_equal(fresh.vectors.codes, train_retrieval(sample, "en", 1).vectors.codes)


def test_an_update_learns_the_new_use_of_a_word_that_has_become_common(table, documents):
    texts = list(map(flat, documents[:250]))
    sample = pa.array([[*text, *["duke"] * 30] if "soup" in text else text for text in texts])
    counts = np.array([[flat(each).count("duke")] for each in (texts, sample.to_pylist())])
    updated = train_retrieval(sample, "en", 0, ["duke"], table, 0.95, counts)
    before, after = (
        each.encode(["duke"]) @ each.encode(["soup", "oven", "bread"]) for each in (table, updated)
    )
    assert after > before + 0.2


@pytest.mark.parametrize("size", [10**6, 30_000, 8000])
def test_a_model_of_any_size_encodes_queries_and_documents(table, size):
    vectors = QuantizedVectors.of(unit(np.random.default_rng(0).standard_normal((len(table.forms), 200))))
    data = ModelData.of_words(Rules(Tokenization.RAW), table.forms, np.full(len(vectors), 5), vectors[:])
    data = replace(data, vectors=vectors, spelling=Spelling([], vectors.take(slice(0))), retrieval=table)
    write_model(stream := io.BytesIO(), shrink(data, size))
    assert stream.tell() <= size
    model = Model(read_model(stream, "model"))
    assert model.encode_query("the") @ table.encode(["the"]) > 0.98
    assert not model.encode_document(["", "king"])[0].any()
    assert model.encode_query("xylophone") @ model.encode_document("Xylophone!") == pytest.approx(1)
    if size == 10**6:
        np.testing.assert_array_equal(model.encode_query("prinsess"), model.encode_document("princess"))
