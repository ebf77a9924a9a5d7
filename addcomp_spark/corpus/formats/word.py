"""Word documents, as Mammoth turns them into HTML."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any, Self

from addcomp_spark.corpus.compression import Readable
from addcomp_spark.corpus.formats.base import Head, Malformed
from addcomp_spark.corpus.formats.converted import Converted, Titled, from_extra
from addcomp_spark.corpus.formats.marked_up import html_text
from addcomp_spark.corpus.formats.office import open_package
from addcomp_spark.corpus.options import CorpusOptions

_MAX_XML_BYTES = 64 << 20
_STYLE_MAP = """
p[style-name='Title'] => h1:fresh
# A table of contents repeats the headings.
p[style-name^='toc '] => !
# A page break becomes an empty picture, which is a break but no sentence's end.
br[type='page'] => img
br[type='column'] => img
"""
# Mammoth drops these with the text inside them: simple fields, text direction and phonetic guides.
_WRAPPERS = ("{*}fldSimple", "{*}dir", "{*}bdo", "{*}ruby", "{*}rubyBase")


class Word(Converted):
    name = "docx"
    endings = ("docx", "docm")
    slowness = 256

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        from_extra("mammoth", head.file)
        open_package(head.file, _MAX_XML_BYTES)
        return cls(options)

    def texts(self, file: Readable, encoding: str) -> Iterator[Titled]:
        mammoth, package = from_extra("mammoth", file), open_package(file, _MAX_XML_BYTES)
        try:
            title = _part(package, "docProps/core.xml").findtext("{*}title")
            html = mammoth.convert_to_html(
                _as_shown(package), style_map=_STYLE_MAP, convert_image=lambda _: []
            )
        except Exception as error:  # Mammoth has no error of its own.
            raise Malformed(f"is a damaged Word document ({error}). Save it again") from None
        heading, text = html_text(html.value)
        yield title or heading or file.name, text


def _as_shown(package: zipfile.ZipFile) -> io.BytesIO:
    """A copy of the package's XML without wrappers, and without hidden text, which Mammoth would show."""
    from lxml import etree

    styles = {
        _attribute(style, "styleId"): style for style in _part(package, "word/styles.xml").iter("{*}style")
    }
    with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
        for name in package.namelist():
            if name.startswith("word/") and name.endswith(".xml"):
                part = _part(package, name)
                for run in [run for run in part.iter("{*}r") if _is_hidden(run, styles)]:
                    run.clear()
                etree.strip_tags(part, *_WRAPPERS)
                copy.writestr(name, etree.tostring(part))
            elif name.endswith((".xml", ".rels")):
                copy.writestr(name, package.read(name))
    return content


def _is_hidden(run: Any, styles: dict[str | None, Any]) -> bool:
    """The run's own setting holds, or else that of its style, or else that of its paragraph's style."""
    holders = [run]
    for path, owner in ("{*}rPr/{*}rStyle", run), ("{*}pPr/{*}pStyle", next(run.iterancestors("{*}p"), run)):
        while (style := styles.get(_attribute(owner.find(path), "val"))) is not None and style not in holders:
            holders.append(style)
            path, owner = "{*}basedOn", style
    for holder in holders:
        if (setting := holder.find("{*}rPr/{*}vanish")) is not None:
            return _attribute(setting, "val") not in ("0", "false", "off")
    return False


def _attribute(element: Any, name: str) -> str | None:
    """In the element's own namespace, which differs between Word's two dialects."""
    return None if element is None else element.get(f"{element.tag.partition('}')[0]}}}{name}")


def _part(package: zipfile.ZipFile, name: str) -> Any:
    from lxml import etree

    content = package.read(name) if name in package.namelist() else b"<none/>"
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False, huge_tree=True))
