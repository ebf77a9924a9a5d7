import datetime
import shutil
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from addcomp_spark import count_corpus
from addcomp_spark.corpus import chunks, splits
from addcomp_spark.documents.table import Documents
from addcomp_spark.errors import InputError
from addcomp_spark.storage.store import RunStore

SPEECHES = [
    {"year": 1981, "name": "Ann", "meta": {"live": True}, "tags": ["a"], "text": "Cut the tax. Now!"},
    {"year": 1990, "name": "Bo", "text": ""},
    {"year": 2001, "name": "Ann", "abstract": "long " * 200, "text": "Raise it."},
]


def columns(documents, *names):
    return [tuple(row.values()) for row in documents.table(list(names)).to_pylist()]


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(splits, "CHUNK_BYTES", 300)
    monkeypatch.setattr(chunks, "PIECE_BYTES", 100)


def test_each_record_has_a_row_with_its_short_scalar_fields(counted):
    documents = counted({"s.jsonl": SPEECHES})
    table = pq.read_table(documents.store.root.path / "documents")
    assert table.to_pydict() == {
        "id": ["s.jsonl:1", "s.jsonl:2", "s.jsonl:3"],
        "title": [None] * 3,
        "source": ["s.jsonl"] * 3,
        "tokens": [4, 0, 2],
        "year": [1981, 1990, 2001],
        "name": ["Ann", "Bo", "Ann"],
        "meta.live": [True, None, None],
    }
    assert [row["year"] for row in documents.rows([2, 0, 2])] == [2001, 1981, 2001]
    assert [[s.text for s in documents.sentences(n)] for n in (0, 1)] == [["Cut the tax.", "Now!"], []]


def test_several_columns_are_joined_and_the_id_can_be_named(counted):
    record = {"id": 7, "key": "k1", "Title": "Tea", "source": "Reuters", "tokens": 9, "text": "Is hot."}
    documents = counted({"s.jsonl": [record]}, text_column="title,text", id_column="key")
    assert documents.table().to_pylist() == [
        {"id": "k1", "title": "Tea", "source": "Reuters", "tokens": 3, "source_file": "s.jsonl"}
        | {"key": "k1", "record_id": 7, "record_tokens": 9}
    ]
    assert [sentence.text for sentence in documents.sentences(0)] == ["Tea", "Is hot."]


def test_an_id_column_that_is_missing_is_refused(counted):
    with pytest.raises(InputError, match=r"no column 'key'.*'year'.*--id-column"):
        counted({"s.jsonl": SPEECHES}, id_column="key")


def test_cells_of_csv_get_the_types_that_they_are_written_in(counted):
    text = "Report\n_id;year;zip;day;share;text\n01;1990;007;2020-01-31;0.5;One\n2;NA;12;;1;Two\n"
    assert columns(counted({"s.csv": text}), "id", "year", "zip", "day", "share") == [
        ("01", 1990, "007", datetime.date(2020, 1, 31), 0.5),
        ("2", None, "12", None, 1.0),
    ]


def test_files_that_disagree_on_a_type_get_one_that_holds_both(counted):
    files = {"a.jsonl": [{"n": 1, "code": 1, "text": "a"}], "b.jsonl": [{"n": 1.5, "code": "x", "text": "b"}]}
    assert columns(counted(files), "n", "code") == [(1.0, "1"), (1.5, "x")]


def test_parquet_keeps_its_types(counted, tmp_path):
    fields = {"id": pa.array([5], pa.int32()), "price": [Decimal("1.50")], "day": [datetime.date(2020, 1, 2)]}
    (tmp_path / "corpus").mkdir()
    table = pa.table(fields | {"doc": [{"text": "Hot tea", "lang": "en"}], "tags": [["a"]]})
    pq.write_table(table, tmp_path / "corpus/a.parquet")
    table = counted({}, text_column="doc.text").table()
    assert table.drop_columns(["title", "source", "tokens"]) == pa.table(fields | {"doc.lang": ["en"]})


def test_a_dataframe_keeps_its_ids_and_fields(spark, tmp_path):
    rows = [(n, "Tea", f"word{n} here", datetime.datetime(2020, 1, n), [1], (n / 2,)) for n in (1, 2)]
    schema = "id long, title string, text string, at timestamp, tags array<int>, meta struct<score:double>"
    frame = spark.createDataFrame(rows, schema)
    count_corpus(frame, tmp_path / "run", min_count=1, kinds="word", text_column="title,text", spark=spark)
    table = spark.read.parquet(str(tmp_path / "run/documents"))
    assert sorted(map(tuple, table.collect())) == [
        (n, "Tea", "DataFrame", 3, datetime.datetime(2020, 1, n), n / 2) for n in (1, 2)
    ]


