import pytest

from addcomp_spark.text.markup import BREAK
from tests.corpus.formats.test_annotated import BNC, conllu
from tests.corpus.reading import labels, passages
from tests.corpus.samples import page


def lines(path, **options):
    """The sentences that a format hands on, with ¦ for each break."""
    [passage] = passages(path, **options)
    return [line.strip().replace(BREAK, "¦") for line in passage.lines.decode().split("\n") if line.strip()]


def labelled(path, **options):
    """Each label, with the first word that it covers."""
    [passage] = passages(path, **options)
    return [(label, passage.lines[offset:].split()[0].decode()) for offset, label in labels(passage)]


def test_what_a_wiki_drops_is_a_break(file):
    text = "It feeds a {{w|mill}} nearby<ref>x</ref> in [[File:a.png]] ''New'' [[York]]<!-- ? --> City."
    text += "\n{{a}}== Heading ==<ref>y</ref>\n{{b}}{|\n| cell\n|}"
    found = lines(file(f"<mediawiki>{page('Orm', text)}</mediawiki>"))
    assert found == ["Orm", "It feeds a ¦ nearby¦ in ¦ New York City."]


def test_wikiextractors_markers_are_breaks(file):
    text = 'It is codice_1 deep &lt;a href="x"&gt;here\nSection::::History\nBULLET::::- It froze'
    assert lines(file(f'<doc id="1">\n{text}\n</doc>')) == ["It is ¦ deep ¦here", "¦History", "¦- It froze"]


def test_annotated_corpora_keep_their_punctuation(file):
    rows = conllu("1 salt salt X", "2 , , PUNCT", "3 -LRB- ( PUNCT", "4 Mice mouse X")
    assert lines(file(rows), lemmas=True) == ["salt , ¦ mouse"]
    assert lines(file(BNC)) == ["FACTS", "Of course , AT&T ¦ did n't ."]
    assert lines(file("<s>\n<hi>\nsalt\n<g/>\n,\nnew\n</hi>\nlamp\n</s>")) == ["salt , new ¦ lamp"]


@pytest.mark.parametrize(
    "text",
    [
        '<doc id="1" title="Café "A" &amp; B">\nÉté\n</doc>\n<doc id="2">\nHiver\n</doc>',
        '<doc title="Café &quot;A&quot; &amp; B">\n<text>\n<s>\nÉté\n</s>\n</text>\n</doc>\n'
        '<text id="2">\n<s>\nHiver\n</s>\n</text>',
        conllu('# newdoc id = Café "A" & B', "1 Été _ X", "# newdoc id = 2", "1 Hiver _ X"),
        '<bncDoc xml:id="Café &quot;A&quot; &amp; B"><s><w>Été</w></s></bncDoc>'
        '<bncDoc xml:id="2"><s><w>Hiver</w></s></bncDoc>',
    ],
)
def test_documents_are_labelled_as_the_file_calls_them(file, text):
    assert labelled(file(text)) == [('Café "A" & B', "Été"), ("2", "Hiver")]


def test_an_article_is_labelled_by_its_title(file):
    path = file(f"<mediawiki>{page('Thé', 'Hot.')}{page('Ice', 'Cold.')}</mediawiki>")
    assert labelled(path) == [("Thé", "Thé"), ("Ice", "Ice")]


def test_a_label_ends_with_its_document(file):
    path = file(conllu("# newdoc id = a", "1 One _ X", "# newdoc", "1 Two _ X"))
    assert labelled(path) == [("a", "One"), ("", "Two")]
