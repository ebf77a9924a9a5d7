from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from addcomp_spark.corpus.blocks import StoredBlock, TokenBlock
from addcomp_spark.corpus.export import as_text, cut_at_breaks
from addcomp_spark.corpus.sampling import sample_sentences
from addcomp_spark.storage.locate import locate
from addcomp_spark.text.markup import BREAK
from addcomp_spark.text.rules import Rules, Tokenization
from tests.corpus.reading import block_of, documents_of

LINES = f"“Salt, {BREAK}pepper{BREAK}!”\n* * *\nSt. Louis{BREAK}is  BIG.\n\n(Salt pepper) — salt\n\nThe end"
BLOCK = block_of(LINES, Rules(Tokenization.RAW), [0, LINES.encode().index(b"(Salt")])


def written(block, folder):
    block.write(file := locate(folder / "block.arrow"))
    return StoredBlock(file, len(block.tokens))


def texts(block):
    return [block.sentence(number).text for number in range(len(block.sentence_lengths))]


def bigrams(block):
    words = block.words.take(block.tokens).to_pylist()
    parted = {*np.cumsum(block.sentence_lengths), *np.flatnonzero(block.breaks)}
    return Counter(pair for place, pair in enumerate(pairwise(words), 1) if place not in parted)


def test_a_block_is_read_for_counting_without_its_text(tmp_path):
    block = written(BLOCK, tmp_path).read()
    assert type(block) is TokenBlock
    assert documents_of(block) == [["salt pepper", "st louis is big"], ["salt pepper salt"], ["the end"]]
    assert np.flatnonzero(block.breaks).tolist() == [1, 4, 8]


def test_a_block_gives_its_text_on_request(tmp_path):
    block = written(BLOCK, tmp_path).read_text()
    assert texts(block) == ["“Salt, pepper!”", "St. Louis is  BIG.", "(Salt pepper) — salt", "The end"]
    assert block.sentence(1).spans == [(0, 3), (4, 9), (10, 12), (14, 17)]
    assert block.spellings.take(block.spelling_ids[:4]).to_pylist() == ["Salt", "pepper", "St.", "Louis"]
    assert block.record_ids.tolist() == [0, 1, 1]
    assert block.sentence(1, slice(3, 5)).text == "Louis is"


def test_kept_records_keep_their_text_and_fields(tmp_path):
    block = written(BLOCK.keep_records(np.array([False, True])), tmp_path).read_text()
    assert texts(block) == ["(Salt pepper) — salt", "The end"]
    assert (block.fields["id"].to_pylist(), block.record_ids.tolist()) == ([1], [0, 0])
    assert block.words.to_pylist() == ["salt", "pepper", "the", "end"]


def test_chosen_sections_are_read_alone(tmp_path):
    stored = replace(written(BLOCK, tmp_path), sections=np.array([True, False, True]))
    assert documents_of(stored.read()) == [["salt pepper", "st louis is big"], ["the end"]]
    assert texts(stored.read_text())[1:] == ["St. Louis is  BIG.", "The end"]


def test_a_sample_is_stored_with_its_text(tmp_path):
    lines = "\n".join(f"Word{number}, too." for number in range(50))
    sample = sample_sentences(block_of(lines, Rules(Tokenization.RAW)), 0.3, seed=0)
    block = written(sample, tmp_path).read_text()
    [sentences] = documents_of(block)
    assert 0 < len(sentences) < 50
    assert texts(block) == [f"W{sentence[1:]}.".replace(" ", ", ") for sentence in sentences]


def test_exported_tokens_read_back_to_the_same_words_and_with_breaks_to_the_same_phrases():
    plain, cut = (
        block_of(as_text(b).decode(), Rules(Tokenization.VERBATIM)) for b in (BLOCK, cut_at_breaks(BLOCK))
    )
    assert documents_of(plain) == documents_of(BLOCK)
    assert bigrams(cut) == bigrams(BLOCK) != bigrams(plain)
    assert [" ".join(sentences) for sentences in documents_of(cut)] == [
        " ".join(sentences) for sentences in documents_of(BLOCK)
    ]
