import json
from collections import Counter
from itertools import pairwise

import numpy as np

from addcomp_spark.corpus.blocks import StoredBlock, TokenBlock
from addcomp_spark.corpus.export import as_text, cut_at_breaks
from addcomp_spark.corpus.numbering import Origins, to_block
from addcomp_spark.corpus.sampling import sample_sentences
from addcomp_spark.storage.locate import locate
from addcomp_spark.text.markup import BREAK
from addcomp_spark.text.rules import Rules, Tokenization
from tests.corpus.reading import blocks, documents_of

LINES = f"“Salt, {BREAK}pepper{BREAK}!”\n* * *\nSt. Louis{BREAK}is  BIG.\n\n(Salt pepper) — salt\n\nThe end"
ORIGINS = Origins([0, LINES.encode().index(b"(Salt")], ["a.txt", "b.xml"], [None, "Salt"])
BLOCK = to_block(LINES.encode(), Rules(Tokenization.RAW), ORIGINS)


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
    assert list(map(block.origin, range(3))) == [("a.txt", None), ("b.xml", "Salt"), ("b.xml", "Salt")]


def test_kept_sentences_keep_their_text_and_origin():
    block = BLOCK.keep_sentences(np.array([False, False, True, False]))
    assert (texts(block), block.origin(0)) == (["(Salt pepper) — salt"], ("b.xml", "Salt"))


def test_a_sample_is_stored_with_its_text(tmp_path):
    lines = "\n".join(f"Word{number}, too." for number in range(50))
    sample = sample_sentences(to_block(lines.encode(), Rules(Tokenization.RAW)), 0.3, seed=0)
    block = written(sample, tmp_path).read_text()
    [sentences] = documents_of(block)
    assert 0 < len(sentences) < 50
    assert texts(block) == [f"W{sentence[1:]}.".replace(" ", ", ") for sentence in sentences]


def test_each_document_knows_its_file_and_label(file):
    articles = "".join(f'<doc id="1" title="{title}">\n{title}\n\nIt is.\n</doc>\n' for title in ("É", "B"))
    paths = [file(articles, "a"), file(json.dumps({"text": "No label."}), "b.jsonl")]
    found = [block.origin(n) for block in blocks(*paths) for n in range(len(block.document_lengths))]
    assert found[:2] == [(str(paths[0]), "É"), (str(paths[0]), "B")]
    assert [origin.file for origin in found[2:]] == [str(paths[1])]


def test_exported_tokens_read_back_to_the_same_words_and_with_breaks_to_the_same_phrases():
    plain, cut = (to_block(as_text(b), Rules(Tokenization.VERBATIM)) for b in (BLOCK, cut_at_breaks(BLOCK)))
    assert documents_of(plain) == documents_of(BLOCK)
    assert bigrams(cut) == bigrams(BLOCK) != bigrams(plain)
    assert [" ".join(sentences) for sentences in documents_of(cut)] == [
        " ".join(sentences) for sentences in documents_of(BLOCK)
    ]
