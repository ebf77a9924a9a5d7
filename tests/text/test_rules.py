import json
import pickle
import random
import subprocess
import sys
import unicodedata

import pytest
import regex

from addcomp_spark.errors import InputError
from addcomp_spark.text import boundaries
from addcomp_spark.text.markup import BREAK
from addcomp_spark.text.normal_forms import normalized
from addcomp_spark.text.rules import Rules, Tokenization, language_code

RAW, SEGMENTED, VERBATIM = Tokenization
SIGNS = [
    *"aAbIıİlLßéΣσ1²½٣'’´ʼ-\u2011.,:/_&+#@%!(\"<>·ﬁＡ⑴ﷺ北ーกำيكצ״œŒа",
    *"\u0301\u0307\u094d\xad\u200b\u200c\u200d\u200e\ufe0f\u0640\xa0\u202f\t     ",
    *("St", "qu", "www.", "http://", "&amp;", "&eacute;", "<b>", "\x1b[0m"),
]


def shown(text, tokenization=RAW, **options):
    """The words, with a bar for each break between two of them."""
    tokens = Rules(tokenization, **options).tokens(text)
    return " ".join(f"| {word}" if after_break else word for word, _, _, after_break in tokens)


def random_texts(count):
    rng = random.Random(0)
    for _ in range(count):
        yield rng.choice(["en", "fr", "tr", "fa"]), "".join(rng.choices(SIGNS, k=rng.randrange(12)))


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Salt, pepper; red (wine) hot — dog: days...", "salt | pepper | red | wine | hot | dog | days"),
        ("well--known, _very_ good.Then town:hall", "well | known | very | good | then town | hall"),
        ("St. Louis, John F. Kennedy vs. Mr. Brown", "st louis | john f kennedy vs mr brown"),
        ("Modern art. Museums close. Early", "modern art | museums close | early"),
        ("The U.S. Army, the U.S.'s and U.S.-led", "the u.s. army | the u.s.'s and u.s.-led"),
        ("U.S and J.-P. Sartre", "u.s. and j.-p. sartre"),
        ("a\u200bb \u200ec\u200f d 🙂 e", "a b c d | e"),
        ("ሰላም፡ዓለም", "ሰላም ዓለም"),
    ],
)
def test_punctuation_is_a_break_but_the_stop_of_an_abbreviation_is_none(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    "word",
    """don't well-known rock'n'roll 3.14 1,000.50 .5 10:30 24/7 1990's 2020-01-02 192.168.0.1 v1.2.3 10² 1½
    e.g. ph.d. at&t r&d c++ c++11 c# snake_case_name node.js example.org help@example.org a.b+c@x-y.co.uk
    https://www.example.org/news/item?id=7&ref=home http://a.org/b_(c) www.a.com/b bit.ly/3x straße
    می\u200cروم ۱۲٫۵ क्\u200dष हिन्दी ශ්\u200dරී தமிழ் צה"ל col·lecció м'ята кто-то 한국어 5개 น้ำ""".split(),  # noqa: SIM905
)
def test_a_word_stays_whole(word):
    assert shown(f"a {word} b ({word}), {word}!") == f"a {word} b | {word} | {word}"


@pytest.mark.parametrize(
    "language, typed, word",
    [
        ("en", "ﬁrst First ＦＩＲＳＴ fir\xadst fir\u2060st fir\u200cst first\u200e", "first"),
        ("en", "café CAFÉ cafe\u0301 caf&eacute; caf&#233; caf&amp;#xE9;", "café"),
        ("en", "it's it’s itʼs it´s it`s it&#39;s", "it's"),
        ("en", "x-ray x\u2010ray X\u2011ray", "x-ray"),
        ("en", "CO2 CO₂", "co2"),
        ("en", "İstanbul Istanbul", "istanbul"),
        ("tr", "İnsan insan İNSAN I\u0307nsan", "insan"),
        ("tr", "Işık IŞIK ışık", "ışık"),
        ("el", "ΟΔΟΣ οδος", "οδος"),
        ("ru", "Москва́ МОСКВА", "москва"),
        ("fa", "كتاب کتاب کـــتاب ﮐﺘﺎﺏ کتاب\u200c", "کتاب"),
        ("he", "בית־ספר בית-ספר", "בית-ספר"),
        ("fr", "cœur CŒUR coeur", "coeur"),
        ("ro", "şi și Şi", "și"),
        ("hy", "ինչո՞ւ ինչու", "ինչու"),
    ],
)
def test_a_word_has_one_spelling(language, typed, word):
    assert Rules(RAW, language=language).words(typed) == [word] * len(typed.split())


