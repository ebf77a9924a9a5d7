"""PDF: the text of its pages, as PDFium finds it."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, Self

from addcomp_spark.corpus.compression import Readable, read_whole
from addcomp_spark.corpus.formats.base import Head, Unsuitable
from addcomp_spark.corpus.formats.converted import Converted, from_extra
from addcomp_spark.corpus.formats.gutenberg import without_licence
from addcomp_spark.corpus.formats.pages import running_text
from addcomp_spark.corpus.options import CorpusOptions

# A scan's stamp or page number is shorter than this.
_MIN_PAGE_TEXT = 50
_PDFIUM = threading.Lock()  # It is not safe for threads, even on different files.


class Pdf(Converted):
    name = "pdf"
    endings = ("pdf",)
    slowness = 16
    max_bytes = 512 << 20

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        with _opened(head.file) as pdf:
            if not any(_text_of(page).strip() and not _is_scan(page) for page in pdf):
                raise Unsuitable("is a scanned PDF, without text. Add its text by OCR, as OCRmyPDF does")
        return cls(options)

    def texts(self, file: Readable, encoding: str) -> Iterator[tuple[str, str | None]]:
        with _opened(file) as pdf:
            title, pages = pdf.get_metadata_value("Title"), [_text_of(page) for page in pdf]
            scans = sum(
                _is_scan(pdf[index]) for index, text in enumerate(pages) if len(text) < _MIN_PAGE_TEXT
            )
        yield title.strip() or file.name, without_licence(running_text(pages))
        yield from [("", None)] * scans


def _text_of(page: Any) -> str:
    """PDFium joins the lines round a hyphen, and marks the place with a control character."""
    return page.get_textpage().get_text_bounded().replace("\x02", "-\n").replace("\ufffe", "-\n")


def _is_scan(page: Any) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    return len(_text_of(page)) < _MIN_PAGE_TEXT and any(True for _ in page.get_objects([FPDF_PAGEOBJ_IMAGE]))


@contextmanager
def _opened(file: Readable) -> Iterator[Any]:
    pdfium, content = from_extra("pypdfium2", file), read_whole(file, Pdf.max_bytes)
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(content)) as pdf:
            yield pdf
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise Unsuitable("is an encrypted PDF. Save it without its password") from None
        raise Unsuitable("is a damaged PDF. Copy or download it again") from None
