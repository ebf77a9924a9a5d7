from addcomp_spark.corpus import sentences as module
from addcomp_spark.corpus.sentences import split_sentences
from tests.corpus.reading import sentences

PARAGRAPHS = [
    "The old harbour master walked along the quay every morning, counting the boats that had come in "
    "during the night. Mr. Brown, who kept the inn, said that he had never once been wrong about it.",
    "Nobody in the village could remember a winter as long as that one, and the fish had gone out to sea.",
]


def test_the_language_decides_what_is_an_abbreviation(file):
    path = file("Er kam bzw. Sie ging. Gut.")
    assert sentences(path, language="de-AT") == ["er kam bzw sie ging", "gut"]
    assert len(sentences(path, language="en")) == 3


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
