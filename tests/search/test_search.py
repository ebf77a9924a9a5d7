import json
import math
import shutil
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from addcomp_spark import InputError, count_corpus, embed, load_model, search_documents
from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.stemmed import StemmedWords
from addcomp_spark.engine.placement import INDEXING
from addcomp_spark.search.acronyms import Acronyms
from addcomp_spark.search.searcher import BASELINE, RANKINGS, Searcher
from addcomp_spark.search.stage import store_search
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.corrections import record_corrections
from addcomp_spark.text.stems import forms_of, stems_of


def ids(rows):
    return [row["id"] for row in rows]


def marked(row):
    return [row["passage"][start:end] for start, end in row["matches"]]


def counted(folder, texts, **options):
    lines = [json.dumps({"id": number, "text": text}) for number, text in enumerate(texts)]
    (folder / "corpus.jsonl").write_text("\n".join(lines))
    count_corpus(folder / "corpus.jsonl", folder / "run", kinds=["word"], min_count=1, **options)
    return folder / "run"


@pytest.mark.parametrize("by", RANKINGS)
def test_a_query_finds_documents_of_its_topic(searcher, records, by):
    rows = searcher.search("sailors in a storm", by=by, top=15)
    assert [records[row["document"]]["topic"] for row in rows] == ["sea"] * 15
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)


def test_vectors_find_documents_that_lack_the_word(searcher, records):
    rows = searcher.search("anchor", top=len(records))
    others = [records[row["document"]]["topic"] for row in rows if not row["matches"]]
    assert np.median([rank for rank, topic in enumerate(others) if topic == "sea"]) < len(others) / 4


@pytest.mark.parametrize("by", ["both", "words"])
def test_words_that_stand_together_rank_higher(tmp_path, by):
    filler = " ".join(["and so on"] * 20)
    run = counted(tmp_path, [f"Civil {filler} war.", f"{filler} civil war.", filler, "Peace."])
    assert search_documents(run, "civil war", by=by)["id"].to_pylist()[:2] == [1, 0]


def test_executors_store_what_the_driver_does(indexed, spark, tmp_path, monkeypatch):
    monkeypatch.setattr(INDEXING, "local_limit", 0)
    store = RunStore.open(shutil.copytree(indexed, tmp_path / "run"), spark)
    shutil.rmtree(tmp_path / "run/search")
    assert store_search(store)["buckets"] == 1
    assert pq.read_table(tmp_path / "run/search/vectors") == pq.read_table(indexed / "search/vectors")
    assert ids(Searcher(store).search("hot soup")) == search_documents(indexed, "hot soup")["id"].to_pylist()


def test_the_baseline_is_bm25(searcher, records, indexed):
    words = normalizer(RunStore.open(indexed))

    def stems(text):
        return stems_of([form for word in words(text) for form in forms_of(word)], "en")

    bags = [Counter(stems(f"{each.get('title', '')} {each['text']}")) for each in records]
    filled = [bag for bag in bags if bag]
    mean = sum(bag.total() for bag in filled) / len(filled)

    def weight(stem, bag):
        holders = sum(stem in other for other in filled)
        idf = math.log(1 + (len(filled) - holders + 0.5) / (holders + 0.5))
        return idf * bag[stem] / (bag[stem] + 1.5 * (0.25 + 0.75 * bag.total() / mean))

    query = "the kings, the zebra and hot soup"
    expected = {number: sum(weight(stem, bag) for stem in stems(query)) for number, bag in enumerate(bags)}
    [(documents, scores)] = searcher.rank([query], top=1000, by=BASELINE)
    found = dict(zip(documents.tolist(), scores.tolist(), strict=True))
    assert found == pytest.approx({number: score for number, score in expected.items() if score}, rel=1e-4)


@pytest.mark.parametrize("by", ["both", "words"])
@pytest.mark.parametrize(
    "query, document, matches",
    [
        ("supply chain", "supply", ["supply-chains"]),
        ("supplychains", "supply", ["supply-chains"]),
        ("disrupting", "supply", ["disrupted"]),
        ("disruptde", "supply", ["disrupted"]),
        ("lodz", "supply", ["Łódź"]),
        ("wind-farms", "wind farm", ["windfarm"]),
        ("philosphy", "titled", []),
    ],
)
def test_variants_match(searcher, query, document, matches, by):
    [row] = searcher.search(query, top=1, by=by)
    assert (row["id"], marked(row)) == (document, matches)


def test_each_spelling_finds_the_others(tmp_path):
    texts = ["A New York-based colour lab.", "The colors of New York.", "Poets.", "Pets."]
    run = counted(tmp_path, texts)
    for query in "color", "coloured", "New York", "New York-based":
        assert sorted(search_documents(run, query, by="words")["id"].to_pylist()) == [0, 1]
    assert search_documents(run, "pets", by="words")["id"].to_pylist() == [3]


