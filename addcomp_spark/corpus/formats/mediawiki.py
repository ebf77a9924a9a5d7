"""MediaWiki XML dumps. Each article is a document, and its title the first sentence."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self
from xml.etree import ElementTree

from addcomp_spark.corpus.formats.base import Document, Format, Head, Malformed
from addcomp_spark.corpus.formats.tags import parsed_element
from addcomp_spark.corpus.formats.wikitext import prose
from addcomp_spark.corpus.options import CorpusOptions
from addcomp_spark.text.sentences import split_sentences

_NAMESPACE = re.compile(r'<namespace key="(-?\d+)"[^>/]*>([^<]+)<')
_MEDIA_FILE_AND_CATEGORY = ("-2", "6", "14")


@dataclass(frozen=True)
class MediaWiki(Format):
    name = "mediawiki"
    signature = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<mediawiki[\s>]", re.DOTALL)
    slowness = 16
    boundaries = (re.compile(rb"</page>"),)

    # This wiki's own names for its namespaces: all, and those whose links do not show as text.
    namespaces: frozenset[str] = frozenset()
    unshown: frozenset[str] = frozenset()

    @classmethod
    def for_file(cls, head: Head, options: CorpusOptions) -> Self:
        names = {key: html.unescape(name).lower() for key, name in _NAMESPACE.findall(head.text)}
        unshown = frozenset(names[key] for key in _MEDIA_FILE_AND_CATEGORY if key in names)
        return cls(options, frozenset(names.values()), unshown)

    def check_end(self, last_bytes: bytes) -> None:
        _, last_page, rest = last_bytes.rpartition(b"</page>")
        if last_page and b"</mediawiki>" not in rest:
            raise Malformed("is truncated: no </mediawiki> follows its last page. Copy or download it again")

    def documents(self, chunk: str) -> Iterator[Document]:
        for part in chunk.split("<page>")[1:]:
            page = parsed_element("page", part, "page")
            title, revisions = page.findtext("title", ""), page.findall("revision/text")
            wikitext = revisions[-1].text if revisions else None
            if wikitext and self._is_article(page, title) and not _is_redirect(page, wikitext):
                paragraphs = [title, *prose(wikitext, self.unshown).split("\n")]
                sentences = split_sentences(paragraphs, self.options.language)
                yield Document(sentences, title, {"id": page.findtext("id")})

    def _is_article(self, page: ElementTree.Element, title: str) -> bool:
        if number := page.findtext("ns"):
            return number.strip() == "0"
        prefix, colon, _ = title.partition(":")  # Older dumps show the namespace only here.
        return not (colon and prefix.lower() in self.namespaces)


def _is_redirect(page: ElementTree.Element, wikitext: str) -> bool:
    return page.find("redirect") is not None or wikitext.lstrip()[:9].upper() == "#REDIRECT"
