"""Markup that strays into raw text. Entities are decoded, and tags and terminal codes become breaks."""

import html.entities
import re

# Stands where markup was dropped, so that no phrase crosses the place.
BREAK = "\ufffc"

_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,32};)")
_ATTRIBUTE = r"""[\w:-]+\s?=\s?(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)"""
_DROPPED = re.compile(
    "|".join(
        [
            r"<(?i:script|style)\b[^<>]*>[^<]*</(?i:script|style)>",
            r"<!--(?:(?!<!--).)*?-->",
            r"<(?:!(?i:doctype)|\?xml)\s[^<>]*>",
            # The first attribute needs a value, which leaves "a <b and c> d" alone.
            rf"</?[a-zA-Z][\w:-]*+(?:\s+{_ATTRIBUTE}(?:\s+(?:{_ATTRIBUTE}|[\w-]+))*+)?\s*/?>",
            r"\x1b\[[0-?]*[ -/]*[@-~]",  # Colours and cursor movements.
            r"\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)",  # Links and window titles.
            r"\x1b\([0-B]",  # Character sets.
        ]
    )
)
_ENDS_PARAGRAPH = re.compile(r"</?(?:br|p|div|li|tr|td|th|h[1-6]|hr|title|blockquote)[\s/>]", re.IGNORECASE)


def may_have_markup(text: str) -> bool:
    return "&" in text or "<" in text or "\x1b" in text


def without_markup(text: str) -> str:
    """A tag such as <p> or <br> also ends the line."""
    return _DROPPED.sub(_break, _ENTITY.sub(_decoded, text))


def without_markup_traced(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The same, and for each character the span of ``text`` that it came from."""
    origins = [(place, place + 1) for place in range(len(text))]
    for pattern, replacement in ((_ENTITY, _decoded), (_DROPPED, _break)):
        traced, position = [], 0
        for match in pattern.finditer(text):
            whole = origins[match.start()][0], origins[match.end() - 1][1]
            if (new := replacement(match)) != match[0]:
                traced += origins[position : match.start()] + [whole] * len(new)
                position = match.end()
        text, origins = pattern.sub(replacement, text), traced + origins[position:]
    return text, origins


def _decoded(entity: re.Match[str]) -> str:
    """Unlike a browser, this decodes whole names only, and so leaves "R&D&copyright;" alone."""
    name = entity[1]
    if name.startswith("#"):
        return html.unescape(f"&{name}")
    if name in html.entities.html5:
        return html.entities.html5[name]
    return entity[0].replace("amp;", "")


def _break(markup: re.Match[str]) -> str:
    return f"{BREAK}\n" if _ENDS_PARAGRAPH.match(markup[0]) else BREAK
