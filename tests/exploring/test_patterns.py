import json

import pytest

from addcomp_spark import InputError, count_corpus, find_collocates, find_examples, find_fillers

TEXT = (
    "Never give up. We give it up. They gave it up. I give it up! Give the old plan up. "
    "We give, and up we go. Giving up is hard. Taxes tax taxpayers. A levy on health care or healthcare. "
    "Give give in up."
)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    (file := tmp_path_factory.mktemp("patterns") / "a.txt").write_text(TEXT)
    count_corpus(file, file.parent / "run", min_count=1, kinds="word")
    return file.parent / "run"


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("give * up", {"give it up": 2, "give in up": 1}),
        ("give ** up", {"give it up": 2, "give up": 1, "give the old plan up": 1, "give in up": 1}),
        ("TAX*", {"tax": 1, "taxes": 1, "taxpayers": 1}),
        ("*ing up", {"giving up": 1}),
        ("tax|levy", {"tax": 1, "levy": 1}),
        ("(health care|healthcare)", {"health care": 1, "healthcare": 1}),
        ("give (it|) up", {"give it up": 2, "give up": 1}),
        ("[give] it up", {"give it up": 2, "gave it up": 1}),
        ("[gave] up", {"give up": 1, "giving up": 1}),
        ("t.x*", {}),
    ],
)
def test_a_pattern_lists_what_filled_it(run, pattern, expected):
    assert dict(zip(*find_fillers(run, pattern).to_pydict().values(), strict=True)) == expected
    assert len(find_examples(run, pattern, top=None)) == sum(expected.values())


def test_the_commands_name_the_fillers(addcomp, run):
    for command, *flags in ["examples"], ["collocates"], ["trend", "--by", "source"]:
        assert "up (3): give it up (2), give in up (1)" in addcomp(command, run, "give * up", *flags).out
    rows = json.loads(addcomp("examples", run, "tax|levy", "--fillers", "--json").out)
    assert rows == [{"text": "levy", "count": 1}, {"text": "tax", "count": 1}]


def test_the_collocates_of_a_pattern_are_those_of_all_its_matches(run_of):
    run = run_of("Cut tax. Cut taxes. " + "The dog stood. " * 20)
    assert find_collocates(run, "tax*").select(["text", "before"]).to_pylist() == [
        {"text": "cut", "before": 2}
    ]


def test_a_backslash_makes_a_sign_literal(run_of):
    run = run_of("a* b | ab", format="tokens")
    assert [find_fillers(run, text)["text"].to_pylist() for text in (r"a\*", "b |")] == [["a*"], ["b |"]]


@pytest.mark.parametrize(
    ("pattern", "fault"),
    [
        ("* *", "everywhere"),
        ("(tax|)", "everywhere"),
        ("a|b " * 40, "combinations"),
        ("a ** " * 5, "combinations"),
    ],
)
def test_a_pattern_without_bounds_is_refused(run, pattern, fault):
    with pytest.raises(InputError, match=fault):
        find_examples(run, pattern)
