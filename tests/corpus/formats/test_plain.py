import pytest

from tests.corpus.reading import sentences

HEADER = "The Project Gutenberg eBook of Bees\n\nThis eBook is for the use of anyone.\n\n"
LICENCE = "\n\nGifts go to the Literary Archive Foundation.\n"


@pytest.mark.parametrize("layout", ["lines", "wrapped"])
@pytest.mark.parametrize(
    ("start", "end"),
    [
        (
            "*** START OF THE PROJECT GUTENBERG EBOOK BEES ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK BEES ***",
        ),
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK BEES, AND\nHOW TO KEEP THEM***",
            "End of Project Gutenberg's Bees, by Alder\n\n*** END OF THIS PROJECT GUTENBERG EBOOK BEES ***",
        ),
        (
            "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*",
            "End of the Project Gutenberg Etext",
        ),
    ],
)
def test_only_the_text_of_a_gutenberg_book_is_read(file, layout, start, end):
    book = f"{HEADER}{start}\n\nBees hum.\n\n{end}{LICENCE}"
    assert sentences(file(book * 2), format=layout) == ["bees hum"] * 2
    others = "Wasps do too.\n\n" * 3000
    assert sentences(file(others + book + others), format=layout).count("wasps do too") == 6000


def test_a_mention_of_project_gutenberg_drops_nothing(file):
    assert sentences(file("I read.\nProject Gutenberg helps.\n")) == ["i read", "project gutenberg helps"]


def test_a_written_line_end_is_one_but_a_path_keeps_its_letters(file):
    path = file("Good tacos.\\n\\nQuick service\\r\\nand cheap\nOpen C:\\new or \\nabla\n")
    assert sentences(path) == ["good tacos", "quick service", "and cheap", "open c new or nabla"]


def test_a_written_line_end_in_a_cell_is_one(file):
    path = file('stars,text\n2,"Cold soup.\\n\\nThe waiter was kind.\\nNever again."\n', "a.csv")
    assert sentences(path) == ["cold soup", "the waiter was kind", "never again"]


def test_words_that_are_broken_in_wrapped_text_are_joined(file):
    path = file("A well-known tur-\nbine is as well-\n  known as the others -\nor more so.")
    assert sentences(path, format="wrapped") == [
        "a well-known turbine is as well-known as the others or more so"
    ]
