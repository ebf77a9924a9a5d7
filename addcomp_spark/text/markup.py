"""Markup that strays into raw text. Entities are decoded, and tags and terminal codes are dropped."""

import html.entities
import re
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

# Stands where markup was dropped, so that no phrase crosses it.
BREAK = "\ufffc"

_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,32};)")
_ATTRIBUTE = r"""[\w:-]+\s?=\s?(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)"""
# The first attribute needs a value, which leaves "a <b and c> d" alone.
_ATTRIBUTES = rf"(?:\s+{_ATTRIBUTE}(?:\s+(?:{_ATTRIBUTE}|[\w-]+))*+)?\s*"
_TAG = re.compile(
    r"<(?:(?i:script|style)\b[^<>]*>[^<]*</(?i:script|style)>"
    r"|!--(?s:(?!<!--).){0,10000}?-->"
    r"|(?:!(?i:doctype)|\?xml)\s[^<>]*>"
    rf"|/?[a-zA-Z][\w:-]*+{_ATTRIBUTES}/?>)"
)
_BARE_TAG = re.compile(r"<([\w:-]+)\s*>")
# These are markup even if nothing closes them: elements of HTML and of wikis, and language models' markers.
KNOWN_TAG = re.compile(
    r"a|blockquote|body|br|center|code|d[dlt]|div|font|h[1-6r]|head|html|img|li|[ou]l|p|pre|s|span|sup"
    r"|t[dhrt]|table|tbody|title|wbr|gallery|includeonly|math|noinclude|nowiki|onlyinclude|poem|ref"
    r"|references|bos|eos|mask|pad|sep|unk"
)
_MAX_ELEMENT_LENGTH = 10_000
_SCRIPT = re.compile(r"<(script|style)\b[^<>]*>(?:(?!</?(?:script|style)\b).)*+</\1\s*>", re.I | re.S)
# Tags that only change how letters look, as in CO<sub>2</sub>. A power of a number is not joined to it.
_INLINE_TAG = re.compile(
    rf"<(?!(?<=\d<)sup>[\d+−-])/?(?:su[bp]|[ibu]|em|strong|mark|small|italic|bold){_ATTRIBUTES}>", re.I
)
# Colours and cursor movements, links and window titles, and character sets.
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([0-B])")
_ENDS_PARAGRAPH = re.compile(r"</?(?:br|p|div|li|tr|td|th|h[1-6]|hr|title|blockquote)[\s/>]", re.IGNORECASE)


class _Step(NamedTuple):
    sign: str  # Text without it has no match.
    pattern: re.Pattern[str]
    replacement: Callable[[re.Match[str]], str]


class Traced:
    """A text without its markup, which knows where each of its characters came from."""

    def __init__(self, text: str, version: int) -> None:
        # For each step, each replacement's start and end in the new text and then in the old one.
        self._edits: list[list[tuple[int, int, int, int]]] = []
        for step in _STEPS.get(version, ()):
            if step.sign in text:
                edits, shift = [(0, 0, 0, 0)], 0
                for match in step.pattern.finditer(text):
                    if (new := step.replacement(match)) != match[0]:
                        edits.append((match.start() + shift, match.start() + shift + len(new), *match.span()))
                        shift += len(new) - len(match[0])
                self._edits.insert(0, edits)
                text = step.pattern.sub(step.replacement, text)
        self.text = text

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """The span of the original text that gave ``text[start:end]``."""
        for edits in self._edits:
            start, end = _origin(edits, start)[0], _origin(edits, end - 1)[1]
        return start, end


def without_markup(text: str, version: int) -> str:
    """A tag such as <p> or <br> also ends the line."""
    if "&" in text or "<" in text or "\x1b" in text:  # Only a short cut.
        for step in _STEPS.get(version, ()):
            if step.sign in text:
                text = step.pattern.sub(step.replacement, text)
    return text


def unescaped(text: str) -> str:
    """With entities such as &amp; decoded, and tags left as they are."""
    return _ENTITY.sub(_decoded, text) if "&" in text else text


def _origin(edits: list[tuple[int, int, int, int]], position: int) -> tuple[int, int]:
    _, end, old_start, old_end = edits[bisect_right(edits, position, key=lambda edit: edit[0]) - 1]
    if position < end:
        return old_start, old_end
    return old_end + position - end, old_end + position - end + 1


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


def _break_unless_word(tag: re.Match[str]) -> str:
    """List<String> and "press <Enter>" hold words. A tag is known, is closed, or has a line to itself."""
    bare = _BARE_TAG.fullmatch(tag[0])
    if not bare:
        return _break(tag)
    name, text, (start, end) = bare[1], tag.string, tag.span()
    is_type = name.istitle() and len(name) > 3  # List<Table>, but not <P> or <Ref>.
    is_known = KNOWN_TAG.fullmatch(name.lower()) and not is_type
    is_closed = text.find(f"</{name}", end, end + _MAX_ELEMENT_LENGTH) >= 0
    is_alone = text[start - 1 : start] in "\n" and text[end : end + 1] in "\r\n"
    return _break(tag) if is_known or is_closed or is_alone else tag[0]


_ENTITIES, _TERMINAL_CODES = _Step("&", _ENTITY, _decoded), _Step("\x1b", _TERMINAL_CODE, _break)
# By the version of the token rules.
_STEPS = {
    2: (_ENTITIES, _Step("<", _TAG, _break), _TERMINAL_CODES),
    3: (
        _ENTITIES,
        _Step("<", _SCRIPT, _break),
        _Step("<", _INLINE_TAG, lambda tag: ""),
        _Step("<", _TAG, _break_unless_word),
        _TERMINAL_CODES,
    ),
}
