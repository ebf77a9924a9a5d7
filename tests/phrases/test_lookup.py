import random

import pyarrow as pa
import pytest

from addcomp_spark import count_corpus
from addcomp_spark.counting.reader import Counts
from addcomp_spark.phrases.contexts import count_contexts, read_contexts
from addcomp_spark.phrases.lookup import look_up
from addcomp_spark.storage.locate import locate
from addcomp_spark.storage.store import RunStore

PHRASES = {"ab ab": ("ab", "ab"), "ab cd ab": ("ab", "cd ab"), "rare ab cd": ("rare", "ab cd")}


@pytest.mark.parametrize("window", [2, 5])
def test_contexts_through_the_index_equal_those_of_the_counter(tmp_path, window):
    """The long files are cut into passages, in the middle of sentences and of phrases."""
    rng, words = random.Random(window), ["ab", "ab", "cd", "cd,", "ef", "gh", "ij."]
    texts = [" ".join(rng.choices(words, k=size)) for size in [3000, 900, *[30] * 20]]
    texts += ["Rare ab cd ef. Ef rare ab cd", "Once gh rare", " ".join(f"w{n}" for n in range(50))]
    texts.insert(0, "Cd ab rare")
    (tmp_path / "corpus").mkdir()
    for number, text in enumerate(texts):
        (tmp_path / "corpus" / f"{number}.txt").write_text(text)
    count_corpus(tmp_path / "corpus", tmp_path / "run", min_count=5, kinds="word", window=window)
    counts, folder = Counts(RunStore.open(tmp_path / "run")), locate(tmp_path / "contexts")
    limits = dict.fromkeys(("count", "count_s", "count_t"), counts.tokens)
    rows = [{"phrase": phrase, "s": s, "t": t} | limits for phrase, (s, t) in PHRASES.items()]
    counted = read_contexts(counts, folder, count_contexts(counts, pa.Table.from_pylist(rows), folder))

    found = look_up(counts, counted.units.words.to_pylist())
    assert len(found) == 7
    for text, (unit, _) in found.items():
        expected = counted.unit(text)
        assert unit.count == expected.count > 0
        assert unit.rows.toarray().tolist() == expected.rows.toarray().tolist()
    assert (found["rare"].documents, found["rare ab cd"].documents) == (3, 1)

    # Alone, it has fewer tokens in its sections than the block has words.
    [(alone, documents)] = look_up(counts, ["rare ab cd"]).values()
    assert (alone.count, documents) == (2, 1)
    assert alone.rows.toarray().tolist() == counted.unit("rare ab cd").rows.toarray().tolist()
