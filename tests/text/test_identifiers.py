import random
import string

import pytest

from addcomp_spark.text.identifiers import holds_identifier, is_identifier
from addcomp_spark.text.rules import Rules, Tokenization
from addcomp_spark.text.sentences import split_sentences

IDENTIFIERS = [
    r"https://ada:hunter2@example.org/x",
    r"ftp://example.org",
    r"www.example.org",
    r"example.org/news",
    r"ada@example.org",
    r"ada:hunter2@db.example.org",
    r"postgres://ada:hunter2@db:5432/shop",
    r"иван@почта.рф",
    r"db1.corp.example.com",
    r"192.168.0.1",
    r"10.0.0.12:8080",
    r"123e4567-e89b-12d3-a456-426614174000",
    r"d41d8cd98f00b204e9800998ecf8427e",
    r"AKIAIOSFODNN7EXAMPLE",
    r"ghp_abcdefghijklmnopqrstuvwxyz",
    r"sk-Zx81kLq0PwN3vB7tYh2M",
    r"x7Qp2Lk9aZ",
    r"4111111111111111",
    r"4111-1111-1111-1111",
    r"555-123-4567",
    r"DE89370400440532013000",
]
# Raw text is cut inside these, but a corpus of tokens has them whole.
WHOLE_TOKENS = [
    r"/home/ada/notes",
    r"~/.ssh/id_rsa",
    r"C:\Users\ada",
    r"docs/words.md",
    r"2001:db8::1",
    r"00:1a:2b:3c:4d:5e",
    r"@kq_77x",
    r"(ada@example.org),",
]
CREDENTIALS = [
    r"ada:hunter2@db",
    r"ada:hun!ter^2@db.example.org:5432/shop",
    r"ada:h@nter:2@@10.0.0.1",
    r"ada:Hun.Ter2@db",
    r"ada@example.org:hunter2@proxy",
    r"CORP\ada:hunter2@db",
    r"ada/hunter2@orcl",
    r"https://ada:hun^ter(2@db/x",
    r"redis://:hunter%32@db",
    r"password=hunter2",
    r"DB_PASSWORD=hun!ter2",
]
WORDS = [
    "u.s.",
    "3.14",
    "and/or",
    "COVID-19",
    "24/7",
    "10:30",
    "1939-1945",
    "2014-05-12",
    "1,000,000,000",
    "1.000.000.000",
    "1000000000",
    "asp.net",
    "node.js",
    "tcp/ip",
    "km/h",
    "he/she/they",
    "c++",
    "at&t",
    "h1n1",
    "c6h12o6",
    "C17H19ClN2S",
    "cd4+cd25+foxp3+",
    "1,25-dihydroxyvitamin",
    "2,3,7,8-tetrachlorodibenzo-p-dioxin",
    "Geschichtsschreibung",
    "Kraftfahrzeughaftpflichtversicherung",
    "Donaudampfschifffahrtsgesellschaft",
    "asian-american-studies",
    "deoxyribonucleotides",
    "amig@s",
    "自然语言处理",
]


@pytest.mark.parametrize("text", IDENTIFIERS)
def test_an_address_or_id_is_known_in_raw_text_and_in_tokens(text):
    assert is_identifier(text)
    assert is_identifier(Rules(Tokenization.RAW).words(text)[-1])


@pytest.mark.parametrize("login", CREDENTIALS)
def test_no_part_of_a_login_is_a_word(login):
    [sentence] = split_sentences([f"Try ({login}) now."], "en")
    words = Rules(Tokenization.RAW).words(sentence)
    assert [word for word in words if not is_identifier(word)] == ["try", "now"]


def test_paths_and_the_like_are_known_as_whole_tokens():
    assert [token for token in WHOLE_TOKENS if not is_identifier(token)] == []


def test_ordinary_words_are_none():
    assert list(filter(is_identifier, WORDS)) == []


def test_random_keys_are_known_without_a_prefix():
    chance = random.Random(0)
    keys = ["".join(chance.choices(string.ascii_letters + string.digits, k=32)) for _ in range(500)]
    assert sum(map(is_identifier, keys)) >= 495


def test_a_phrase_holds_one_if_any_word_is_one():
    assert holds_identifier("write to ada@example.org")
    assert not holds_identifier("write to ada")
