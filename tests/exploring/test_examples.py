import json
import subprocess
import sys

import numpy as np
import pytest

from addcomp_spark import InputError, find_examples

TEXT = (
    "“By and LARGE,” she said, “it’s fine.” Ships sail by, and large ones sink. "
    "They passed by. And large crowds came. We agree, by and large!\n"
)


def sentences(run, text, **options):
    return find_examples(run, text, **options)["sentence"].to_pylist()


def test_a_sentence_comes_as_it_was_written_with_its_source(run_of):
    rows = sorted(find_examples(run_of(TEXT), "by and large").to_pylist(), key=lambda row: row["match"])
    assert [(row["before"], row["match"], row["after"]) for row in rows] == [
        ("“", "By and LARGE", ",” she said, “it’s fine.”"),
        ("We agree, ", "by and large", "!"),
    ]
    assert rows[1]["sentence"] == "We agree, by and large!"
    assert rows[1]["file"].endswith("0.txt")


def test_only_a_phrase_with_punctuation_crosses_any(run_of):
    assert "Ships sail by, and large ones sink." in sentences(run_of(TEXT), "by, and large")


def test_a_phrase_that_occurs_only_across_punctuation_is_not_called_absent(addcomp, run_of):
    run = run_of("Yes, sir. No sir.")
    for command in "examples", "collocates":
        assert "Type that too, as in 'Yes, sir'" in addcomp(command, run, "yes sir").err
    assert sentences(run, "Yes, sir") == ["Yes, sir."]
    assert "'sir no' does not occur" in addcomp("examples", run, "sir no").err


def test_a_heading_that_is_only_the_phrase_does_not_lead(run_of):
    run = run_of("Red tape.", "They cut the red tape.", "Red tape slowed us.", "It was all red tape then.")
    assert sentences(run, "red tape")[3:] == ["Red tape."]


def test_too_few_uses_to_put_apart_get_no_headings_and_no_error(addcomp, run_of):
    run = run_of(TEXT)
    assert "literal" not in addcomp("examples", run, "large crowds", "--literal").out
    assert find_examples(run, "purple elephant", literal=True)["literalness"].to_pylist() == []


def test_every_document_speaks_before_any_does_twice_and_copies_come_last(run_of):
    talkative = " ".join(f"The owl number {number} flew." for number in range(50))
    run = run_of(talkative, "One owl slept.", "Another owl ate.", *["Subscribe to the owl."] * 20)
    first = sentences(run, "owl", top=4)
    assert {"One owl slept.", "Another owl ate.", "Subscribe to the owl."} < set(first)
    everything = sentences(run, "owl", top=None)
    assert everything[:4] == first
    assert everything[53:] == ["Subscribe to the owl."] * 19


def test_a_sentence_of_any_length_is_cut_round_the_phrase(run_of):
    words = [f"w{number}" for number in range(1000)]
    assert sentences(run_of(" ".join(words), format="tokens"), "w500") == [f"… {' '.join(words[400:601])} …"]


def test_the_command_aligns_the_phrase_and_keeps_text_as_text(addcomp, run_of):
    run = run_of("an owl flew\n[red] \x1b[31m 日 said the very old owl to us\n", format="tokens")
    lines = addcomp("examples", run, "owl").out.splitlines()
    assert len({line.replace("日", "..").index("owl") for line in lines}) == 1
    assert all(line.endswith("0.txt:1") for line in lines)
    for printed in "\n".join(lines), addcomp("examples", run, "owl", "--full").out:
        assert "[red] \\x1b[31m 日 said the very old owl to us" in printed
    assert len(json.loads(addcomp("examples", run, "owl", "--top", 1, "--json").out)) == 1


def test_what_does_not_occur_is_said_and_what_is_no_word_is_refused(addcomp, run_of):
    run = run_of(TEXT)
    printed = addcomp("examples", run, "shipps", "--json")
    assert json.loads(printed.out) == []
    assert "'shipps' does not occur in the corpus. Near spellings: ships" in printed.err
    assert "nor does 'shipps'. Near spellings: ships" in addcomp("examples", run, "ships shipps").err
    assert "holds no word" in addcomp("examples", run, "?!", status=2).err
    assert "at least 0" in addcomp("examples", run, "ships", "--top", -1, status=2).err
    with pytest.raises(InputError, match="two words or more"):
        find_examples(run, "ships", literal=True)


def test_literal_uses_are_put_apart_from_idiomatic_ones(run_of):
    rng = np.random.default_rng(0)
    pets, food, other = ([f"{topic}{number}" for number in range(8)] for topic in ("pet", "food", "other"))

    def lines(count, topic, phrase):
        return [" ".join([*rng.choice(topic, 3), phrase, *rng.choice(topic, 3)]) for _ in range(count)]

    text = (
        lines(100, pets, "dog")
        + lines(300, other, "x")
        + lines(40, food, "hot dog")
        + lines(3, pets, "hot dog")
    )
    found = sentences(run_of("\n".join(text), format="tokens"), "hot dog", literal=True, top=6)
    assert [sentence[:3] for sentence in found] == ["pet"] * 3 + ["foo"] * 3


@pytest.mark.parametrize("command", ["examples", "collocates"])
def test_looking_inside_loads_neither_spark_nor_numba(run_of, command):
    program = (
        "import sys; from addcomp_spark.counting import scan; from addcomp_spark.cli.main import main; "
        "scan.COUNTING.local_limit = 0; "
        "sys.exit(main(sys.argv[1:]) or bool({'pyspark', 'numba'} & sys.modules.keys()))"
    )
    subprocess.run([sys.executable, "-c", program, command, run_of(TEXT), "large"], check=True)