@pytest.mark.usefixtures("small_chunks")
def test_a_file_that_spans_blocks_is_one_document_and_records_are_numbered_through(counted):
    lines = [f"This is sentence {number}." for number in range(250)]
    records = [{"n": number, "text": "Some words here."} for number in range(1, 41)]
    documents = counted({"a/book.txt": "\n".join(lines), "a/z.txt": "The end.", "b/r.jsonl": records})
    assert len(documents.parts) > 10
    rows = {row["id"]: row | {"number": n} for n, row in enumerate(documents.table().to_pylist())}
    assert len(rows) == len(documents) == 42
    assert (rows["a/book.txt:1"]["tokens"], rows["a/z.txt:1"]["tokens"]) == (1000, 2)
    assert all(rows[f"b/r.jsonl:{n}"]["n"] == n for n in range(1, 41))
    assert [s.text for s in documents.sentences(rows["a/book.txt:1"]["number"])] == lines


@pytest.mark.usefixtures("small_chunks")
def test_blank_lines_end_the_documents_of_tokens_wherever_chunks_end(counted):
    sizes = [1, 200, 3, 2, 90, 1] * 3
    documents = counted({"t.txt": "\n".join("a b\n" * size for size in sizes)}, format="tokens")
    assert dict(columns(documents, "id", "tokens")) == {f"t.txt:{n}": 2 * s for n, s in enumerate(sizes, 1)}


def test_attributes_of_tags_are_fields(counted):
    text = '<doc id="d1" year="1990">\n<text title="Tea">\n<s>\nHot\tADJ\n</s>\n</text>\n</doc>\n'
    assert columns(counted({"a.vert": text}), "id", "title", "year") == [("d1", "Tea", 1990)]


@pytest.mark.parametrize("key", ["a.txt", "a", "old/a.txt"])
def test_metadata_is_joined_on_the_name_of_the_file(counted, tmp_path, caplog, key):
    (file := tmp_path / "books.csv").write_text(f"My books\nfile;title;year\n{key};Emma;1815\nc;No;1\n")
    documents = counted({"old/a.txt": "One.", "new/b.txt": "Two."}, metadata=file)
    assert columns(documents, "source", "title", "year") == [
        ("new/b.txt", None, None),
        ("old/a.txt", "Emma", 1815),
    ]
    assert "no row for 1 of 2 documents" in caplog.text


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["23/12/1815", "1/2/1853"], [datetime.date(1815, 12, 23), datetime.date(1853, 2, 1)]),
        (["12/23/1815", "1/2/1853"], [datetime.date(1815, 12, 23), datetime.date(1853, 1, 2)]),
        (["1.2.1853", "n/a"], [datetime.date(1853, 2, 1), None]),
        (["1.250,50", "7,25"], [1250.5, 7.25]),
        (["1,250.50", "#DIV/0!"], [1250.5, None]),
        (["1.250", "7"], [1.25, 7]),
        (["1,250", "7"], ["1,250", "7"]),
        (["1/2/1853", "3/4/1853"], ["1/2/1853", "3/4/1853"]),
    ],
)
def test_metadata_has_dates_and_numbers_in_any_countrys_form(counted, tmp_path, caplog, cells, expected):
    rows = "Book;;Details;\nfile;author;year;value\nbrontë;A;1;{}\nb;B;2;{}\n".format(*cells)
    (file := tmp_path / "books.csv").write_text(rows, encoding="utf-8")
    documents = counted({"a/bronte\u0308.txt": "One.", "b.txt": "Two."}, metadata=file)
    assert columns(documents, "value") == [(value,) for value in expected]
    assert ("in two ways" in caplog.text) == (cells == expected)


def test_metadata_may_be_a_workbook(counted, tmp_path):
    workbook, day = openpyxl.Workbook(), datetime.date(2020, 1, 31)
    workbook.active.append(["Notes", "none"])
    sheet = workbook.create_sheet("Books")
    for row in ["file", "author", "year", "day"], ["a.txt", "Austen; Jane", 1815, day]:
        sheet.append(row)
    workbook.save(file := tmp_path / "books.xlsx")
    documents = counted({"a.txt": "One."}, metadata=file)
    assert columns(documents, "author", "year", "day") == [("Austen; Jane", 1815, day)]
    file.write_bytes(file.read_bytes()[:500])
    with pytest.raises(InputError, match=r"books\.xlsx is an encrypted, damaged"):
        counted({}, metadata=file)


