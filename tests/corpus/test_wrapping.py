import textwrap

import pytest

from addcomp_spark.corpus.wrapping import is_wrapped
from tests.corpus.reading import sentences

PARAGRAPHS = [
    "The old harbour master walked along the quay every morning, counting the boats that had come in "
    "during the night. Mr. Brown, who kept the inn, said that he had never once been wrong about it.",
    "Nobody in the village could remember a winter as long as that one, and the fish had gone out to sea.",
]


@pytest.mark.parametrize("width", [30, 60, 72])
def test_hard_wrapped_text_reads_like_a_paragraph_a_line(file, width):
    wrapped = "CHAPTER I\n\n" + "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    found = sentences(file(wrapped))
    assert found == sentences(file("\n".join(["CHAPTER I", *PARAGRAPHS])))
    assert len(found) == 4


@pytest.mark.parametrize(
    "aside", ["Contents\nBoats\nFees\nStaff\n\nTable 1\nOne\nTwo", "S = S\no (1 + K\n\na 1\n)\n\nx\ny"]
)
def test_lists_and_formulas_do_not_hide_the_wrapping(aside):
    assert is_wrapped(f"{aside}\n\n{textwrap.fill(PARAGRAPHS[0], 60)}\n\n{aside}")


@pytest.mark.parametrize(
    "text",
    [
        "The cat sat on the mat.\nThe dog ran to the park.\nBirds sing.\n",
        "the cat sat on the mat\nthe dog ran to the park\nthe bird sang a song\n",
        "Markets Fall On Bad News\nRain Is Expected Today\nThe Match Ends In A Draw.\n",
        "red shoes\nblue hat\n" * 20 + "a long coat for the winter\nthat is all.",
        "".join(f"so. {'and on ' * length}\n" for length in range(1, 18)),
        "\n".join(PARAGRAPHS),
    ],
)
def test_lines_that_stand_alone_are_not_joined(text):
    assert not is_wrapped(text)


def test_the_layout_can_be_named(file):
    path = file("One line\nAnother line\n")
    assert sentences(path, format="lines") == ["one line", "another line"]
    assert sentences(path, format="wrapped") == ["one line another line"]


def test_one_long_line_does_not_hide_the_wrapping():
    lines = textwrap.wrap(PARAGRAPHS[0], 50)
    assert is_wrapped("\n".join([f"See https://example.org/harbour/boats/counted: {lines[0]}", *lines[1:]]))
