from collections import Counter

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.corpus.export import as_text
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.passages import FirstHalf
from tests.support import sentences_of


def first_half(documents, passage_tokens=10_000):
    """As a list of documents, which are strings."""
    sentences = sentences_of(documents)
    words, tokens = np.unique(np.concatenate(sentences), return_inverse=True)
    lengths = (np.array([len(item) for item in items], np.int32) for items in (sentences, documents))
    block = TokenBlock(
        pa.array(words, pa.large_string()), tokens.astype(np.int32), *lengths, np.zeros(len(tokens), bool)
    )
    lexicon = Lexicon(pa.array(words), np.bincount(tokens))
    half = FirstHalf(lexicon, passage_tokens)(block)
    return as_text(half).decode().strip().split("\n\n")


def test_about_half_of_the_documents_are_taken_whole(documents):
    half = first_half(documents)
    assert set(half) <= {"\n".join(map(" ".join, document)) for document in documents}
    assert 0.4 < len(half) / len(documents) < 0.6


def test_the_order_of_documents_does_not_matter(documents):
    assert first_half(documents[::-1]) == first_half(documents)[::-1]


def test_copies_of_a_document_stay_together(documents):
    assert set(Counter(first_half(documents * 2)).values()) == {2}


def test_the_passages_of_a_single_long_line_go_to_the_halves_in_turn():
    line = [f"w{number}" for number in range(80)]
    passages = [" ".join(line[first : first + 10]) for first in range(0, 80, 10)]
    assert first_half([[line]], passage_tokens=10) in (passages[0::2], passages[1::2])