def test_metadata_is_joined_on_ids_can_be_replaced_and_stays(counted, tmp_path):
    files, file = {"s.jsonl": [{"id": 1, "text": "One."}, {"id": 2, "text": "Two."}]}, tmp_path / "m.tsv"
    for party in "AB":
        file.write_text(f"id\tparty\n2\t{party}\n")
        assert columns(counted(files, metadata=file), "id", "party") == [(1, None), (2, party)]
    assert columns(counted(files, keep_case=True, overwrite=True), "party") == [(None,), ("B",)]


@pytest.mark.parametrize(
    ("text", "fault"),
    [("x,y\n1,2\n", "No column of the metadata"), ("f,y\na,1\na,2\n", "several rows for a")],
)
def test_metadata_that_does_not_fit_is_refused_and_not_kept(counted, tmp_path, text, fault):
    (file := tmp_path / "m.csv").write_text(text)
    with pytest.raises(InputError, match=fault):
        counted({"a.txt": "One."}, metadata=file)
    assert len(counted({})) == 1


def test_conditions_choose_documents(counted):
    documents = counted({"s.jsonl": SPEECHES})
    assert documents.select("name = 'Ann' AND Year > 1985").tolist() == [False, False, True]
    assert documents.select('"meta.live"').tolist() == [True, False, False]
    assert documents.select({"name": "Ann", "year": ["1981", "1990"]}).tolist() == [True, False, False]
    assert not documents.select({"name": "x' OR 1=1 --"}).any()
    assert documents.evaluate("year // 10 * 10").to_pylist() == [1980, 1990, 2000]


def test_faulty_conditions_get_the_list_of_fields(counted, tmp_path):
    documents = counted({"s.jsonl": SPEECHES})
    (tmp_path / "other.csv").write_text("a\n1\n")
    reading = f"(SELECT count(*) FROM read_csv('{tmp_path}/other.csv')) > 0"
    for where in "party = 'x'", {"party": "x"}, "year", "year >", "count(*) > 1", "true; SELECT 1", reading:
        with pytest.raises(InputError, match="fields are id, title, source, tokens, year, name"):
            documents.select(where)


def test_a_run_without_the_table_derives_the_same(counted):
    stored = counted({"s.jsonl": SPEECHES, "a.txt": "One."})
    store = RunStore.open(stored.store.root)
    del store.manifest.stages["documents"]
    assert Documents(store).table() == stored.table()


def test_generated_ids_outlast_updates_that_widen_narrow_or_move_the_folder(counted, tmp_path):
    assert columns(counted({"2023/a.txt": "One."}), "id", "source") == [("a.txt:1", "a.txt")]
    assert columns(counted({"2024/a.txt": "Two."}, update=True), "id", "source") == [
        ("a.txt:1", "2023/a.txt"),
        ("../2024/a.txt:1", "2024/a.txt"),
    ]
    (tmp_path / "corpus").rename(tmp_path / "all")
    (tmp_path / "corpus").mkdir()
    (tmp_path / "all").rename(tmp_path / "corpus/moved")
    ids = ["a.txt:1", "../2024/a.txt:1", "b.txt:1"]
    assert counted({"moved/2023/b.txt": "Three."}, update=True).table()["id"].to_pylist() == ids
    shutil.rmtree(tmp_path / "corpus/moved/2023")
    assert columns(counted({}, update=True), "id", "source") == [("../2024/a.txt:1", "a.txt")]


@pytest.mark.usefixtures("small_chunks")
def test_long_stretches_of_records_without_words_keep_their_rows_also_in_an_update(counted):
    texts = (["", "..."] * 30 + ["Some words here."]) * 2 + [""] * 60
    records = [{"n": number, "text": text} for number, text in enumerate(texts, 1)]
    expected = [(f"r.jsonl:{each['n']}", each["n"], 3 * ("words" in each["text"])) for each in records]
    documents = counted({"r.jsonl": records})
    assert columns(documents, "id", "n", "tokens") == expected
    assert [sentence.text for sentence in documents.sentences(60)] == ["Some words here."]
    documents = counted({"z.txt": "More."}, update=True)
    assert columns(documents, "id", "n", "tokens") == [*expected, ("z.txt:1", None, 1)]


def test_an_update_keeps_wordless_records_whose_block_loses_its_text(counted):
    files = {"a.jsonl": [{"text": "..."}], "b.jsonl": [{"text": "One."}]}
    assert columns(counted(files), "id") == [("a.jsonl:1",), ("b.jsonl:1",)]
    documents = counted({"b.jsonl": [{"text": "Two words."}]}, update=True)
    assert columns(documents, "id", "tokens") == [("a.jsonl:1", 0), ("b.jsonl:1", 2)]
