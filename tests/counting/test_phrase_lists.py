import pytest

from addcomp_spark import InputError
from addcomp_spark.counting.phrase_lists import read_phrases


@pytest.fixture
def read(tmp_path):
    def phrases(text):
        (tmp_path / "list.txt").write_text(text)
        return list(read_phrases(tmp_path / "list.txt").values())

    return phrases


@pytest.mark.parametrize(
    "first",
    [
        "compound interest",
        "phrase book",
        "first\tsecond",
        "# 1 hit",
        "#metoo movement",
        "word s",
        "term limits",
        "s t",
        "1,000 miles",
        "however ,",
        "apollo 11",
        "1. fc köln",
        "12 angry men",
        '"open quote',
        "salt, pepper and oil",
    ],
)
def test_no_line_of_a_list_is_lost(read, first):
    assert read(f"{first}\nhot dog\nsooner or later\n") == [
        first.replace("\t", " "),
        "hot dog",
        "sooner or later",
    ]


@pytest.mark.parametrize("first", ["compound interest", "phrase book", "first second", "term limits"])
@pytest.mark.parametrize("form", ["{}\t{}", "{},{},5", "{} {}\t5", "{} {};NN"])
def test_no_row_of_a_table_is_lost(read, first, form):
    phrases = [first, "hot dog", "red door"]
    assert read("".join(form.format(*phrase.split()) + "\n" for phrase in phrases)) == phrases


@pytest.mark.parametrize(
    "text",
    [
        "Phrase\nhot dog\nred door\n",
        '# Two of my phrases\n\n"hot dog"\n"red door"',
        "hot dog,,\n,,\nred door,,\n",
        "sep=;\nMy list;;\nid;phrase;count\n1;hot dog;5\n2;red door;1,5\n",
        "phrase,count\nhot dog,about 5\nred door,7\n",
        "class,term\nNN,hot dog\nAN,red door\n",
        "t,s\ndog,hot\ndoor,red\n",
        "first\tsecond\tcount\nhot\tdog\t5\nred\tdoor\t7\n",
        "1. hot dog\n2. red door\n",
        " 9) hot dog\n10) red door\n",
        "     12 hot dog\n      3 red door\n",
        "hot dog 3.5\nred door 4\n",
        "#word\tWord1_mean Cpd_mean\nhot-n dog-n\t2 1\nred-j door-n\t5 4\n",
    ],
)
def test_lists_as_people_save_them(read, text):
    assert read(text) == ["hot dog", "red door"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "lists no phrase"),
        ("term,note,count\n", "lists no phrase"),
        ("Term\n", "lists no phrase"),
        ("hot dog, red door, cold war", "Put one on each line"),
        ('["hot dog", "red door"]', "Put one on each line"),
        ("phrase,n\nsalt, pepper,5\nhot dog,1\nred door,2", "line 2"),
    ],
)
def test_a_faulty_list_gets_a_message(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
