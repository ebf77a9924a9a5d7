"""Word documents, and the sheets of workbooks."""

import csv
import io
import zipfile
from collections.abc import Iterator
from typing import Any, Self
from xml.etree import ElementTree

from addcomp_spark.corpus.compression import Readable, read_whole
from addcomp_spark.corpus.formats.base import Head, Malformed, Unsuitable
from addcomp_spark.corpus.formats.converted import Converted, Titled, from_extra
from addcomp_spark.corpus.formats.delimited import Csv
from addcomp_spark.corpus.formats.marked_up import html_text
from addcomp_spark.corpus.options import CorpusOptions

WORKBOOK_ENDINGS = ("xlsx", "xlsm", "xlsb", "xls", "ods")
_MAX_BYTES = 512 << 20
_MAX_WORD_XML = 64 << 20
_PROPERTIES = "docProps/core.xml"
_STYLES = """
p[style-name='Title'] => h1:fresh
# A table of contents repeats the headings.
p[style-name^='toc '] => !
# A page break becomes an empty picture, which is a break but no sentence's end.
br[type='page'] => img
br[type='column'] => img
"""


class Word(Converted):
    name = "docx"
    endings = ("docx", "docm")
    slowness = 256

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        from_extra("mammoth", head.file)
        _package(head.file, _MAX_WORD_XML)
        return cls(options)

    def texts(self, file: Readable, encoding: str) -> Iterator[Titled]:
        mammoth, package = from_extra("mammoth", file), _package(file, _MAX_WORD_XML)
        try:
            html = mammoth.convert_to_html(package.fp, style_map=_STYLES, convert_image=lambda _: []).value
            properties = package.read(_PROPERTIES) if _PROPERTIES in package.namelist() else "<none/>"
            title = ElementTree.fromstring(properties).findtext("{*}title")
        except Exception as error:  # Mammoth has no error of its own.
            raise Malformed(f"is a damaged Word document ({error}). Save it again") from None
        heading, text = html_text(html)
        yield title or heading or file.name, text


class Excel(Csv):
    """A sheet, as ``sheets`` writes it."""

    name = "excel"
    delimiters = ","

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        try:
            return super().for_file(head, options)
        except Malformed as error:  # Beside its data, a workbook often has sheets of notes or sums.
            raise Unsuitable(str(error)) from None


def sheets(file: Readable) -> Iterator[tuple[str, bytes]]:
    """The name of each sheet, and its rows as CSV."""
    calamine, content = from_extra("python_calamine", file), io.BytesIO(read_whole(file, _MAX_BYTES))
    if zipfile.is_zipfile(content):
        _package(file, _MAX_BYTES)
    try:
        content.seek(0)
        workbook = calamine.CalamineWorkbook.from_filelike(content)
        for name in workbook.sheet_names:
            if rows := workbook.get_sheet_by_name(name).to_python():
                table = io.StringIO()
                csv.writer(table).writerows(map(_shown, row) for row in rows)
                yield name, table.getvalue().encode()
    except calamine.CalamineError as error:
        cause = str(error).partition(". ")[0]
        raise Unsuitable(
            f"is an encrypted, damaged or oversized workbook ({cause}). Save it as CSV"
        ) from None


def _shown(cell: Any) -> Any:
    """Excel stores whole numbers as floats."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _package(file: Readable, max_xml: int) -> zipfile.ZipFile:
    try:
        package = zipfile.ZipFile(io.BytesIO(read_whole(file, _MAX_BYTES)))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Unsuitable("is an encrypted or damaged document. Save it again, without a password") from None
    if sum(part.file_size for part in package.infolist() if part.filename.endswith(".xml")) > max_xml:
        raise Malformed(f"unpacks to more than {max_xml >> 20} MiB of XML, which is the limit. Divide it")
    return package
