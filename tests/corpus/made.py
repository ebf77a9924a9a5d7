"""A title and paragraphs, saved as each kind of document by the libraries that people write them with."""

import io
from html import escape

import docx
import openpyxl
from fpdf import FPDF


def as_pdf(title, paragraphs, password=None):
    """Small pages with a running head and numbers. A soft hyphen marks where a word may be broken."""

    class Book(FPDF):
        def header(self):
            self.cell(text="Annual Harbour Review", new_x="LMARGIN", new_y="NEXT", h=10)

        def footer(self):
            self.set_y(-12)
            self.cell(text=f"Page {self.page_no()}")

    pdf = Book(format=(110, 80))
    pdf.set_font("Times", size=12)
    pdf.set_title(title)
    if password:
        pdf.set_encryption("owner", password)
    pdf.add_page()
    for paragraph in paragraphs:
        pdf.multi_cell(0, 6, paragraph, new_x="LMARGIN", new_y="NEXT")
    return bytes(pdf.output())


def as_docx(title, paragraphs):
    document = docx.Document()
    document.core_properties.title = title
    document.sections[0].header.paragraphs[0].text = "Annual Harbour Review"
    for text in paragraphs:
        document.add_paragraph(text[:7]).add_run(text[7:]).bold = True
    return saved(document)


def as_workbook(**sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(workbook)


def as_html(title, paragraphs):
    body = "".join(f"<p><b>{escape(text[:7])}</b>{escape(text[7:])}" for text in paragraphs).replace(
        " a", "\na"
    )
    return f"<title>{title}</title><script>if (a < b) go('a view')</script><nav>Home</nav>{body}".encode()


def as_markdown(title, paragraphs):
    body = "\n\n".join(paragraphs).replace(" a", "\na").replace("harbour", "[harbour](../sea/port.md)")
    return f"---\ntitle: '{title}'\nlayout: post\n---\n\n{body}\n\n```yaml\nlisten port: 80\n```\n".encode()


def as_tei(title, paragraphs):
    header = f"<teiHeader><titleStmt><title>{title}</title></titleStmt><p>Open licence</p></teiHeader>"
    body = "".join(f"<p>{escape(text)}</p>" for text in paragraphs).replace(" a", "<lb/>a")
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text><body>{body}</body></text></TEI>'.encode()


def saved(document):
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


WRITERS = {"pdf": as_pdf, "docx": as_docx, "html": as_html, "md": as_markdown, "xml": as_tei}