DEFINING = [
    "The left ventricular ejection fraction (LVEF) was measured by the World Health Organization (WHO).",
    "Her LVEF fell.",
    "Left ventricular ejection fractions rose.",
    "He who left paid a fraction.",
    "The World Health Organization met.",
    "Ask those who know who did it.",
    "Multiple sclerosis (MS), multiple sclerosis (MS) and mass spectrometry (MS).",
]


@pytest.fixture(scope="module")
def defining(tmp_path_factory):
    store = RunStore.open(counted(tmp_path_factory.mktemp("acronyms"), DEFINING))
    store_search(store)
    return store


@pytest.mark.parametrize("by", ["both", "words"])
@pytest.mark.parametrize("query", ["LVEF", "lvef", "left ventricular ejection fraction"])
def test_an_acronym_and_its_long_form_find_each_other(defining, query, by):
    rows = {row["id"]: row for row in Searcher(defining).search(query, by=by, top=3)}
    assert sorted(rows) == [0, 1, 2]
    assert (marked(rows[1]), marked(rows[2])) == (["LVEF"], ["Left", "ventricular", "ejection", "fractions"])


@pytest.mark.parametrize(
    "query, found",
    [("WHO", True), ("a WHO report", True), ("who", False), ("WHO DID IT", False)],
)
def test_an_acronym_that_is_also_a_word_must_be_typed_as_one(defining, query, found):
    assert (4 in ids(Searcher(defining).search(query, by="words"))) == found


@pytest.mark.parametrize("dropped", ["LVEF", "left ventricular ejection fraction"])
def test_a_dropped_acronym_or_long_form_stands_for_nothing(defining, tmp_path, dropped):
    store = RunStore.open(shutil.copytree(str(defining.root), tmp_path / "run"))
    record_corrections(store, drop=[dropped])
    equivalents = Acronyms(store).equivalents
    assert equivalents("LVEF") == equivalents("left ventricular ejection fraction") == []
    assert equivalents("multiple sclerosis") == ["MS"]


def test_only_the_usual_meaning_of_an_acronym_is_its_equivalent(defining):
    equivalents = Acronyms(defining).equivalents
    assert (equivalents("multiple sclerosis"), equivalents("mass spectrometry")) == (["MS"], [])
    assert [long_form.lower() for long_form in equivalents("MS")] == ["multiple sclerosis"]
    assert equivalents("World Health Organization") == equivalents("low LVEF") == []


@pytest.mark.parametrize(
    "family",
    [
        "organise organized organising",
        "favourite favorites",
        "anaemia anemia",
        "oestrogen estrogens",
        "centres center",
        "revise revision",
        "precise precisely precision",
    ],
)
def test_spellings_and_derived_words_share_a_stem(family):
    assert len(set(stems_of(family.split(), "en"))) == 1


@pytest.mark.parametrize("by", ["both", "words"])
def test_a_long_document_is_ranked_and_shown_by_its_best_passage(searcher, by):
    rows = searcher.search("the zebra at a volcano", top=2, by=by)
    assert ids(rows) == ["long", "apart"]
    assert "A zebra grazed beside the volcano." in rows[0]["passage"]
    assert marked(rows[0]) == ["zebra", "volcano"]


@pytest.mark.parametrize("by", RANKINGS)
def test_a_condition_chooses_the_documents(searcher, records, by):
    rows = searcher.search("the king", by=by, where="topic = 'food'")
    assert [records[row["document"]]["topic"] for row in rows] == ["food"] * 10
    assert rows == searcher.search("the king", by=by, where={"topic": "food"})
    assert searcher.search("the king", by=by, where="topic = 'none'") == []
    assert searcher.search("qqqxyzzy", by=by) == []


def test_a_document_is_a_query(searcher, records):
    rows = searcher.like("d2")
    assert "d2" not in ids(rows)
    assert [records[row["document"]]["topic"] for row in rows] == ["food"] * 10
    assert searcher.like("empty") == []


def test_a_batch_ranks_as_single_queries_do(indexed, searcher, addcomp, tmp_path):
    texts = {"q 1": "lighthouse", "2": "?", "3": "bread and butter"}
    lines = [json.dumps({"_id": id_, "text": text}) for id_, text in texts.items()]
    (tmp_path / "queries.jsonl").write_text("\n".join(lines))
    batch = "search", indexed, "--queries", tmp_path / "queries.jsonl", "--to", tmp_path / "out.trec"
    addcomp(*batch, "--top", 3)
    rows = [line.split() for line in (tmp_path / "out.trec").read_text().splitlines()]
    assert rows[0][:4] == ["q%201", "Q0", "wind%20farm", "1"]
    assert [len(row) for row in rows] == [6] * 6
    assert [row[2] for row in rows[3:]] == ids(searcher.search(texts["3"], top=3))
    assert "--overwrite" in addcomp(*batch, status=2).err


