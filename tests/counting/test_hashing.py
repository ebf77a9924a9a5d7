import numpy as np
import pytest

from addcomp_spark.counting.hashing import ABSENT, hash_table, slot_of


@pytest.mark.parametrize("size", [0, 1, 2, 255, 256, 5000])
def test_a_table_finds_what_a_dictionary_does(size):
    rng = np.random.default_rng(size)
    pairs = rng.permutation(10_000)
    wanted = pairs // 100 << 32 | pairs % 100
    places = {key: place for place, key in enumerate(wanted[:size].tolist())}
    table = hash_table(wanted[:size])
    assert [table[slot_of(table, key) + 1] for key in wanted] == [
        places.get(key, ABSENT) for key in wanted.tolist()
    ]
