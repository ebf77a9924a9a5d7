"""Markup that strays into raw text. Entities are decoded, and tags and terminal codes become breaks."""

import html.entities
import re

# Stands where markup was dropped, so that no phrase crosses the place.
BREAK = "\ufffc"

_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,32};)")
_ATTRIBUTE = r"""[\w:-]+\s?=\s?(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)"""
_TAG = re.compile(
    r"<(?:(?i:script|style)\b[^<>]*>[^<]*</(?i:script|style)>"
    r"|!--(?s:(?!<!--).){0,10000}?-->"
    r"|(?:!(?i:doctype)|\?xml)\s[^<>]*>"
    # The first attribute needs a value, which leaves "a <b and c> d" alone.
    rf"|/?[a-zA-Z][\w:-]*+(?:\s+{_ATTRIBUTE}(?:\s+(?:{_ATTRIBUTE}|[\w-]+))*+)?\s*/?>)"
)
# Colours and cursor movements, links and window titles, and character sets.
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([0-B])")
_ENDS_PARAGRAPH = re.compile(r"</?(?:br|p|div|li|tr|td|th|h[1-6]|hr|title|blockquote)[\s/>]", re.IGNORECASE)


def may_have_markup(text: str) -> bool:
    return "&" in text or "<" in text or "\x1b" in text


def without_markup(text: str) -> str:
    """A tag such as <p> or <br> also ends the line."""
    for sign, pattern, replacement in _STEPS:
        if sign in text:
            text = pattern.sub(replacement, text)
    return text


def unescaped(text: str) -> str:
    """With entities such as &amp; decoded, and tags left as they are."""
    return _ENTITY.sub(_decoded, text) if "&" in text else text


def without_markup_traced(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The same, and for each character the span of ``text`` that it came from."""
    origins = [(place, place + 1) for place in range(len(text))]
    for _, pattern, replacement in _STEPS:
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


_STEPS = (("&", _ENTITY, _decoded), ("<", _TAG, _break), ("\x1b", _TERMINAL_CODE, _break))
