import numpy as np
import pyarrow as pa
import pytest

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.documents.matcher import Matcher


@pytest.mark.parametrize("size", [5, 40])
@pytest.mark.parametrize("seed", range(6))
def test_the_matcher_finds_what_a_plain_loop_does(seed, size):
    rng, words = np.random.default_rng(seed), np.array(list("abcd"))
    lengths = rng.integers(1, 12, 200)
    tokens, breaks = rng.integers(0, 4, lengths.sum()), rng.random(lengths.sum()) < 0.1
    block = TokenBlock(pa.array(words, pa.large_string()), tokens, lengths, np.array([200]), breaks)
    phrases = sorted(
        {" ".join(rng.choice(list("abcz"), rng.integers(1, 5))) for _ in range(size)} | {"a b a", "b c d"}
    )
    crosses_breaks = seed % 2 == 1
    expected = [
        (phrases.index(text), start, stop)
        for end, length in zip(np.cumsum(lengths), lengths, strict=True)
        for start in range(end - length, end)
        for stop in range(start + 1, end + 1)
        if (text := " ".join(words[tokens[start:stop]])) in phrases
        and (crosses_breaks or not breaks[start + 1 : stop].any())
    ]
    found = Matcher(phrases, crosses_breaks=crosses_breaks).find(block)
    assert sorted(zip(*found, strict=True)) == sorted(expected)
    assert any(stop - start > 2 for _, start, stop in expected)
