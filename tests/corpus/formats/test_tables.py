import csv
import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from addcomp_spark.errors import InputError
from addcomp_spark.storage.location import LocalLocation
from tests.corpus.reading import documents, passages, sentences, survey

CELLS = ['She said, "Go; now." He went.', "First line.\nSecond\tline.", "null", "", "NA"]
EXPECTED = [["she said go now", "he went"], ["first line", "second line"], ["null"], ["na"]]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def parquet(tmp_path):
    def write(columns, **options):
        pq.write_table(pa.table(columns), tmp_path / "corpus", **options)
        return tmp_path / "corpus"

    return write


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", ["", "My export\r\n\r\n", "sep=;\r\n"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_tables_as_spreadsheets_save_them(file, delimiter, above, quoting):
    rows = [["id", " Text", "score"], *([1, cell, "1,5"] for cell in CELLS), ["", "", ""]]
    assert documents(file(above + as_csv(rows, delimiter=delimiter, quoting=quoting), "a.csv")) == EXPECTED


def test_stray_quotes_in_tsv_swallow_no_rows(file):
    path = file('id\ttext\n1\t"Open only\n2\tClosed only"\n3\t"Both" of them\n4\t"Last\n', "a.tsv")
    assert sentences(path) == ["open only", "closed only", "both of them", "last"]


def test_a_column_is_chosen_by_name_or_without_a_header_by_number(file):
    path = file("title,review\nA film,It was good.\nB film,Bad.\nC film,Fine.\n", "a.csv")
    assert sentences(path, text_column="review") == ["it was good", "bad", "fine"]
    with pytest.raises(InputError, match=r"columns are 'title', 'review'.*--text-column"):
        sentences(path)
    with pytest.raises(InputError, match="has no column 'reveiw'"):
        sentences(path, text_column="reveiw")
    assert sentences(file("1\tOne thing.\n2\tAnother.\n"), text_column="2") == ["one thing", "another"]


def test_a_single_column_needs_no_quotes(file):
    assert sentences(file("text\nWell, yes.\nNo.\n", "one.csv")) == ["well yes", "no"]


@pytest.mark.parametrize(
    ("row", "cause"), [("1,Well, yes,2", "4 fields in line 3"), ('1,"Cut off', "quote in line 3")]
)
def test_ambiguous_csv_is_refused_with_its_line(file, row, cause):
    with pytest.raises(InputError, match=cause):
        sentences(file(f"id,text,score\n1,Fine.,2\n{row}\n", "a.csv"))


@pytest.mark.parametrize("name", ["csv", "jsonl"])
def test_a_cell_may_be_longer_than_the_head(file, name):
    text = "Many, many words. " * 20_000
    content = as_csv([["id", "text"], [1, text]]) if name == "csv" else json.dumps({"id": 1, "text": text})
    assert documents(file(content, f"a.{name}")) == [["many many words"] * 10_000] * 2


def test_cells_may_hold_tokenised_text(file, parquet):
    options = {"format": "tokens", "text_column": "text"}
    assert sentences(file('{"text": "A b .\\nC"}'), **options) == ["A b .", "C"]
    assert sentences(parquet({"text": ["A b .\nC"]}), **options) == ["A b .", "C"]


@pytest.mark.parametrize(
    "write",
    [
        lambda records: "// exported\n" + "\n".join(map(json.dumps, records)),
        json.dumps,
        lambda records: json.dumps(records, indent=2),
    ],
)
def test_json_as_lines_or_as_an_array(file, chunk_size, write):
    chunk_size(200, 50)
    records = [{"id": "x"}, {"text": None}, *({"tags": [{"a": 1}], "text": cell} for cell in CELLS)]
    assert documents(file(write(records * 3))) == EXPECTED * 3


def test_json_fields_may_be_nested_or_hold_tokens(file):
    path = file('{"a": {"b": "Half \\ud83d pair."}, "tokens": [["A", "b"], ["."]]}\n{"tokens": ["C", "d"]}')
    assert sentences(path, text_column="a.b") == ["half pair"]
    assert documents(path) == [["A b", "."], ["C d"]]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("number", [2, 5000])