@pytest.mark.parametrize("top, where", [(3, None), (1000, None), (10, "topic <> 'sea'")])
def test_a_batch_by_words_scores_as_single_queries_do(searcher, defining, records, top, where):
    texts = [record["text"][:70] for record in records[:240:40]]
    cases = [(searcher, [*texts, "the zebra at a volcano", "kings, kings and a shipp", "qqqxyzzy"], where)]
    cases.append((Searcher(defining), ["her LVEF", "multiple sclerosis"], None))
    for own, queries, condition in cases:
        rankings = own.rank(queries, top=top, by="words", where=condition)
        for query, (documents, scores) in zip(queries, rankings, strict=True):
            rows = own.search(query, top=min(top, 20), by="words", where=condition)
            assert documents[:20].tolist() == [row["document"] for row in rows]
            assert scores[:20].tolist() == pytest.approx([row["score"] for row in rows], rel=1e-5)


def test_arrow_cuts_words_as_python_does():
    rng, parts = np.random.default_rng(0), [*"aZé'’-/_.:@7ßİ", "'s", "king", "1999", "deadbeefcafe", "-"]
    words = ["".join(rng.choice(parts, rng.integers(1, 7))) for _ in range(5000)]
    cut = StemmedWords.of(pa.array(words), "en")
    forms = [
        cut.forms.take(own).to_pylist()
        for own in np.split(cut.word_forms.indices, cut.word_forms.indptr[1:-1])
    ]
    assert forms == list(map(forms_of, words))


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "has no queries"),
        ("civil war", "not valid JSON"),
        ('{"_id": 1}', "lacks its _id or its text"),
        ('{"_id": 1, "text": "a"}\n{"_id": "1", "text": "b"}', "several queries"),
    ],
)
def test_a_faulty_batch_is_refused(indexed, addcomp, tmp_path, content, message):
    (file := tmp_path / "queries.jsonl").write_text(content)
    assert message in addcomp("search", indexed, "--queries", file, "--to", tmp_path / "out", status=2).err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "Give either"),
        (["?!"], "holds no word"),
        (["--like", "none"], "No document has the id"),
        (["king", "--top", 0], "at least 1"),
        (["king", "--to", "out"], "both --queries and --to"),
    ],
)
def test_bad_usage(indexed, addcomp, arguments, message):
    assert message in addcomp("search", indexed, *arguments, status=2).err


def test_the_command_marks_the_match_and_steers_no_terminal(indexed, addcomp):
    printed = addcomp("search", indexed, "windfrm", "--top", 1)
    assert "The [windfarm] stands" in printed.out
    assert "[bold]" in printed.out and "\x1b" not in printed.out
    assert "'windfarm' in place of 'windfrm'" in printed.err
    [row] = json.loads(addcomp("search", indexed, "plato", "--top", 1, "--json").out)
    assert row.pop("score") > 0
    assert row == {"id": "titled", "title": "Philosophy", "passage": "Plato taught.", "matches": [[0, 5]]}


def test_a_deleted_index_is_made_again(tmp_path):
    run = counted(tmp_path, ["A zebra.", "A volcano."])
    found = search_documents(run, "zebra")
    shutil.rmtree(run / "search")
    assert search_documents(run, "zebra") == found


def test_a_run_past_the_limit_is_refused(indexed, monkeypatch):
    monkeypatch.setattr("addcomp_spark.search.index.MAX_PASSAGES", 100)
    with pytest.raises(InputError, match="vector database"):
        Searcher(RunStore.open(indexed))


@pytest.mark.parametrize("by", RANKINGS)
def test_a_tiny_corpus_in_another_language(tmp_path, by):
    run = counted(tmp_path, ["Le chat dort.", "Les chevaux de l'écurie galopent."], language="fr")
    for query in "cheval", "ecuries":
        assert search_documents(run, query, by=by)["id"][0].as_py() == 1


def test_the_stored_vectors_are_those_of_the_model(records, tmp_path):
    texts = [record["text"] for record in records[:60]]
    run = counted(tmp_path, texts)
    embed(run, dim=8, epochs=1)
    found = search_documents(run, "king and queen", by="vectors", top=1)
    stored, model = pq.read_table(run / "search/vectors").sort_by("id"), load_model(run)
    vectors = np.array(stored["vector"].to_pylist())
    np.testing.assert_allclose(vectors, model.encode_document(texts), atol=1e-5)
    cosines = vectors @ model.encode_query("king and queen")
    assert found["score"][0].as_py() == pytest.approx(cosines.max(), abs=0.01)


def test_an_update_renews_the_index_in_the_same_space(records, tmp_path):
    def stored():
        table = pq.read_table(tmp_path / "run/search/vectors").sort_by("id")
        return np.array(table["vector"].to_pylist())

    texts = [record["text"] for record in records[:200]]
    assert not len(search_documents(counted(tmp_path, texts[:180]), "zebra"))
    before = stored()
    run = counted(tmp_path, [*texts, "A zebra."], update=True)
    assert np.sum(before * stored()[:180], axis=1).mean() > 0.95
    assert search_documents(run, "zebra")["id"][0].as_py() == 200
