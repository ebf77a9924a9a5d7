import random
import sys
import tracemalloc

import numpy as np
import pytest

from addcomp_spark.corpus import numbering
from addcomp_spark.text.rules import Rules, Tokenization
from tests.corpus.reading import block_of, blocks, documents_of, sentences

RAW, SEGMENTED, VERBATIM = Tokenization
SIGNS = [
    *"aIbéΣİ1'’-.,(\"_<\u0301\xa0\u3000\u2028\t\r北",
    " ",
    " ",
    " ",
    "\n",
    "\n\n",
    "Dogs",
    "was",
    "St.",
    "Ёж",
]


def random_cases(tokenization, monkeypatch):
    rng = random.Random(0)
    for _ in range(150):
        monkeypatch.setattr(numbering, "SLICE_BYTES", rng.choice([7, 40, 1000]))
        rules = Rules(
            tokenization, rng.random() < 0.3, rng.choice([None, "en"]), rng.choice(["en", "fr", "tr"])
        )
        text = "".join(rng.choices(SIGNS, k=rng.randrange(80)))
        yield rules, text, block_of(text, rules)


def plain_documents(text, rules):
    documents = [[]]
    for line in text.split("\n"):
        if words := rules.words(line):
            documents[-1].append(" ".join(words))
        elif not line or rules.tokenization is VERBATIM:
            documents.append([])
    return [document for document in documents if document]


@pytest.mark.parametrize("tokenization", Tokenization)
def test_a_query_finds_what_the_corpus_counted(tokenization, monkeypatch):
    for rules, text, block in random_cases(tokenization, monkeypatch):
        assert documents_of(block) == plain_documents(text, rules), repr(text)
        breaks = [after_break for line in text.split("\n") for *_, after_break in rules.tokens(line)]
        assert block.breaks.tolist() == breaks, repr(text)
        assert len(block.words.unique()) == len(block.words)


@pytest.mark.parametrize("tokenization", Tokenization)
def test_the_stored_text_gives_the_sentence_back(tokenization, monkeypatch):
    for rules, text, block in random_cases(tokenization, monkeypatch):
        lines = [line.strip() for line in text.split("\n") if rules.words(line)]
        expected = [(line, [(start, end) for _, start, end, _ in rules.tokens(line)]) for line in lines]
        assert [block.sentence(number) for number in range(len(lines))] == expected


def test_white_space_is_pythons():
    characters = [chr(code) for code in range(sys.maxunicode + 1) if not 0xD800 <= code < 0xE000]
    text = "x".join(character for character in characters if character != "\n")
    block = block_of(text, Rules(VERBATIM))
    assert block.words.take(block.tokens).to_pylist() == text.split()


def test_no_spelling_is_reserved(file):
    lines = ["<script> null nan NA None <unk> a_b =1+1 <s> </s> \\N", "a b a b", "very very very"]
    assert sentences(file("\n".join(lines)), format="tokens") == lines


def test_a_line_of_100_mb_is_one_sentence_in_a_few_times_its_size(file):
    words = [f"word{number}" for number in range(1000)]
    copies = 10**8 // len(" ".join(words))
    path = file((" ".join(words) + " ").encode() * copies)
    tracemalloc.start()
    try:
        [block] = (block for block in blocks(path, format="tokens") if len(block.tokens))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        path.unlink()
    assert block.sentence_lengths.tolist() == [1000 * copies]
    assert block.words.to_pylist() == words
    assert (block.tokens.reshape(copies, 1000) == np.arange(1000)).all()
    assert peak < 4 * 10**8


def test_a_huge_token_is_a_token(file):
    assert sentences(file(f"a {'x' * 10**6} b")) == [f"a {'x' * 10**6} b"]


def test_very_long_documents_are_cut():
    block = block_of("a\n" * 20_001 + "\nb", Rules(VERBATIM))
    assert block.document_lengths.tolist() == [10_000, 10_000, 1, 1]


def test_the_short_cuts_for_plain_words_agree_with_the_rules_on_every_letter():
    letters = [chr(code) for code in range(0x20000) if chr(code).islower() or chr(code).isupper()]
    text = " ".join(f"a{letter}, {letter * 7}." for letter in letters)
    block = block_of(text, Rules(RAW))
    assert block.words.take(block.tokens).to_pylist() == Rules(RAW).words(text)
