"""The counts with words in place of ids, as a DataFrame and in SQL."""

import pytest
from chispa import assert_df_equality

from addcomp_spark import InputError, count_corpus

SCHEMA = "kind string, s string, t string, context string, label string, count long"


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("by_word")
    (folder / "corpus.txt").write_text("red tape again\n" * 2 + "again red\n")
    return count_corpus(folder / "corpus.txt", folder / "run", min_count=2, kinds="word,ordered")


def test_the_counts_have_words_in_place_of_ids(small, spark):
    words = [("red", "tape", 2), ("red", "again", 3), ("tape", "again", 2)]
    rows = [("word", s, None, c, None, n) for a, b, n in words for s, c in ((a, b), (b, a))]
    rows += [("ordered", "red", "tape", "again", "N", 2), ("ordered", "tape", "again", "red", "N", 2)]
    expected = spark.createDataFrame(rows, SCHEMA)
    assert_df_equality(small.counts_by_word(spark=spark), expected, ignore_row_order=True)


def test_one_call_makes_a_view_of_each_table_that_the_run_has(small, spark):
    session = spark.newSession()
    views = small.create_views("my_", spark=session)
    assert sorted(views) == ["my_counts", "my_documents", "my_lexicon", "my_targets"]
    found = session.sql(
        "SELECT context, c.count, l.count AS total FROM my_counts c JOIN my_lexicon l ON word = context "
        "WHERE s = 'red' AND t = 'tape'"
    )
    assert_df_equality(
        found, session.createDataFrame([("again", 2, 3)], "context string, count long, total long")
    )


def test_a_prefix_must_suit_sql(small):
    with pytest.raises(InputError, match="only letters"):
        small.create_views("a; b")
