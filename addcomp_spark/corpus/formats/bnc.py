"""The XML edition of the British National Corpus, which is the paper's corpus.

Each <s> is a sentence and each <w> a word, inside a multiword unit <mw> too. <c> is punctuation.
"""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from addcomp_spark.corpus.formats.base import Document, Format
from addcomp_spark.corpus.formats.tags import as_punctuation, parsed_element, tag_fields
from addcomp_spark.text.markup import BREAK
from addcomp_spark.text.rules import Tokenization

_ROOT = re.compile(r"<bncDoc[^<>]*>")
# What stands in a sentence for words that were left out or not understood.
_OMISSIONS = ("gap", "unclear")
_SENTENCE_START = re.compile(r"<s(?:\s[^<>]*)?(?<!/)>")


class Bnc(Format):
    name = "bnc"
    signature = re.compile(r"\s*+(?=<).*?(<bncDoc[\s>]|<w\s[^<>]*\b(hw|c5)=)", re.DOTALL)
    has_lemmas = True
    tokenization = Tokenization.SEGMENTED
    boundaries = (re.compile(rb"</bncDoc>"), re.compile(rb"</s>"))

    def documents(self, chunk: str) -> Iterator[Document]:
        for document in chunk.split("</bncDoc>"):
            header, *parts = _SENTENCE_START.split(document)
            root = _ROOT.search(header)
            yield Document(list(map(self._sentence, parts)), fields=tag_fields(root[0]) if root else None)

    def _sentence(self, part: str) -> str:
        """``part`` runs from inside one <s> to the next."""
        sentence = parsed_element("s", part, "sentence")
        return " ".join(" ".join(map(self._token, sentence.iter())).split())

    def _token(self, element: ElementTree.Element) -> str:
        if element.tag == "w":
            return (self.options.lemmas and element.get("hw")) or "".join(element.itertext())
        if element.tag == "c":
            return as_punctuation(element.text or "")
        return BREAK if element.tag in _OMISSIONS else ""
