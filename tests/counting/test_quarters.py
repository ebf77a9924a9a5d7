from collections import Counter

import numpy as np
import pyarrow as pa

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.corpus.export import as_text
from addcomp_spark.counting.lexicon import Lexicon
from addcomp_spark.counting.quarters import QUARTERS, Quarter
from tests.support import sentences_of


def split(documents, passage_tokens=10_000):
    """Each quarter as a list of documents, which are strings."""
    sentences = sentences_of(documents)
    words, tokens = np.unique(np.concatenate(sentences), return_inverse=True)
    lengths = (np.array([len(item) for item in items], np.int32) for items in (sentences, documents))
    block = TokenBlock(
        pa.array(words, pa.large_string()), tokens.astype(np.int32), *lengths, np.zeros(len(tokens), bool)
    )
    lexicon = Lexicon(pa.array(words), np.bincount(tokens))
    quarters = (Quarter(number, lexicon, passage_tokens)(block) for number in range(QUARTERS))
    return [as_text(part).decode().strip().split("\n\n") if len(part.tokens) else [] for part in quarters]


def test_every_document_goes_whole_to_one_quarter(documents):
    quarters = split(documents)
    whole = Counter("\n".join(map(" ".join, document)) for document in documents)
    assert Counter(text for quarter in quarters for text in quarter) == whole
    assert all(0.15 < len(quarter) / len(documents) < 0.35 for quarter in quarters)


def test_the_order_of_documents_does_not_matter(documents):
    assert split(documents[::-1]) == [quarter[::-1] for quarter in split(documents)]


def test_copies_of_a_document_stay_together(documents):
    assert all(set(Counter(quarter).values()) == {2} for quarter in split(documents * 2))


def test_a_single_long_line_is_split_into_passages():
    line = [f"w{number}" for number in range(80)]
    passages = [" ".join(line[first : first + 10]) for first in range(0, 80, 10)]
    assert sorted(split([[line]], passage_tokens=10)) == sorted(passages[first::4] for first in range(4))
