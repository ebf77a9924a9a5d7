import pytest

from addcomp_spark.machine import format_size, parse_size


@pytest.mark.parametrize("typed, shown", [("15m", "15 MiB"), ("1024m", "1.0 GiB"), ("6.8g", "6.8 GiB")])
def test_a_size_is_shown_in_a_unit_that_does_not_round_it_away(typed, shown):
    assert format_size(parse_size(typed)) == shown
