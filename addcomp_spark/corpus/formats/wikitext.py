"""The running text of a wiki article: no templates, tables, references, pictures, formulas or headings.

Each of those leaves a ``BREAK``. Comments, emphasis and the brackets of links leave none.
"""

import re
from collections.abc import Collection

import mwparserfromhell
import regex
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from addcomp_spark.text.markup import BREAK

_NOT_PROSE = (
    "ref|references|gallery|imagemap|timeline|graph|mapframe|math|chem|ce|hiero|score|source|syntaxhighlight"
    "|pre|templatedata|inputbox|categorytree|includeonly"
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ELEMENT = re.compile(
    rf"<({_NOT_PROSE})(?:\s[^<>]*?)?(?:/\s*>|>(?:[^<]++|<(?!/?\1[\s>]))*+</\1\s*>)", re.IGNORECASE
)
_TEMPLATE_EDGE = re.compile(r"(\{\{)|\}\}")
_TABLE_EDGE = re.compile(rf"\n[ \t:{BREAK}]*(?:(\{{\|)|\|\}})")
_TABLE_ROW = re.compile(rf"\n[ \t{BREAK}]*[|!].*")
# At the ends of a line, a break is needless, and would hide a heading or a list item from the parser.
_OUTER_BREAKS = re.compile(rf"^{BREAK}+|{BREAK}[{BREAK} ]{{0,50}}+$", re.MULTILINE)
_SWITCH = regex.compile(r"__\p{Lu}+(?:_\p{Lu}+)*__")
_EMPHASIS = re.compile(r"(''+)")
_LEFTOVER_TAG = re.compile(r"</?[a-zA-Z]+(?:\s[^<>\n]*=[^<>\n]*)?/?>")
_UNSHOWN = {"file", "image", "media", "category"}
_MEDIA_FILE = re.compile(r"\.(jpe?g|png|gif|svg|tiff?|webp|og[gva]|webm|pdf|djvu|mid|wav)\s*$", re.IGNORECASE)
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_BREAKING_TAGS = {"br", "p", "div", "li", "dd", "dt", "hr", "blockquote"}


def prose(wikitext: str, unshown: Collection[str] = ()) -> str:
    """A paragraph or list item a line. ``unshown`` are the wiki's own words for "file" and "category".

    What is dropped whole goes before parsing. It is most of the markup, so this is several times faster, and
    the parser would take a table or reference with any fault inside for plain text.
    """
    text = _ELEMENT.sub(BREAK, _COMMENT.sub("", f"\n{wikitext}"))
    text = _without_nested(_without_nested(text, _TEMPLATE_EDGE), _TABLE_EDGE)
    # Rows are left where templates open and close their table.
    text = _SWITCH.sub("", _OUTER_BREAKS.sub("", _TABLE_ROW.sub("", text)))
    text = "\n".join(map(_without_emphasis, text.split("\n")))
    return _LEFTOVER_TAG.sub(BREAK, _shown(mwparserfromhell.parse(text), {*_UNSHOWN, *unshown}))


def _without_emphasis(line: str) -> str:
    """Two apostrophes switch italics, three bold, and five both. As in MediaWiki, any others are text."""
    parts = _EMPHASIS.split(line)
    texts, runs = parts[::2], [len(run) for run in parts[1::2]]
    shown = [1 if run == 4 else max(0, run - 5) for run in runs]
    switches = [run - count for run, count in zip(runs, shown, strict=True)]
    italics, bolds = sum(switch != 3 for switch in switches), sum(switch != 2 for switch in switches)
    if italics % 2 and bolds % 2 and 3 in switches:
        # One bold is an apostrophe and italics: best one after a single letter, and else after a word.
        candidates = [index for index, switch in enumerate(switches) if switch == 3]
        shown[min(candidates, key=lambda i: (texts[i][-1:] == " ", texts[i][-2:-1] != " "))] += 1
    return "".join(text + "'" * count for text, count in zip(texts, [*shown, 0], strict=True))


def _without_nested(text: str, edge: re.Pattern[str]) -> str:
    """Drop all between an opening edge (the pattern's group) and its closing one. Unpaired edges stay."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for match in edge.finditer(text):
        if match[1]:
            opened.append(match.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, match.end()))
    cuts = [0, *(cut for span in spans for cut in span), len(text)]
    return BREAK.join(text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))


def _shown(code: Wikicode | None, unshown: set[str]) -> str:
    return "" if code is None else "".join(_shown_node(node, unshown) for node in code.nodes)


def _shown_node(node: nodes.Node, unshown: set[str]) -> str:
    match node:
        case nodes.Text():
            return node.value
        case nodes.Wikilink() if not _is_unshown(node, unshown):
            return _shown(node.text or node.title, unshown)
        case nodes.ExternalLink():
            return _shown(node.title, unshown) or BREAK
        case nodes.Heading():
            return ""
        case nodes.HTMLEntity():
            return node.normalize()
        case nodes.Tag() if (tag := str(node.tag).lower()) != "table":
            edge = "\n" if tag in _BREAKING_TAGS else ""
            return edge + _shown(node.contents, unshown) + edge
    return BREAK


def _is_unshown(link: nodes.Wikilink, unshown: set[str]) -> bool:
    """Pictures, categories and links to other languages appear outside the text."""
    prefix, colon, rest = str(link.title).strip().partition(":")
    if not (prefix and colon):
        return False
    to_other_language = link.text is None and _LANGUAGE_CODE.fullmatch(prefix)
    return bool(prefix.strip().lower() in unshown or _MEDIA_FILE.search(rest) or to_other_language)