@pytest.mark.parametrize(
    "options, text, expected",
    [
        (
            {"language": "fr"},
            "L’eau qu'il boit jusqu'à aujourd'hui",
            "l' eau qu' il boit jusqu' à aujourd'hui",
        ),
        ({"language": "fr", "lemmatize": "fr"}, "de l'eau, d'eau qu'il", "de le eau | de eau que il"),
        ({"language": "it"}, "dell'arte c'è un'altra", "dell' arte c' è un' altra"),
        ({"language": "el"}, "απ'το σπίτι, σ' αυτό", "απ' το σπίτι | σ' αυτό"),
        ({"language": "ca"}, "l'home d'aigua", "l' home d' aigua"),
        ({"language": "en"}, "d'Artagnan o'clock", "d'artagnan o'clock"),
    ],
)
def test_an_elided_word_is_a_word_of_its_own(options, text, expected):
    assert shown(text, **options) == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Fish &amp; chips&nbsp;at AT&amp;T", "fish | chips at at&t"),
        ("red<br />wine <a href='a b' hidden>list</a>", "red | wine | list"),
        ("a<!-- b -->c<script>var d</script>e", "a | c | e"),
        ("hot \x1b[1;31mdog\x1b[0m days", "hot | dog | days"),
        ("if a <b and c> d", "if a | b and c | d"),
        ("List<String> or Map<K, List<Table>>", "list | string | or map | k | list | table"),
        ("press <Enter> for vector&lt;int&gt; <file-name>", "press | enter | for vector | int | file-name"),
        ("a <sec>closed one</sec>, <BR> <ref>known <unk> ones", "a | closed one | known | ones"),
        ("<DOC>\non a line\n<TEXT>\r\nalone", "on a line | alone"),
    ],
)
def test_entities_are_decoded_and_markup_is_a_break(text, expected):
    assert shown(text) == expected


def test_a_colon_is_inside_a_word_in_the_languages_that_write_it_so():
    assert [shown("EU:n laki", language=language) for language in ("fi", "en")] == [
        "eu:n laki",
        "eu | n laki",
    ]


def test_spans_point_into_the_text_as_it_was_given():
    text = '<p class="a b">The  caf&eacute; of St. Louis,</p> ﬁne'
    spans = [text[start:end] for _, start, end, _ in Rules(RAW).tokens(text)]
    assert spans == ["The", "caf&eacute;", "of", "St.", "Louis", "ﬁne"]


def test_an_annotated_corpus_keeps_its_tokens_and_its_punctuation_is_a_break():
    assert shown(f"Salt , ﬁsh is n’t {BREAK} in St. Louis", SEGMENTED) == "salt | fish is n't | in st. louis"


def test_tokens_are_taken_as_written_and_have_no_breaks():
    assert shown("Salt , <b> &amp; ﬁsh", VERBATIM) == "Salt , <b> &amp; ﬁsh"


@pytest.mark.parametrize(
    "language, text, expected",
    [
        ("zh", "我们学习中文，𠮷ABC很好", "我们 学习 中文 | 𠮷 abc 很好"),
        ("ja", "私はｺｰﾋｰが好き", "私 は コーヒー が 好き"),
        ("th", "ภาษาไทยง่าย", "ภาษา ไทย ง่าย"),
    ],
)
def test_a_segmenter_finds_the_words_of_scripts_without_spaces(language, text, expected):
    pytest.importorskip("icu4py")
    assert shown(text, language=language, segmenter="icu") == expected


def test_a_missing_segmenter_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    with pytest.raises(InputError, match=r"addcomp-spark\[icu\]"):
        shown("中文", language="zh", segmenter="icu")


def test_normalising_twice_changes_nothing():
    for language, text in random_texts(3000):
        rules = Rules(RAW, language=language)
        words = rules.words(text)
        assert rules.words(" ".join(words)) == words, (language, text)


