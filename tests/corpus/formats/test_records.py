"""Each test runs on the same records as JSON Lines and as Parquet."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from addcomp_spark.errors import InputError
from tests.corpus.reading import documents, passages, sentences

PAIR = {"de": "Es regnet.", "en": "It is raining."}
CHAT = [{"role": "user", "content": "Where is it?"}, {"role": "bot", "content": "Here"}]


@pytest.fixture(params=["jsonl", "parquet"])
def records(request, tmp_path):
    def write(*rows):
        path = tmp_path / "corpus"
        if request.param == "jsonl":
            path.write_text("\n".join(map(json.dumps, rows)))
        else:
            pq.write_table(pa.Table.from_pylist(list(rows)), path)
        return path

    return write


@pytest.mark.parametrize(
    ("record", "column", "expected"),
    [
        ({"id": "a1", "translation": PAIR}, "translation.en", ["it is raining"]),
        ({"a": {"b.c": {"d": "It is."}}}, "A.b.c.d", ["it is"]),
        ({"id": "a1", "messages": CHAT}, "messages.content", ["where is it", "here"]),
        ({"days": [{"messages": CHAT}] * 2}, "days.messages.content", ["where is it", "here"] * 2),
        ({"words": [{"form": "New"}, {"form": "York"}]}, "words.form", ["New York"]),
        (
            {"text": ["It rose fast", "They left, slowly. So."]},
            None,
            ["it rose fast", "they left slowly", "so"],
        ),
        ({"text": [["It rose fast."], ["They left."]]}, None, ["it rose fast", "they left"]),
        ({"tokens": [["New York", "is", "big"], ["."]]}, None, ["New York is big", "."]),
        ({"n": 1, "review": "It was a good film.", "meta": {"lang": "en"}}, None, ["it was a good film"]),
        ({"n": 1, "article": {"story": "It is."}}, None, ["it is"]),
    ],
)
def test_a_column_may_lie_inside_objects_and_lists(records, record, column, expected):
    assert documents(records(record, record), text_column=column) == [expected] * 2


@pytest.mark.parametrize(
    ("record", "named"),
    [
        ({"id": "a17", "translation": PAIR}, "'translation.de', 'translation.en'"),
        ({"source": "Daily News", "translation": PAIR}, "'translation.de', 'translation.en'"),
        ({"id": "chat_1", "messages": CHAT}, "'messages.content'"),
        ({"id": "chat_1", "score": 3}, "'id', 'score'"),
    ],
)
def test_a_column_of_ids_is_not_taken_for_the_corpus(records, record, named):
    with pytest.raises(InputError, match=f"Its columns are .*{named}.*--text-column"):
        sentences(records(record, record))


def test_the_format_says_whether_lists_are_normalised(records):
    path = records({"a": ["It", "rose", "."], "b": ["It rose .", "So , no"]})
    assert sentences(path, text_column="a", format="text") == ["it rose"]
    assert sentences(path, text_column="b", format="tokens") == ["It rose .", "So , no"]


def test_records_without_text_are_kept_and_counted(records):
    [passage] = passages(records({"n": 1, "text": "One."}, {"n": 2}, {"n": 3, "text": "Two."}))
    assert (passage.text.offsets, passage.text.fields["n"].to_pylist()) == ([0, 6, 6], [1, 2, 3])
    assert passage.text.textless_records == 1


@pytest.mark.parametrize(
    ("language", "items", "expected"),
    [
        ("zh", ["我们在北京。", "很好！"], ["我们 在 北京", "很好"]),
        ("th", ["ฉันชอบกินข้าวผัด"], ["ฉัน ชอบ กิน ข้าว ผัด"]),
        ("zh", ["我们", "在", "中华人民共和国", "。"], ["我们 在 中华人民共和国 。"]),
    ],
)
def test_lists_of_sentences_are_told_from_tokens_in_scripts_without_spaces(
    records, language, items, expected
):
    pytest.importorskip("icu4py")
    assert documents(records({"text": items}, {"text": items}), language=language) == [expected] * 2
