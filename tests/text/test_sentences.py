import random

import pytest

from addcomp_spark.text import sentences as module
from addcomp_spark.text.markup import BREAK
from addcomp_spark.text.sentences import split_sentences

PARAGRAPHS = [
    "The old harbour master walked along the quay every morning, counting the boats that had come in "
    "during the night. Mr. Brown, who kept the inn, said that he had never once been wrong about it.",
    "Nobody in the village could remember a winter as long as that one, and the fish had gone out to sea.",
]


def test_the_language_decides_what_is_an_abbreviation():
    text = ["Er kam bzw. Sie ging. Gut."]
    assert (
        split_sentences(text, "de-AT") == split_sentences(text, "deu") == ["Er kam bzw. Sie ging. ", "Gut."]
    )
    assert len(split_sentences(text, "en")) == 3


def test_a_long_paragraph_is_split_as_its_parts_are():
    parts = [*PARAGRAPHS * 100, "Then " + "on and " * 5000 + "on.", *PARAGRAPHS]
    whole, apart = split_sentences([" ".join(parts)], "en"), split_sentences(parts, "en")
    assert [sentence.strip() for sentence in whole] == [sentence.strip() for sentence in apart]


def test_wide_spaces_split_like_plain_ones():
    assert split_sentences(["The U.S\xa0. It is\u2009big."], "en") == split_sentences(
        ["The U.S . It is big."], "en"
    )


def test_a_panic_of_the_splitter_loses_no_text(monkeypatch):
    def panic(*_):
        raise type("PanicException", (BaseException,), {})

    monkeypatch.setattr(module.sentencex, "segment", panic)
    assert split_sentences(["One. Two."], "en") == ["One. ", "Two."]


@pytest.mark.parametrize(
    "language, expected",
    [
        (
            "en",
            ['The pipe is 5" wide. ', "It leaks. ", "Nobody came. ", 'The other is 7" wide. ', "It holds."],
        ),
        ("en", ["He said “go. ", "It leaks. ", "Then “bye” and left."]),
        ("en", ["'Tis so. ", "It leaks. ", "The boys' hat is wet."]),
        ("en", ['"Go!" he said. ', '"Mr. Brown went. ', 'So must you." ', "'Why?' she asked."]),
        ("en", ["See www.Foo.Com/A.Html or ASP.NET today. ", "It was great.", "Then we left."]),
        ("fr", ["M. Dupont lit É. Zola et J.-P. Sartre. ", "« Oui. ", "Non ! » dit-il."]),
        ("hy", ["Ինչպիսի՜ն է նա։ ", "Լավ է։"]),
        ("zh", ["我们。", "“你好！”", "走了。"]),
    ],
)
def test_quotation_marks_join_no_sentences_and_no_word_is_cut(language, expected):
    assert split_sentences(["".join(expected)], language) == expected


def test_markup_is_dropped_before_sentences_are_found():
    found = split_sentences(["Fish &amp; <a", 'href="a. B">chips</a><br>It&#39;s good'], "en")
    assert found == [f"Fish & {BREAK}chips{BREAK}{BREAK}", "It's good"]


def test_splitting_loses_no_text():
    rng = random.Random(0)
    signs = [*"aB1.!?\"'“”«»()。北 \t…-", " ", "  ", ". ", "Mr. ", "The ", "word"]
    for _ in range(2000):
        text = "".join(rng.choices(signs, k=rng.randrange(1, 14)))
        assert "".join(split_sentences([text], rng.choice(["en", "fr", "zh"]))) == text