def test_all_three_views_of_a_text_agree():
    for language, text in random_texts(1000):
        rules = Rules(RAW, language=language)
        assert rules.words(text) == [word for word, *_ in rules.tokens(text)]
        pieces = rules.plain(text).split()
        marked = " ".join(word or "|" for piece in pieces for word, _, _ in rules.read_piece(piece))
        assert regex.sub(r"\|( \|)+", "|", marked).strip("| ") == shown(text, language=language)


def test_a_tag_inside_a_word_does_not_cut_it_from_version_3_on():
    text = "CO<sub>2</sub> levels in <i>E</i>. <i>coli</i>, 10<sup>2</sup> <script>if (a<b) c</script>"
    assert shown(text) == "co2 levels in e coli | 10 | 2"
    assert Rules(RAW, version=2).words(text)[:3] == ["co", "2", "levels"]
    assert Rules(RAW, version=2).words("List<String> bob:pw@host") == ["list", "bob", "pw", "host"]
    assert [text[start:end] for _, start, end, _ in Rules(RAW).tokens(text)][:2] == ["CO<sub>2", "levels"]


def test_a_long_word_has_the_normal_form_that_python_gives_it():
    rng = random.Random(0)
    for form in "NFC", "NFKC":
        word = "".join(rng.choices("aé\u0301\u0316\u0323\u0f73\uff9eｶ한\u1161ﬁ", k=2000))
        assert normalized(form, word) == unicodedata.normalize(form, word)


def test_python_is_given_no_long_run_of_marks_to_order(monkeypatch):
    """That would take it quadratic time."""
    given, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, text: given.append(text) or normalize(form, text)
    )
    Rules(RAW).words("a" + "\u0301\u0316" * 500)
    orders = [list(map(unicodedata.combining, text[1:])) for text in given if len(text) > 100]
    assert orders and all(order == sorted(order) for order in orders)


def test_a_language_has_one_code_or_is_refused():
    tags = ["deu", "ger", "de-AT", "fra", "tur", "zho", "yue", "eng", "crh"]
    assert list(map(language_code, tags)) == ["de", "de", "de", "fr", "tr", "zh", "yue", "en", "crh"]
    with pytest.raises(InputError, match="'xx'"):
        language_code("xx")


def test_version_1_gives_the_words_of_the_first_release():
    for _, text in random_texts(1000):
        text = text.replace("Σ", "")  # Its lower case depended on the letters of the next word too.
        lower = unicodedata.normalize("NFC", text.lower()).replace("’", "'")
        words = regex.findall(r"[\p{L}\p{M}\p{N}]+(?:['-][\p{L}\p{M}\p{N}]+)*", lower)
        assert Rules(RAW, version=1).words(text) == words
        tokens = [token for token in lower.split() if regex.search(r"[\p{L}\p{M}\p{N}]", token)]
        assert Rules(SEGMENTED, version=1).words(text) == tokens


def test_rules_travel_without_what_they_remember():
    rules = Rules(RAW, keep_case=True, language="fr")
    fresh = pickle.dumps(rules)
    rules.words("L'eau est froide")
    assert pickle.dumps(rules) == fresh
    assert pickle.loads(fresh) == rules == Rules.from_json(json.loads(json.dumps(rules.to_json())))


def test_rules_of_a_later_release_are_refused():
    with pytest.raises(InputError, match="Upgrade"):
        Rules.from_json(Rules(RAW).to_json() | {"version": 99})


def test_the_rules_import_nothing_heavy():
    code = "import sys, addcomp_spark.text.rules; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pyspark", "numba", "pyarrow", "addcomp_spark.storage"} & set(modules.split())


@pytest.mark.parametrize("language", ["en", "fr", "de"])
def test_the_short_cuts_find_the_words_that_the_full_rules_find(monkeypatch, language):
    quick = boundaries.word_pattern(language, has_credentials=True)
    monkeypatch.setattr(boundaries, "_PLAIN_END", "(?!)")
    full = boundaries.word_pattern.__wrapped__(language, has_credentials=True)
    rng, signs = random.Random(0), [*"abZ19é-'.,;:!?%)]\"”»–— \n", "ab", "12"]
    for _ in range(3000):
        text = "".join(rng.choices(signs, k=8))
        assert quick.split(text) == full.split(text)
