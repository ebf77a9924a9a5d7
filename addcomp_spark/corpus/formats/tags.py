"""What the formats with tags and annotations share."""

import re
from xml.etree import ElementTree

from addcomp_spark.corpus.formats.base import Malformed
from addcomp_spark.text.markup import BREAK, unescaped

# WikiExtractor leaves the quotes inside a title as they are.
_ATTRIBUTE = re.compile(r"""\b(\w+)="(.{0,1000}?)"(?=\s+[\w:.-]+=|\s*/?>)""")


def as_punctuation(token: str) -> str:
    """A token that is tagged as punctuation. One such as -LRB- would be taken for a word."""
    return BREAK if not token or any(map(str.isalnum, token)) else token


def tag_fields(tag: str) -> dict[str, str]:
    """The attributes of an opening tag such as <doc id="12" title="Tea">."""
    return {name: unescaped(value) for name, value in _ATTRIBUTE.findall(tag) if value}


def parsed_element(tag: str, text: str, noun: str) -> ElementTree.Element:
    """``text`` starts just after the element's opening tag, and may go on past its end."""
    content, end, _ = text.partition(f"</{tag}>")
    try:
        return ElementTree.fromstring(f"<{tag}>{content}{end}")
    except ElementTree.ParseError:
        fault = "is not well-formed XML" if end else "is truncated"
        start = " ".join(content[:80].split())
        raise Malformed(f"{fault} in the {noun} that starts {start!r}. Copy or download it again") from None
