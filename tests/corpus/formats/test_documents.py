import gzip
import sys

import docx
import pyarrow.parquet as pq
import pypdfium2
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_BREAK
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF
from PIL import Image

from addcomp_spark import count_corpus, find_terms
from addcomp_spark.corpus import survey as survey_module
from addcomp_spark.corpus.formats.marked_up import Markdown
from addcomp_spark.corpus.formats.pages import running_text
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.corpus.texts import read_texts
from addcomp_spark.engine.placement import READING
from addcomp_spark.errors import InputError
from tests.corpus.made import WRITERS, as_docx, as_pdf, as_workbook, saved
from tests.corpus.reading import PACKERS, blocks, documents, sentences, survey
from tests.corpus.test_archives import as_zip

THINGS = ["harbour master", "navigation light", "well-known breakwater", "container terminal", "pilot boat"]
DEEDS = ["praised", "inspected", "photographed", "remembered", "described", "misunderstood", "avoided"]
PARAGRAPHS = [
    "Boats And Fees",
    *(
        f"On day {day} a visitor {DEEDS[day % 7]} the {THINGS[day % 5]} and afterwards {DEEDS[day % 6]} "
        f"every {THINGS[day % 4]} in New Haven. Nobody {DEEDS[day % 3]} that {THINGS[day % 3]} again."
        for day in range(24)
    ),
]


def written(ending, paragraphs=PARAGRAPHS):
    if ending == "pdf":
        for syllable in ("har", "navi", "break", "con", "termi", "after", "photo", "remem", "visi"):
            paragraphs = [text.replace(syllable, f"{syllable}\xad") for text in paragraphs]
    return WRITERS[ending]("The Port", paragraphs)


def titles(path):
    [source] = survey(path).sources
    return [title for title, _ in source.format.texts(source.file, source.encoding)]


def test_the_pdf_of_these_tests_breaks_words_and_sentences():
    pages = [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(written("pdf"))]
    assert sum(page.count("\x02") + page.count("\xad") for page in pages) > 3
    assert any(page.split("\n")[1][0].islower() for page in pages)


@pytest.mark.parametrize("ending", WRITERS)
def test_a_document_reads_as_its_plain_text_also_when_packed(file, ending):
    expected, content = documents(file("\n".join(PARAGRAPHS))), written(ending)
    assert documents(file(content, f"A.{ending.upper()}")) == expected
    assert documents(file(gzip.compress(content), f"a.{ending}.gz")) == expected
    assert documents(file(as_zip({f"a.{ending}": content}))) == expected
    assert titles(file(content, f"a.{ending}")) == ["The Port"]


