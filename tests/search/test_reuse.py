"""An update keeps the table and the index of the old blocks, and yet searches as a fresh run does."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pyarrow.parquet as pq
import pytest

from addcomp_spark import count_corpus, embed, load_model, search_documents
from addcomp_spark.engine.placement import INDEXING
from addcomp_spark.model.file import write_model
from addcomp_spark.search import index
from addcomp_spark.search.acronyms import Acronyms
from addcomp_spark.search.passages import BlockPassages
from addcomp_spark.search.searcher import Searcher
from addcomp_spark.search.stage import store_search
from addcomp_spark.storage.store import RunStore
from tests.search.conftest import text_of
from tests.support import topical_documents

TEXTS = [text_of(document[:8]) for document in topical_documents(400, seed=5)]
QUERIES = ["the king and the ship", "hot soup", "RW", "royal wall", "red wolf", "zebra", "okapi"]


def write(folder, number, texts):
    records = [
        {"id": f"{number}.{row}", "title": f"Duke {row}", "text": text} for row, text in enumerate(texts)
    ]
    (folder / "corpus" / f"{number:02}.jsonl").write_text("\n".join(map(json.dumps, records)))


def part(number):
    return TEXTS[12 * number : 12 * number + 12]


def count(folder, run="run", **options):
    count_corpus(folder / "corpus", folder / run, kinds=["word"], min_count=5, **options)
    return RunStore.open(folder / run)


@pytest.fixture(scope="module", autouse=True)
def as_if_large():
    """Each file is a block, there are several buckets, and the table may be kept."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("addcomp_spark.corpus.splits.CHUNK_BYTES", 9000)
        patch.setattr("addcomp_spark.search.stage._TOKENS_PER_BUCKET", 5000)
        patch.setattr("addcomp_spark.embeddings.retrieval._MIN_KEPT_TOKENS", 0)
        patch.setattr("addcomp_spark.embeddings.retrieval.SAMPLE_TOKENS", 10_000)
        yield


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reuse")
    (folder / "corpus").mkdir()
    more = {
        2: "A royal wall (RW). A royal wall (RW). A zebra.",
        5: "A red wolf (RW), RW, RW.",
        7: "Gnu, gnu, gnu.",
        9: "Kinging.",
    }
    for number in range(20):
        write(folder, number, [*part(number), more.get(number, "")])
    count(folder)
    embed(folder / "run", dim=4, epochs=1)
    store_search(RunStore.open(folder / "run"))
    shutil.copytree(folder, saved := tmp_path_factory.mktemp("saved") / "copy")
    return folder, saved


@pytest.fixture
def folder(original):
    """At the same path for each test, since a block names its files."""
    folder, saved = original
    shutil.rmtree(folder)
    return shutil.copytree(saved, folder)


@pytest.fixture
def indexed_blocks(monkeypatch):
    blocks, make = [], BlockPassages.of
    monkeypatch.setattr(BlockPassages, "of", lambda block, *rest: blocks.append(block) or make(block, *rest))
    return blocks


def by_words(store):
    searcher = Searcher(store)
    ids = searcher.documents.table(["id"])["id"]
    rankings = searcher.rank(QUERIES, top=1000, by="words")
    return [
        dict(zip(ids.take(found).to_pylist(), scores.tolist(), strict=True)) for found, scores in rankings
    ]


def contents(store):
    """All that the index holds, apart from the order of the stems."""
    own = index.SearchIndex(store)
    postings = own.postings(np.arange(len(own.stems))).toarray()
    forms = own.forms.set_column(2, "stem", own.stems.take(own.forms["stem"])).sort_by("form")
    arrays = own.passages | {"codes": own.vectors.codes, "scales": own.vectors.scales}
    return (
        dict(zip(own.stems.to_pylist(), postings.tolist(), strict=True)),
        forms,
        {name: array.tolist() for name, array in arrays.items()},
        index.read_acronyms(store),
        pq.read_table(f"{store.root}/search/vectors"),
    )


