import pytest

from addcomp_spark.errors import InputError
from tests.corpus.reading import documents, sentences
from tests.corpus.samples import SAMPLES


def conllu(*rows):
    return "".join(
        "\t".join([*row.split(), *"______"]) + "\n" if row[0] != "#" else f"{row}\n" for row in rows
    )


def test_conllu_gives_its_syntactic_words(file):
    first = conllu(
        "# text = x", "1-2 Don't _ _", "1 Do do AUX", "2 n't not PART", "2.1 go go VERB", "3 ! ! PUNCT"
    )
    path = file(first + "\n" + conllu("# newdoc id = 2", "1 Mice mouse NOUN", "2 U.S. _ PROPN"))
    assert documents(path) == [["do n't"], ["mice u.s."]]
    assert documents(path, lemmas=True) == [["do not"], ["mouse u.s."]]
    assert sentences(path, keep_case=True) == ["Do n't", "Mice U.S."]


def test_a_broken_conllu_line_is_shown(file):
    with pytest.raises(InputError, match=r"10 tab-separated fields: '2\\tcut'"):
        sentences(file(conllu("1 a a DET") + "2\tcut"))


@pytest.mark.parametrize("name", ["conllu", "vertical"])
def test_files_without_lemmas_say_so(file, name):
    with pytest.raises(InputError, match="has no lemmas"):
        sentences(file(SAMPLES[name]), lemmas=True)


@pytest.mark.parametrize(
    "layout",
    ["{word}\tTAG\t{lemma}", "{word}\t{lemma}\tTAG", "{word}\tTAG\t{lemma}-n", "{word}\t{word}\t{lemma}"],
)
def test_the_lemma_column_of_vertical_text_is_found(file, layout):
    pairs = [
        ("Dogs", "dog"),
        ("chased", "chase"),
        ("<", "<"),
        ("AT&amp;T", "AT&amp;T"),
        ("Zork", "<unknown>"),
    ]
    tokens = "\n<g/>\n".join(layout.format(word=word, lemma=lemma) for word, lemma in pairs)
    path = file(f'<?xml version="1.0"?>\n<text id="a">\n<s n="1">\n<hi>\n{tokens}\n</hi>\n</s>\n</text>\n')
    assert sentences(path) == ["dogs chased at&t zork"]
    assert sentences(path, lemmas=True) == ["dog chase at&t zork"]


def test_vertical_text_without_sentence_tags_is_split_at_stops_and_paragraphs(file):
    assert sentences(file("<doc>\n<p>\nA\ncat\n.\nIt\n</p>\n<p>\nsat\n</p>\n</doc>")) == [
        "a cat",
        "it",
        "sat",
    ]
    tagged = "Dogs\tNNS\tdog\nbarked\tVVD\tbark\n.\tSENT\t.\n" * 10
    assert sentences(file(tagged, "a.vrt"), lemmas=True) == ["dog bark"] * 10


BNC = """<bncDoc xml:id="A00"><teiHeader><title>Not text</title></teiHeader><wtext><div><head>
<s n="1"><w c5="NN2" hw="fact" pos="SUBST">FACTS </w></s></head><p>
<s n="2"><mw c5="AV0"><w c5="PRF" hw="of">Of </w><w c5="NN1" hw="course">course</w></mw><c c5="PUN">, </c>
<hi rend="it"><w hw="at&amp;t" c5="NP0">AT&amp;T </w></hi><gap desc="name"/><w c5="VDD" hw="do">did</w>
<w c5="XX0" hw="not">n't</w><c c5="PUN">.</c></s><s n="3"/></p></div></wtext></bncDoc>"""


def test_the_bnc_gives_words_or_headwords(file):
    assert documents(file(BNC)) == [["facts", "of course at&t did n't"]]
    assert documents(file(BNC), lemmas=True) == [["fact", "of course at&t do not"]]
    with pytest.raises(InputError, match="is truncated in the sentence"):
        sentences(file(BNC[:300]))


def test_an_empty_field_does_not_hide_conllu_or_lose_a_word(file):
    path = file("1\tZorbix\t\tPROPN\t_\t_\t0\tdep\t_\t\n" + conllu("2 makes make VERB"))
    assert sentences(path) == ["zorbix makes"]
    assert sentences(path, lemmas=True) == ["zorbix make"]


@pytest.mark.parametrize(
    ("columns", "row"),
    [
        ("ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE", "{0} {1} {2} X _ _ 0 dep _ _ *"),
        ("ID LEMMA FORM", "{0} {2} {1}"),
        ("FORM LEMMA", "{1} {2}"),
    ],
)
def test_conllu_plus_names_its_own_columns(file, columns, row):
    rows = "".join(
        row.format(*word).replace(" ", "\t") + "\n" for word in [(1, "Gave", "give"), (2, "up", "up")]
    )
    path = file(f"# global.columns = {columns}\n" + f"# text = Gave up\n{rows}\n" * 2)
    assert sentences(path) == ["gave up"] * 2
    assert sentences(path, lemmas=True) == ["give up"] * 2


@pytest.mark.parametrize(
    ("start", "row"),
    [
        ("-DOCSTART- -X- -X- O\n\n", "{word} NN I-NP {tag}"),
        ("", "{word} NN B-NP"),
        ("", "{word}\t{tag}"),
        ("# id 17\n", "{number}\t{word}\t{tag}\tO"),
    ],
)
def test_the_columns_of_shared_tasks_give_their_words(file, start, row):
    words = enumerate(zip(["It", "#", "hit", "Bonn", "."], ["O", "O", "O", "B-loc", "O"], strict=True), 1)
    rows = "".join(row.format(number=number, word=word, tag=tag) + "\n" for number, (word, tag) in words)
    assert sentences(file(f"{start}{rows}\n{rows}", "a.conll")) == ["it hit bonn"] * 2


def test_the_column_of_words_can_be_given(file):
    path = file("#begin document\nnews/01 0 It PRP\nnews/01 1 rains VBZ\n\n", "a.conll")
    with pytest.raises(InputError, match="no words in its first column"):
        sentences(path)
    assert sentences(path, text_column="3") == ["it rains"]


def test_tagged_words_need_no_lower_case(file):
    assert sentences(file("नमस्ते\tO\nभारत\tB-LOC\n\n" * 2, "a.iob")) == ["नमस्ते भारत"] * 2


def test_a_table_with_a_column_of_tags_is_still_a_table(file):
    path = file("word\tPOS\n" + "dogs\tNNS\n" * 4)
    assert documents(path, text_column="word") == [["dogs"]] * 4
