"""What the formats with tags and annotations share."""

import re

from addcomp_spark.corpus.formats.base import LABEL_NAMES
from addcomp_spark.text.markup import BREAK, unescaped

# WikiExtractor leaves the quotes inside a title as they are.
_ATTRIBUTE = re.compile(r"""\b(\w+)="(.{0,1000}?)"(?=\s+[\w:.-]+=|\s*/?>)""")


def as_punctuation(token: str) -> str:
    """A token that is tagged as punctuation. One such as -LRB- would be taken for a word."""
    return BREAK if not token or any(map(str.isalnum, token)) else token


def tag_label(tag: str) -> str:
    """What an opening tag such as <doc id="12" title="Tea"> calls its document."""
    attributes = dict(_ATTRIBUTE.findall(tag))
    return unescaped(next((attributes[name] for name in LABEL_NAMES if attributes.get(name)), ""))