def assert_as_if_made_anew(store):
    updated = contents(store), by_words(store)
    (store.root / "search").delete()
    store_search(store)
    assert updated == (contents(store), by_words(store))


def table_of(folder):
    return load_model(folder / "run").data.retrieval


def test_only_new_blocks_are_indexed_and_words_score_as_in_a_fresh_run(folder, indexed_blocks, monkeypatch):
    before = table_of(folder)
    assert Acronyms(RunStore.open(folder / "run")).equivalents("RW") == ["royal wall"]
    write(folder, 20, [*part(20), "An okapi.", *["A red wolf (RW)."] * 2])
    (folder / "corpus/20.jsonl").rename(folder / "corpus/00-first.jsonl")
    store = count(folder, update=True)
    assert len(indexed_blocks) == 1
    np.testing.assert_array_equal(table_of(folder).vectors.codes, before.vectors.codes)
    assert Acronyms(store).equivalents("RW") == ["red wolf"]
    assert_as_if_made_anew(store)
    monkeypatch.setattr("addcomp_spark.search.stage._TOKENS_PER_BUCKET", 3000)
    store_search(fresh := count(folder, "fresh"))
    assert by_words(store) == by_words(fresh)
    assert [len(found) for found in by_words(store)[-2:]] == [1, 1]


def test_executors_update_as_the_driver_does(folder, spark, indexed_blocks, monkeypatch):
    monkeypatch.setattr(INDEXING, "local_limit", 0)
    write(folder, 20, part(20))
    store = count(folder, update=True, spark=spark)
    assert not indexed_blocks
    monkeypatch.undo()
    assert_as_if_made_anew(store)


def test_a_damaged_index_is_not_reused(folder):
    (folder / "run/search/_postings/00001.arrow").write_bytes(b"damaged")
    write(folder, 20, part(20))
    assert_as_if_made_anew(count(folder, update=True))


def test_the_table_is_trained_again_when_small_updates_have_added_up(folder):
    shares = []
    for number in 20, 23:
        for each in range(number, number + 3):
            write(folder, each, part(each))
        store = count(folder, update=True)
        shares.append(table_of(folder).unchanged)
    assert shares == [pytest.approx(20 / 23, abs=0.02), 1]
    assert_as_if_made_anew(store)


def test_a_new_topic_is_learnt_at_once(folder):
    write(folder, 20, [f"Quasar pulsar nebula {number}." for number in range(12)] + ["Pulsar nebula."])
    count(folder, update=True)
    assert "20.12" in search_documents(folder / "run", "quasar", by="vectors", top=13)["id"].to_pylist()


@pytest.mark.parametrize(("number", "word"), [(7, "gnu"), (9, "kinging")])
def test_removed_text_leaves_no_word_in_the_table_however_rare(folder, number, word):
    assert word in table_of(folder).forms
    write(folder, number, part(number))
    assert_as_if_made_anew(count(folder, update=True))
    assert word not in table_of(folder).forms


def test_a_removed_file_is_counted_and_no_longer_found(folder, caplog):
    caplog.set_level("INFO", "addcomp_spark")
    (folder / "corpus/02.jsonl").unlink()
    store = count(folder, update=True)
    assert "Files to read: 0. Unchanged: 19. Removed: 1" in caplog.text
    assert by_words(store)[QUERIES.index("zebra")] == {}


def test_the_table_of_a_model_to_align_to_is_not_taken_over(folder):
    data = load_model(folder / "run").data
    table = replace(data.retrieval, forms=["foreign", *data.retrieval.forms[1:]])
    with (folder / "other.addcomp").open("wb") as stream:
        write_model(stream, replace(data, retrieval=table))
    embed(folder / "run", dim=4, epochs=1, seed=1, align_to=folder / "other.addcomp", overwrite=True)
    assert "foreign" not in table_of(folder).forms