def test_a_mixed_folder_gives_the_terms_of_its_plain_text(file, tmp_path):
    for start, ending in enumerate(WRITERS):
        file(written(ending, PARAGRAPHS[start:]), f"mixed/{start}.{ending}")
        file("\n".join(PARAGRAPHS[start:]), f"plain/{start}.txt")
    file(as_workbook(Rows=[["text"], [PARAGRAPHS[1]]]), "mixed/9.xlsx")
    file(PARAGRAPHS[1], "plain/9.txt")
    mixed, plain = (
        find_terms(
            count_corpus(tmp_path / name, tmp_path / f"{name}-run", min_count=2, kinds="word")
        ).to_pylist()
        for name in ("mixed", "plain")
    )
    assert mixed == plain
    assert "harbour master" in {row["term"] for row in mixed}


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.html",
            "<p>CO<sub>2</sub> rose<sup><a href=#n>1</a></sup></p><td>a<td>b<a><sup>2</sup></a><br>c",
            "co2 rose|a|b|c",
        ),
        ("a.html", "<font>" * 3000 + "deep</html><p>after<!-- no --><div hidden>no</div>", "deep|after"),
        ("a.html", "<pre>Plain\nwords\n\nMore</pre><pre><code>x = 1</code></pre>", "plain words|more"),
        ("a.htm", '<meta charset="iso-8859-1"><p>Café’s'.encode("cp1252"), "café's"),
        ("a.html", '<p style="color: red; DISPLAY: none">no</p><p style="display: block">yes', "yes"),
        ("a.htm", "<p>Café".encode("utf-16"), "café"),
        ("page", "<!DOCTYPE html>\n<p>\nHello\n</p>", "hello"),
        ("a.md", "# Set up {#top}\n\n![A chart](b.png)\n\n| a | b |\n|--|--|\n| c | d |", "set up|a|b|c|d"),
        (
            "a.md",
            "+++\ndraft = true\n+++\nSo[^why] it is {{< ref x >}}\n\n[^why]: Because",
            "so it is|because",
        ),
        ("a.md", '!!! tip "Mind"\n\n    Keep this.\n\n> [!NOTE]\n> - [x] Done', "mind|keep this|done"),
        ("a.md", "Let $x_i$ cost $5 or $6\n\n$$\n\\frac{a}{b}\n$$", "let cost 5 or 6"),
        ("a.mdx", "import Tabs from '@theme/Tabs';\n\nWe\nimport tea from India", "we import tea from india"),
        ("a.xml", '<!DOCTYPE TEI.2 SYSTEM "tei2.dtd"><TEI.2><p>Caf&eacute; &lt; 2</p></TEI.2>', "café 2"),
        ("a.md", "---\nNo front matter\n\n---\nMore", "no front matter|more"),
        (
            "a.xml",
            "<TEI><p>A wa-\n<lb break='no'/>ter<note>Dry</note> wheel<fw>7</fw></p></TEI>",
            "a water wheel|dry",
        ),
        (
            "a.xml",
            "<?xml version='1.0'?><TEI><p><choice><sic>teh</sic><corr>the</corr></choice></p></TEI>",
            "the",
        ),
        (
            "a.xml",
            "<?xml version='1.0' encoding='windows-1251'?><TEI><p>Кот</p></TEI>".encode("cp1251"),
            "кот",
        ),
        (
            "a.srt",
            "1\n00:00:01,200 --> 00:00:03,900\n<i>Take the\nservice</i>\n\n"
            "2\n00:00:04,100 --> 00:00:06,000\ntunnel.",
            "take the service tunnel",
        ),
        (
            "captions.txt",
            "WEBVTT\nKind: captions\n\n00:00.320 --> 00:02.470 align:start\nwe<00:00:00.800><c> bake</c>\n\n"
            "NOTE a remark\n\nsecond\n00:02.470 --> 00:02.480\nwe bake\nbread",
            "we bake bread",
        ),
        ("1.", "Message-ID: <1@example.org>\nSubject: Hi\n\nFine.\n> Quoted.\nCafé".encode(), "fine|café"),
        ("a.eml", b"Content-Type: text/html; charset=latin-1\n\n<p>Caf\xe9<style>p {}</style>", "café"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_markup_is_not_counted(file, name, content, expected):
    assert (
        sentences(file(content, name)) == sentences(file(content, name), format="text") == expected.split("|")
    )


@pytest.mark.parametrize("packer", PACKERS)
def test_each_message_of_a_mailbox_is_a_document(file, packer):
    start = "From ann@example.org Mon Mar  3 09:00:00 2025\nSubject: {}\nContent-Transfer-Encoding: {}\n\n"
    first = start.format("Budget", "quoted-printable") + "We=E2=80=99re mov=\ning.\nFrom now on.\n\n"
    path = file(PACKERS[packer]((first + start.format("Re", "base64") + "RmluZS4=\n").encode()))
    assert documents(path) == [["we're moving", "from now on"], ["fine"]]
    assert titles(path) == ["Budget", "Re"]


def test_the_rows_of_each_sheet_are_records(file):
    reviews = [["Our reviews"], [], ["id", "review"], [1, 'Good, "very".\nWarm.'], [2, 1984]]
    content = as_workbook(Reviews=reviews, Sums=[["stars", "mean"], [1, 2.5]], More=[["review"], ["Cold."]])
    for path in (file(content, "a.xlsx"), file(as_zip({"a.xlsx.gz": gzip.compress(content)}))):
        assert documents(path, text_column="review") == [["cold"], ["good very", "warm"], ["1984"]]
        assert survey(path, text_column="review").formats == {"excel": 2}


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["a well-known and a well-", "known one"], "a well-known and a well-known one"),
        (
            ["it is the hyphen-", "ation of non-", "English words"],
            "it is the hyphenation of non-English words",
        ),
        (["x-ray, x-", "ray, x-", "ray, three-", "dimensional"], "x-ray, x-ray, x-ray, three-dimensional"),
        (["a long term, or a long-", "term one"], "a long term, or a long-term one"),
        (["over any thing, anything, any-", "thing"], "over any thing, anything, anything"),
        (
            ["Results", "It rained all day long in New", "York."],
            "Results\nIt rained all day long in New York.",
        ),
    ],
)
def test_printed_lines_are_joined(lines, expected):
    assert running_text(["\n".join(lines)]) == running_text(lines) == expected


