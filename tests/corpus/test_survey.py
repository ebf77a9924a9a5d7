import pytest

from addcomp_spark.corpus.formats import FORMATS
from addcomp_spark.corpus.options import FORMAT_NAMES, CorpusOptions
from addcomp_spark.errors import InputError
from tests.corpus.reading import sentences, survey

JAPANESE = "今日は朝から雨が降っていたので、私たちは家で本を読んで過ごしました。\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hello world.", "text"),
        ("well, it rained\nand then, it stopped", "text"),
        ("Кошка спит. Собака лает.", "text"),
        ("Mr. Smith , of the U.S. , left Acme Corp. today .", "tokens"),
        ("New York is big\n3.5 e.g. a.m.", "tokens"),
        ("<s> the cat </s>\n<s> a dog </s>", "tokens"),
        ("the\tcat\tsat\na\tdog\tran\n" * 20, "tokens"),
        ("Yes, he said.\nNo, she said.\nWell, they left.\nSo, it ended.\n", "text"),
        ('Storm Hits Coast\nWhy It Failed (Again)\nMayor\'s "New Plan" Fails', "text"),
        ("Où vas-tu ?\nJe rentre à la maison.\nQuelle idée !\n« Vraiment ? »\n", "text"),
        ('He said : " Go ( now ) ! "\nwhat is this ?', "tokens"),
        ("[CLS] you and I [SEP]\n" * 5, "tokens"),
        ("{ braces } are tokens", "tokens"),
    ],
)
def test_punctuation_tells_raw_text_from_tokens(file, text, expected):
    assert survey(file(text)).formats == {expected: 1}


def test_the_choice_holds_for_the_whole_corpus_and_is_logged(file, tmp_path, caplog):
    file("The cat sat. It purred.", "1")
    file("The End", "2")
    with caplog.at_level("INFO", "addcomp_spark"):
        assert sentences(tmp_path) == ["the cat sat", "it purred", "the end"]
    assert "this is raw text" in caplog.text


def test_a_named_format_overrides_the_content(file):
    path = file("Don’t stop, Ann.")
    assert sentences(path, format="tokens") == ["Don’t stop, Ann."]
    assert sentences(path, keep_case=True) == ["Don't stop Ann"]
    assert sentences(file("The Cat ."), format="text") == ["the cat"]


def test_lemmatize_applies_to_raw_text_and_to_tokens(file):
    assert sentences(file("The mice were in Paris."), lemmatize="en") == ["the mouse be in paris"]
    assert sentences(file("mice were , zzqx"), lemmatize="en") == ["mouse be , zzqx"]


def test_lemmas_need_a_corpus_that_has_them(file):
    with pytest.raises(InputError, match=r"corpus has no lemmas.*--lemmatize en"):
        survey(file("a b"), lemmas=True)


def test_scripts_without_spaces_must_be_segmented(file, tmp_path, caplog):
    with pytest.raises(InputError, match=r"written without spaces.*pre-segmented"):
        survey(file(JAPANESE))
    file("Some English.", "other")
    survey(tmp_path)
    assert "written without spaces" in caplog.text
    assert sentences(file("今日 は 朝 から 雨 。")) == ["今日 は 朝 から 雨 。"]


def test_an_unused_text_column_is_pointed_out(file, caplog):
    survey(file("a b"), text_column="body")
    assert "--text-column has no effect" in caplog.text


@pytest.mark.parametrize(
    "options",
    [
        {"format": "docx"},
        {"sample": 0},
        {"sample": 10},
        {"sample": float("nan")},
        {"seed": -1},
        {"language": ""},
        {"encoding": "klingon"},
        {"encoding": "base64"},
        {"lemmatize": "xx"},
        {"lemmatize": "en", "lemmas": True},
    ],
    ids=str,
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        CorpusOptions(**options)


def test_every_format_can_be_named():
    assert set(FORMAT_NAMES) == {*FORMATS, "auto", "text"}


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("It rained. It stopped.", ["Format: text (1 file); --format", "is a paragraph", "--format wrapped"]),
        ("It rained all day and all night\nand then it stopped.", ["is hard-wrapped", "--format lines"]),
        ("id,Body\n1,It rained.\n", ["in column 'Body' (--text-column"]),
        ('{"text": ["It", "rained"]}', ["lists of tokens are taken as written", "--format text"]),
        ('{"text": ["It rained."]}', ["lists of texts are normalised", "--format tokens"]),
    ],
)
def test_each_choice_is_told_with_the_flag_that_changes_it(file, caplog, content, told):
    with caplog.at_level("INFO", "addcomp_spark"):
        survey(file(content))
    assert [part for part in told if part not in caplog.text] == []


def test_naming_a_language_without_spaces_has_its_words_found(file):
    pytest.importorskip("icu4py")
    assert sentences(file("ภาษาไทยง่ายนิดเดียว\n"), language="th") == ["ภาษา ไทย ง่าย นิด เดียว"]
