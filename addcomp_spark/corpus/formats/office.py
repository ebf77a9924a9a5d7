"""The sheets of workbooks, and the zip package that they share with Word documents."""

import csv
import io
import zipfile
from collections.abc import Iterator
from typing import Any, Self

from addcomp_spark.corpus.compression import Readable, read_whole
from addcomp_spark.corpus.formats.base import Head, Malformed, Unsuitable
from addcomp_spark.corpus.formats.converted import from_extra
from addcomp_spark.corpus.formats.delimited import Csv
from addcomp_spark.corpus.options import CorpusOptions

WORKBOOK_ENDINGS = ("xlsx", "xlsm", "xlsb", "xls", "ods")
_MAX_BYTES = 512 << 20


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
        open_package(file, _MAX_BYTES)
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


def open_package(file: Readable, max_xml: int) -> zipfile.ZipFile:
    try:
        package = zipfile.ZipFile(io.BytesIO(read_whole(file, _MAX_BYTES)))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Unsuitable("is an encrypted or damaged document. Save it again, without a password") from None
    xml_parts = [part for part in package.infolist() if part.filename.endswith((".xml", ".rels"))]
    if sum(part.file_size for part in xml_parts) > max_xml:
        raise Malformed(f"unpacks to more than {max_xml >> 20} MiB of XML, which is the limit. Divide it")
    return package
