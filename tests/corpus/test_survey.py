import gzip

import pytest

from addcomp_spark import count_corpus
from addcomp_spark.corpus.formats import FORMATS
from addcomp_spark.corpus.options import FORMAT_NAMES, CorpusOptions
from addcomp_spark.errors import InputError
from tests.corpus.reading import sentences, survey

JAPANESE = "今日は朝から雨が降っていたので、私たちは家で本を読んで過ごしました。\n"


@pytest.mark.parametrize("name", ["corpus", "corpus.txt"])
@pytest.mark.parametrize(
    "text",
    [
        "It rained , then stopped .",
        "Contents . . . . . . . . . 1\nWind . . . . . . . . . 2",
        "text, email or call us\nnatural gas, crude oil\nsupply chain jobs, part time\n",
        "id\ttext\n1\tIt rained.\n2\tIt stopped.\n",
        "EU NNP\nrejects VBZ\n\nGerman JJ\ncall NN\n",
        "Dogs\tNNS\tdog\n" * 30,
        "<s> the cat </s>\n<s> a dog </s>",
        "{ braces } and [CLS]",
    ],
)
def test_a_plain_file_is_raw_text_whatever_its_words(file, text, name):
    assert survey(file(text, name)).formats == {"text": 1}


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("A.CSV", "text\nIt rained", "csv"),
        ("a.tsv.gz", gzip.compress(b"id\ttext\n1\tIt rained"), "tsv"),
        ("a.iob2", "It O\nrained O", "conll"),
        ("a.vrt", "It\nrained", "vertical"),
        ("train.txt", "-DOCSTART- O\n\nIt O\nrained O", "conll"),
        ("part-00000", '{"text": "It rained"}', "jsonl"),
    ],
)
def test_an_ending_or_a_signature_settles_the_format(file, name, content, expected):
    assert survey(file(content, name)).formats == {expected: 1}
    assert sentences(file(content, name)) == ["it rained"]


def test_a_named_format_overrides_the_content(file):
    path = file("Don’t stop, Ann.")
    assert sentences(path, format="tokens") == ["Don’t stop, Ann."]
    assert sentences(path, keep_case=True) == ["Don't stop Ann"]
    assert sentences(file("The Cat .")) == ["the cat"]


def test_lemmatize_applies_to_raw_text_and_to_tokens(file):
    assert sentences(file("The mice were in Paris."), lemmatize="en") == ["the mouse be in paris"]
    assert sentences(file("mice were , zzqx"), format="tokens", lemmatize="en") == ["mouse be , zzqx"]


def test_lemmas_need_a_corpus_that_has_them(file):
    with pytest.raises(InputError, match=r"corpus has no lemmas.*--lemmatize en"):
        survey(file("a b"), lemmas=True)


def test_scripts_without_spaces_must_be_segmented_also_among_others(file, tmp_path, caplog):
    path = file(JAPANESE, "in/ja.txt")
    file("Some English.", "in/en.txt")
    for corpus in path, path.parent:
        with pytest.raises(InputError, match=rf"In {path} the script is written without spaces.*--language"):
            count_corpus(corpus, tmp_path / "run")
    count_corpus(path.parent, tmp_path / "run", format="text", min_count=1, kinds="word")
    assert "written without spaces" in caplog.text
    assert sentences(file("今日 は 朝 から 雨 。"), format="tokens") == ["今日 は 朝 から 雨 。"]


def test_an_unused_text_column_is_pointed_out(file, caplog):
    survey(file("a b"), text_column="body")
    assert "--text-column has no effect" in caplog.text


@pytest.mark.parametrize(
    "options",
    [
        {"format": "docs"},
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
        ('{"Body": "It rained."}', ["in column 'Body' (--text-column"]),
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