def scan(*texts):
    pdf = FPDF()
    pdf.set_font("Times")
    for text in texts:
        pdf.add_page()
        pdf.cell(text=text or " ")
        pdf.image(Image.new("L", (9, 9)), w=100)
    return bytes(pdf.output())


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", scan("", "Scanned by a phone"), "a scanned PDF"),
        ("a.pdf", as_pdf("A", ["Secret."], password="secret"), "an encrypted PDF"),
        ("a.pdf", as_pdf("A", ["Cut."])[:300], "a damaged PDF"),
        ("a.docx", as_docx("A", ["Cut."])[:300], "an encrypted or damaged document"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "an encrypted, damaged or oversized workbook"),
        ("a.doc", b"\xd0\xcf\x11\xe0\0\0", "an office document"),
        ("pubmed.txt", "PMID- 1\nTI  - Bone density", "a bibliography"),
        ("a.bib", "@article{a, title={Bones}}", "a bibliography"),
        ("mkdocs.yml", "site_name: Bones", "a file of settings"),
        ("a.tex", "\\section{Bones}", "markup that is not read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(file, tmp_path, caplog, name, content, cause):
    with pytest.raises(InputError, match=f"{name} is {cause}"):
        survey(file(content, name))
    file("Some text.")
    assert sentences(tmp_path) == ["some text"]
    assert f"{name} ({cause}" in caplog.text


def test_every_scanned_page_among_others_is_reported(file, tmp_path, caplog):
    texts = [paragraph[:70] for paragraph in PARAGRAPHS[1:]]
    path = file(scan(*texts[:13], "", *texts[13:], "7"), "a.pdf")
    assert count_corpus(path, tmp_path / "run", kinds="word").info()["corpus"]["documents"] == 1
    assert f"scanned pages were passed over in {path} (number: 2)" in caplog.text


def test_a_saved_page_is_read_without_its_folder_of_parts(file, tmp_path):
    files = {
        "a.html": "<p>News",
        "a_files/b.js.download": "var x",
        "a_files/ad.html": "Buy",
        "b_files/c": "Own",
    }
    for name, text in files.items():
        file(text, f"saved/{name}")
    assert sentences(tmp_path / "saved") == sentences(file(as_zip(files))) == ["news", "own"]


def test_a_table_of_contents_in_word_is_left_out(file):
    document = docx.Document()
    document.add_paragraph("Fees\t7", document.styles.add_style("toc 1", WD_STYLE_TYPE.PARAGRAPH))
    document.add_heading("Fees")
    assert sentences(file(saved(document), "a.docx")) == ["fees"]


def test_segment_reads_the_rows_of_a_workbook_and_the_lines_in_an_archive(file):
    workbook = file(as_workbook(Rows=[["text"], ["One, two."], ["Three"]]), "a.xlsx")
    archive = file(as_zip({"a.txt": "Four\n\nFive"}), "a.zip")
    texts = read_texts([str(workbook), str(archive)], CorpusOptions())
    assert list(texts) == ["One, two.", "Three", "Four", "", "Five"]


@pytest.mark.parametrize(
    ("name", "module"), [("a.pdf", "pypdfium2"), ("a.docx", "mammoth"), ("a.xls", "python_calamine")]
)
def test_a_missing_reader_names_the_extra(file, tmp_path, monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    file("Some bytes.", name)
    with pytest.raises(InputError, match=rf"{name} needs.*addcomp-spark\[documents\]"):
        survey(tmp_path)


def test_a_document_beyond_its_limit_is_refused(file, monkeypatch):
    monkeypatch.setattr(Markdown, "max_bytes", 1 << 20)
    with pytest.raises(InputError, match=r"a\.md has more than 1 MiB"):
        blocks(file("word " * 300_000, "a.md"))
    with pytest.raises(InputError, match="unpacks to more than 64 MiB"):
        survey(file(as_zip({"word/document.xml": bytes(65 << 20)}), "a.docx"))


def test_documents_are_read_on_executors(spark, file, tmp_path, monkeypatch):
    monkeypatch.setattr(survey_module, "_FILES_ON_DRIVER", 0)
    monkeypatch.setattr(READING, "local_limit", 0)
    file(as_zip({f"a.{ending}": written(ending) for ending in WRITERS}), "in/a.zip")
    file(as_workbook(Rows=[["text"], ["It rained."]]), "in/b.xlsx")
    run = count_corpus(tmp_path / "in", tmp_path / "run", min_count=2, kinds="word", spark=spark)
    assert run.count("nobody") == 24 * len(WRITERS)
    assert run.info()["corpus"]["documents"] == len(WRITERS) + 1


def test_documents_in_a_script_without_spaces_need_their_language(file, tmp_path):
    path = file(as_docx("A", ["今日は朝から雨が降っていたので家にいた"]), "a.docx")
    with pytest.raises(InputError, match=r"written without spaces.*--language"):
        count_corpus(path, tmp_path / "run")


def test_a_page_break_in_word_joins_no_words(file):
    document = docx.Document()
    run = document.add_paragraph().add_run("first")
    run.add_break(WD_BREAK.PAGE)
    run.add_text("second")
    assert sentences(file(saved(document), "a.docx")) == ["first second"]


def test_hidden_text_in_word_is_left_out_and_fields_are_read(file):
    document = docx.Document()
    secret = document.styles.add_style("Secret", WD_STYLE_TYPE.CHARACTER)
    note = document.styles.add_style("Note", WD_STYLE_TYPE.PARAGRAPH)
    secret.font.hidden = note.font.hidden = True
    document.styles.add_style("Short Note", WD_STYLE_TYPE.PARAGRAPH).base_style = note
    paragraph = document.add_paragraph("The ")
    paragraph.add_run("draft ").font.hidden = True
    paragraph.add_run("answer ", secret)
    paragraph.add_run("fee of ", secret).font.hidden = False
    field = f'<w:fldSimple {nsdecls("w")} w:instr="AUTHOR"><w:r><w:t>Ann Lee</w:t></w:r></w:fldSimple>'
    paragraph._p.append(parse_xml(field))
    document.add_paragraph("Delete this.", "Short Note")
    assert sentences(file(saved(document), "a.docx")) == ["the fee of ann lee"]


RIS = """TY  - JOUR
AU  - Lee, Ann
AU  - Roe, Bo
TI  - Bone density
AB  - We measured bone
      density.
AB  - It fell.
KW  - hips
PY  - 2019/03/01/
ER  -

TY  - BOOK
T1  - Runners
N2  - Their pulse is slow.
ER  -
"""


@pytest.mark.parametrize("name", ["a.ris", "export.txt"])
def test_each_reference_in_ris_is_its_title_and_abstract(file, tmp_path, name):
    path = file(RIS.replace("\n", "\r\n").encode("utf-8-sig"), name)
    expected = [["bone density", "we measured bone density", "it fell"], ["runners", "their pulse is slow"]]
    assert documents(path) == expected
    count_corpus(path, tmp_path / "run", kinds="word")
    rows = pq.read_table(tmp_path / "run/documents", columns=["title", "year", "authors"]).to_pydict()
    assert list(rows.values()) == [["Bone density", "Runners"], [2019, None], ["Lee, Ann; Roe, Bo", None]]
    with pytest.raises(InputError, match="without its last line"):
        documents(file(RIS.removesuffix("ER  -\n"), name))