def test_broken_json_is_shown_with_its_line(file, chunk_size, pack, number):
    chunk_size(20_000, 4000)
    lines = '{"text": "Fine."}\n' * (number - 1) + '{"text": "Cut of'
    with pytest.raises(InputError, match=rf"corpus, line {number:,}, has .* not valid JSON.*Cut of"):
        sentences(file(pack(lines.encode())))


def test_json_may_be_nested_up_to_the_limit(file):
    def nested(depth):
        return file('{"text": "Fine.", "x": %s}' % ("[" * (depth - 1) + "]" * (depth - 1)))

    assert sentences(nested(200)) == ["fine"]
    for depth in (201, 600, 20_000):
        with pytest.raises(InputError, match="line 1, has lists or objects nested more than 200 deep"):
            sentences(nested(depth))


def test_csv_as_spark_writes_it_is_read_by_name(file):
    path = file('id,text\n1,"She said, \\"Go.\\" He went."\n', "a.csv")
    with pytest.raises(InputError, match="--format csv-backslash"):
        sentences(path)
    assert " ".join(sentences(path, format="csv-backslash")) == "she said go he went"


def test_numbered_lines_are_read_without_their_numbers(file):
    assert sentences(file('1\tIt rained.\n2\t"Go, he said.\n3\tYes.\n'), format="tsv") == [
        "it rained",
        "go he said",
        "yes",
    ]


@pytest.mark.parametrize("row", ["7\teng\tIt rained.", "pos\tIt rained.", "It rained.\t1", "7\t12\t0.5"])
def test_other_tables_without_a_header_need_their_column(file, row):
    path = file(f"{row}\n" * 5, "a.tsv")
    with pytest.raises(InputError, match=r"give the column's number.*--format text"):
        sentences(path)


def test_a_tab_in_a_numbered_line_loses_no_text(file):
    assert sentences(file("1\tIt rained.\n" * 60 + "2\tIt\tstopped.\n", "a.tsv"))[-1] == "it stopped"


def test_a_row_is_labelled_and_a_short_one_is_counted(file):
    [passage] = passages(file("id,title,text\n1,Tea,It is hot.\n2,Ice\n,,\n", "a.csv"))
    assert (passage.text.fields["title"].to_pylist(), passage.text.textless_records) == (["Tea", "Ice"], 1)


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.dictionary(pa.int32(), pa.string())])
def test_parquet_text_in_several_row_groups(parquet, kind):
    assert (
        documents(parquet({"n": range(6), "x": pa.array([*CELLS, None], kind)}, row_group_size=2)) == EXPECTED
    )


def test_parquet_token_lists_are_taken_as_written(parquet):
    assert sentences(parquet({"tokens": [["A", None, "b."], [], None, ["", "c"]]})) == ["A b.", "c"]


def test_parquet_faults_are_named(parquet, file):
    with pytest.raises(InputError, match="neither strings nor lists of strings in column 'n'"):
        sentences(parquet({"n": [1], "text": ["a"]}), text_column="n")
    with pytest.raises(InputError, match="neither strings nor lists of strings in column 'text'"):
        sentences(parquet({"text": [1]}))
    with pytest.raises(InputError, match="not UTF-8"):
        sentences(parquet({"text": pa.array([b"\xff"]).view(pa.string())}))
    with pytest.raises(InputError, match="corpus is truncated"):
        sentences(file(parquet({"text": CELLS}).read_bytes()[:-9]))


def test_parquet_text_may_be_stored_as_bytes(parquet):
    assert sentences(parquet({"text": ["Café.".encode()], "image": [b"\xff"]})) == ["café"]
    legacy = parquet({"text": ["Café noir.".encode("cp1252")]})
    assert sentences(legacy, encoding="cp1252") == ["café noir"]
    with pytest.raises(InputError, match=r"not UTF-8.*--encoding"):
        sentences(legacy)


