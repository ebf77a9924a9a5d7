import csv
import io
import random

import pytest

from addcomp_spark.tabular.rows import UnclosedQuote, read_rows


def rows(text, delimiter=",", **options):
    return [tuple(row) for row in read_rows(io.StringIO(text), delimiter, **options)]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("escape", [None, "\\"])
def test_what_csv_writes_is_read_back(delimiter, escape):
    rng, text = random.Random(0), io.StringIO()
    table = [["".join(rng.choices('a",;\t|\n\\', k=rng.randrange(5))) for _ in range(3)] for _ in range(200)]
    writer = csv.writer(
        text, delimiter=delimiter, escapechar=escape, doublequote=not escape, lineterminator="\n"
    )
    writer.writerows(table)
    assert [cells for _, cells in rows(text.getvalue(), delimiter, escape=escape)] == table


def test_a_row_has_the_number_of_its_first_line():
    assert rows('a,"b\nc"\nd,e') == [(1, ["a", "b\nc"]), (3, ["d", "e"])]


def test_an_unclosed_quote_is_refused_or_is_text():
    text = 'id\ttext\n1\t"Open\n2\tClosed"\n3\t"Both" of them\n4\t"Last\n'
    assert [cells for _, cells in rows(text, "\t", strict=False)] == [
        line.split("\t") for line in text.splitlines()
    ]
    with pytest.raises(UnclosedQuote, match="line 4"):
        rows(text, "\t")
