"""HTML, Markdown and TEI: the text that a reader sees, without scripts, menus, code or headers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from addcomp_spark.corpus.formats.base import Malformed
from addcomp_spark.corpus.formats.converted import Converted, Titled
from addcomp_spark.text.markup import BREAK, unescaped

_PARAGRAPH_END, _INSIDE_WORD = "\u2029", "\0"
_BROKEN_WORD = re.compile(rf"[-¬]? ?{_INSIDE_WORD} ?")
_NOT_DISPLAYED = re.compile(r"(?<![\w-])display\s*:\s*none", re.IGNORECASE)
_PROLOG = r"\s*+(?:(?:<\?.*?\?>|<!--.*?-->)\s*+)*+(?:<!doctype\s+|<)"
# Such as &eacute;. The parser would drop it, since it loads no DTD.
_ENTITY_OF_A_DTD = re.compile(r"&(?!(?i:amp|lt|gt|quot|apos);)\w+;")
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n(?=[\w-]+ ?[:=]|#\s*\w+.*\n\w+:)((?s:.*?))\n(?:\1|\.\.\.) *\n"
)
_FRONT_TITLE = re.compile(r"""^title ?[:=] *["']?(.*?)["']? *$""", re.MULTILINE)
_SITE_MARKUP = re.compile(
    r"""
    \{[%{][^{}\n]*[%}]\}                                # the tags of Jekyll and Hugo
    | \{[:\#.][^{}\n]*\} | ^:::.*                       # the attributes and fences of Pandoc and Docusaurus
    | (?<=[-*+][ ])\[[xX]\](?=[ ]) | \[![A-Za-z]+\](?!\()  # GitHub's ticks and alerts
    | ^import[ ].*[ ]from[ ]["'][^ \n]*$                # MDX
    """,
    re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class Elements:
    """What the elements of a markup language mean. Each is given as `name` or as `parent/name`."""

    titles: str
    dropped: str
    paragraphs: str
    # These stand for something that is not words, which no phrase crosses.
    breaks: str
    spaces: str = ""
    # These are moved out of the sentence that they interrupt.
    notes: str = ""


_HTML = Elements(
    titles="head/title h1",
    dropped="title script style noscript template nav footer button select svg math "
    "iframe rt rp del pre/code sup/a a/sup",
    paragraphs="address article aside blockquote body br caption center dd details div dl dt figcaption "
    "figure form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary "
    "table td th tr ul",
    breaks="img svg math button select input",
)
_TEI = Elements(
    titles="titleStmt/title",
    dropped="teiHeader front back facsimile standOff fw del rdg figDesc formula "
    "choice/sic choice/abbr choice/orig",
    paragraphs="ab byline cell closer dateline div head item l label note opener p s salute signed "
    "speaker stage trailer u",
    breaks="gap formula",
    spaces="lb pb cb w",
    notes="note",
)


class Html(Converted):
    name = "html"
    endings = ("html", "htm", "xhtml")
    signature = re.compile(rf"(?is){_PROLOG}html[\s>]")
    slowness = 8

    def convert(self, text: str) -> Titled:
        return html_text(text)


class Markdown(Converted):
    name = "markdown"
    endings = ("md", "markdown", "mdown", "mdx", "qmd", "rmd")
    slowness = 64
    max_bytes = 16 << 20

    def convert(self, text: str) -> Titled:
        from markdown_it import MarkdownIt
        from mdit_py_plugins.admon import admon_plugin
        from mdit_py_plugins.dollarmath import dollarmath_plugin
        from mdit_py_plugins.footnote import footnote_plugin

        front = _FRONT_MATTER.match(text)
        title = _FRONT_TITLE.search(front[2]) if front else None
        body = _SITE_MARKUP.sub("", text[front.end() :] if front else text)
        parser = MarkdownIt("js-default", {"html": True}).use(footnote_plugin).use(admon_plugin)
        # These options tell formulas from prices.
        strict = dict.fromkeys(("allow_space", "allow_digits", "allow_blank_lines"), False)
        parser.use(dollarmath_plugin, **strict, double_inline=True, renderer=lambda *_: BREAK)
        heading, shown = html_text(parser.render(body))
        return title[1] if title else heading, shown


class Tei(Converted):
    name = "tei"
    endings = ("tei",)
    signature = re.compile(rf"(?is){_PROLOG}(\w+:)?(?-i:TEI|teiCorpus)[\s>.]")
    slowness = 8

    def convert(self, text: str) -> Titled:
        from lxml import etree

        parser = etree.XMLParser(target=_Collector(_TEI), encoding="utf-8", resolve_entities="internal")
        text = _ENTITY_OF_A_DTD.sub(lambda entity: unescaped(entity[0]), text)
        try:
            return etree.fromstring(text.lstrip().encode(), parser)
        except etree.XMLSyntaxError as error:
            raise Malformed(f"is not well-formed XML ({error.msg}). Mend it, or copy it again") from None


def html_text(html: str) -> Titled:
    from lxml import etree

    parser = etree.HTMLParser(target=_Collector(_HTML), encoding="utf-8", huge_tree=True)
    return etree.fromstring(html.encode(errors="replace") or b" ", parser)


class _Collector:
    """Receives lxml's events. Its trees would lose what follows </html>, or 2,000 unclosed tags."""

    def __init__(self, elements: Elements) -> None:
        self._roles: dict[str, set[str]] = {}
        for role, names in vars(elements).items():
            for name in names.split():
                self._roles.setdefault(name, set()).add(role)
        self._title = ""
        self._text: list[str] = []
        self._notes: list[str] = []
        # Of each open element: its name, its roles, the list that takes its text, and where that text starts.
        self._open: list[tuple[str, set[str], list[str], int]] = [("", set(), self._text, 0)]

    def start(self, tag: str, attributes: Mapping[str, Any]) -> None:
        parent, _, parts, _ = self._open[-1]
        name = tag.rpartition("}")[2]
        roles = self._roles.get(name, set()) | self._roles.get(f"{parent}/{name}", set())
        if "notes" in roles and parts is self._text:
            parts = self._notes
        if "paragraphs" in roles:
            parts.append(_PARAGRAPH_END)
        elif "breaks" in roles:
            parts.append(BREAK)
        elif "spaces" in roles:
            parts.append(_INSIDE_WORD if attributes.get("break") == "no" else " ")
        is_hidden = "hidden" in attributes or _NOT_DISPLAYED.search(attributes.get("style", ""))
        if "dropped" in roles or is_hidden or attributes.get("role") == "navigation":
            parts = []
        self._open.append((name, roles, parts, len(parts)))

    def data(self, text: str) -> None:
        name, _, parts, _ = self._open[-1]
        parts.append(text.replace("\n\n", _PARAGRAPH_END) if name == "pre" else text)

    def end(self, tag: str) -> None:
        _, roles, parts, start = self._open.pop()
        if "titles" in roles and not self._title:
            self._title = " ".join("".join(parts[start:]).split())
        if "paragraphs" in roles:
            parts.append(_PARAGRAPH_END)

    def close(self) -> Titled:
        paragraphs = (
            " ".join(each.split()) for each in "".join(self._text + self._notes).split(_PARAGRAPH_END)
        )
        return self._title, _BROKEN_WORD.sub("", "\n".join(filter(None, paragraphs)))