def test_parquet_columns_of_other_kinds_do_not_shift_the_text(parquet):
    tags = pa.array(
        [[("a", {"x": 1, "y": 2})]], pa.map_(pa.string(), pa.struct({"x": pa.int8(), "y": pa.int8()}))
    )
    assert sentences(parquet({"tags": tags, "a.b": [[1]], "text": ["It rained."]})) == ["it rained"]


def test_a_passing_read_error_in_parquet_is_not_called_damage(parquet, monkeypatch):
    class Unsteady(io.BytesIO):
        def read(self, size=-1):
            raise OSError("Connection reset")

    [source] = survey(path := parquet({"text": CELLS})).sources
    monkeypatch.setattr(LocalLocation, "open", lambda _: Unsteady(path.read_bytes()))
    with pytest.raises(OSError, match="Connection reset"):
        list(source.format.chunks(source.file, 0, 100))


def test_a_changed_byte_in_parquet_with_checksums_is_refused(parquet, file):
    data = parquet({"text": ["It rained."]}, compression="none", write_page_checksum=True).read_bytes()
    with pytest.raises(InputError, match="is truncated, damaged or not Parquet"):
        sentences(file(data.replace(b"rained", b"ruined")))


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("ending", ["", ",\n"])
def test_a_json_array_that_is_cut_between_records_is_refused(file, indent, ending):
    whole = json.dumps([{"text": "One."}, {"text": "Two."}], indent=indent)
    assert sentences(file(whole)) == ["one", "two"]
    with pytest.raises(InputError, match="truncated: its array has no closing"):
        sentences(file(whole[:-1].rstrip() + ending))


def test_a_last_row_that_is_short_and_unended_is_refused(file):
    start = 'id,text,n\n1,"It is hot.",3\n2,The cat s'
    with pytest.raises(InputError, match="last row has 2 of 3 fields"):
        sentences(file(start, "a.csv"))
    for ending in ("\n", ",4"):
        assert sentences(file(start + ending, "a.csv")) == ["it is hot", "the cat s"]


def test_a_short_row_after_an_open_quote_is_not_taken_for_the_last(file):
    table = 'id\ttext\tn\n1\t"He said\t3\n2\tShort\n3\tFine\t4'
    assert sentences(file(table, "a.tsv")) == ["he said", "short", "fine"]


@pytest.mark.parametrize("cell", ["['The', 'cat']", '["The","cat"]', "['The' 'cat']"])
def test_lists_that_were_printed_into_cells_are_refused(file, cell):
    for path in file(as_csv([["id", "tokens"], [1, cell]]), "a.csv"), file(json.dumps({"tokens": cell}), "a"):
        with pytest.raises(InputError, match="lists printed as text in column 'tokens'"):
            sentences(path)
        assert sentences(path, text_column="tokens", format="text") == ["the cat"]


def test_printed_lists_are_refused_in_a_column_given_by_its_number(file):
    path = file(as_csv([["x", "['The', 'cat']"], ["y", "['A', 'dog']"]]), "a.csv")
    with pytest.raises(InputError, match="lists printed as text in column '2'"):
        sentences(path, text_column="2")
    assert sentences(path, text_column="2", format="text") == ["the cat", "a dog"]


def test_a_table_by_columns_is_refused_with_the_way_to_write_it(file):
    with pytest.raises(InputError, match='orient="records"'):
        sentences(file(json.dumps({"text": {"0": "One.", "1": "Two."}})))


def test_messages_that_mix_strings_and_objects_lose_neither_in_silence(file):
    contents = "Where is it?", [{"type": "text", "text": "Here it is."}]
    path = file(json.dumps({"messages": [{"content": content} for content in contents]}))
    with pytest.raises(InputError, match=r"--text-column messages\.content\.text"):
        sentences(path, text_column="messages.content")
    with pytest.raises(InputError, match=r"has the string 'Where is it\?' where other items"):
        sentences(path, text_column="messages.content.text")
