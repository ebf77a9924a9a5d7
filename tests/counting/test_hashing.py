import numpy as np
import pytest

from addcomp_spark.counting.hashing import ABSENT, bloom_filter, hash_table, may_hold, slot_of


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


@pytest.mark.parametrize("size", [0, 1, 1000, 1023, 1024])
def test_the_filter_passes_every_key_and_few_others(size):
    keys = np.random.default_rng(0).integers(1 << 50, size=size + 2000)
    bits = bloom_filter(keys[:size])
    assert all(may_hold(bits, key) for key in keys[:size])
    assert np.mean([may_hold(bits, key) for key in keys[size:]]) < 0.15
