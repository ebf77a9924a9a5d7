from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import addcomp_spark
from addcomp_spark import InputError, measure_bias, open_run
from tests.support import sentences_of


def test_counts_by_word(shared_run, documents):
    run, sentences = open_run(shared_run), sentences_of(documents)
    pairs = Counter(pair for sentence in sentences for pair in pairwise(sentence))
    assert run.count("king") == sum(sentence.count("king") for sentence in sentences)
    assert run.count("white house", kind="ordered") == pairs["white", "house"]
    assert run.count("house white") == pairs["white", "house"] + pairs["house", "white"]


def test_the_stored_bias_is_the_distance_between_the_vectors(shared_run):
    run = open_run(shared_run)
    distance = np.linalg.norm(run.vector("hot dog") - run.composed_vector("hot dog"))
    assert run.bias("hot dog")["bias"] == pytest.approx(distance)


def test_a_run_sees_stages_that_are_added_after_it_was_opened(run):
    opened = open_run(run)
    with pytest.raises(InputError, match="addcomp bias"):
        opened.bias("hot dog", transform="id")
    measure_bias(opened, transforms="id")
    assert opened.bias("hot dog", transform="id")["count"] == opened.count("hot dog")


def test_a_dataframe_has_the_rows_of_the_table(spark, run):
    opened = open_run(run.rename(run.with_name("run [1], {a}")))
    rows = [row.asDict() for row in opened.dataframe("targets").collect()]
    assert sorted(rows, key=str) == sorted(opened.table("targets").to_pylist(), key=str)


@pytest.mark.parametrize(
    "text, message",
    [("kingg", "Near spellings: king"), ("king onion", "never occurs"), ("a a a", "never occurs")],
)
def test_what_is_no_target_gets_a_remedy(shared_run, text, message):
    with pytest.raises(InputError, match=message):
        open_run(shared_run).count(text)


def test_every_public_name_loads_and_is_in_the_stub():
    with open(f"{addcomp_spark.__file__}i") as stub:
        declared = {line.split()[-1] for line in stub if line.startswith("from ")}
    assert {name for name in addcomp_spark.__all__ if callable(getattr(addcomp_spark, name))} == declared
