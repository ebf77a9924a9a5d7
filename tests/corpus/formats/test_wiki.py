import gzip
import json

import pytest

from addcomp_spark.corpus.formats.wikitext import prose
from addcomp_spark.errors import InputError
from addcomp_spark.text.markup import BREAK
from tests.corpus.reading import documents, sentences
from tests.corpus.samples import page

SITE = (
    '<mediawiki><siteinfo><namespace key="0" /><namespace key="1">Diskussion</namespace>'
    '<namespace key="14" case="first-letter">Kategorie</namespace></siteinfo>\n'
)


@pytest.mark.parametrize(
    ("wikitext", "shown"),
    [
        ("'''Bold''' and ''italic'' [[cat]]s of [[Felis|the house]]", "Bold and italic cats of the house"),
        ("a {{box|x={{inner|y}}|z=''open}} b", "a b"),
        ('a<ref name="n" /> b<ref name=m>{{cite|x}} <i>book</ref> c<!-- note -->', "a b c"),
        ("a\n{| class=x\n|-\n| cell\n{|\n| inner\n|}\n| more\n|}\nb", "a b"),
        ("a\n{{table start}}\n|-\n| cell\n! head\n{{end}}\nb <table><tr><td>c</td></tr></table>", "a b"),
        ("a [[File:x.jpg|thumb|A [[cat]] sits]] [[Bild:y.png|mini|z]] [[Category:Z]] [[de:Katze]]", "a"),
        (
            "[[Star Trek: Voyager]] [http://x.org the site] [http://y.org] http://z.org",
            "Star Trek: Voyager the site",
        ),
        (
            "== History ==\n__NOTOC__x <math>\\frac{{a}}{b}</math> y&nbsp;z &amp; <small>w</small>",
            "x y z & w",
        ),
        ("L''''Italie'''\net l'''Espagne''", "L'Italie et l'Espagne"),
        ("The ''Titanic'''s '''''last''''' day", "The Titanic's last day"),
        ("a __EXPECTED_UNCONNECTED_PAGE__ __БЕЗ_ОГЛАВЛЕНИЯ__ __init__", "a __init__"),
        ("a {{ never closed <ref> b", "a {{ never closed b"),
    ],
)
def test_only_running_text_is_left_of_wikitext(wikitext, shown):
    assert " ".join(prose(wikitext).replace(BREAK, " ").split()) == shown


def test_a_dump_gives_its_articles(file):
    pages = [
        page("Cats", "Cats purr. They sleep.\n* one\n* two<br>three [[Kategorie:Tiere]]"),
        page("Kitty", "#WEITERLEITUNG [[Cats]]", '<ns>0</ns><redirect title="Cats" />'),
        page("Puss", "#redirect [[Cats]]"),
        page("Diskussion:Cats", "Talk.", "<ns>1</ns>"),
        page("Diskussion:Dogs", "Talk in an old dump.", ""),
        page("Dogs", "New text.", "<revision><text>Old text.</text></revision>"),
    ]
    assert documents(file(SITE + "".join(pages) + "</mediawiki>")) == [
        ["cats", "cats purr", "they sleep", "one", "two", "three"],
        ["dogs", "new text"],
    ]


def test_a_dump_that_ends_inside_a_page_is_refused(file):
    with pytest.raises(InputError, match=r"is truncated in the page.*Cats"):
        sentences(file(SITE + page("Cats", "Cats purr.")[:-30]))


def test_wikiextractors_leftovers_are_not_words(file):
    article = 'Tea\n\nHot&amp;nbsp;tea<br>is <span class="x">good</span> formula_1 if a <b and c> d.__NOTOC__'
    assert documents(file(f'<doc id="1" url="u" title="Tea">\n{article}\n</doc>\n')) == [
        ["tea", "hot tea", "is good if a b and c d"]
    ]


def test_the_title_is_one_sentence_in_every_version_of_wikiextractors_json(file):
    texts = ["Tea\n\nIt is hot.", "It is hot.", ""]
    records = ({"id": "1", "revid": "2", "url": "x?curid=1", "title": "Tea", "text": text} for text in texts)
    assert documents(file("\n".join(map(json.dumps, records)))) == [["tea", "it is hot"]] * 2


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("end", ["", "  <pa", "</mediawi"])
def test_a_dump_that_is_cut_between_pages_is_refused(file, chunk_size, pack, end):
    chunk_size(1500, 500)
    pages = SITE + page("Cats", "Cats purr.") * 60
    assert len(documents(file(pack(f"{pages}</mediawiki>".encode())))) == 60
    with pytest.raises(InputError, match="is truncated: no </mediawiki>"):
        sentences(file(pack((pages + end).encode())))
