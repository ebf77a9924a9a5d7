"""Mail and subtitles: what was said, without headers and times."""

import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import cast

from addcomp_spark.corpus.compression import Readable, open_unpacked
from addcomp_spark.corpus.decoding import MAX_LINE_BYTES
from addcomp_spark.corpus.formats.base import Malformed
from addcomp_spark.corpus.formats.converted import Converted, Titled, from_extra
from addcomp_spark.corpus.formats.marked_up import html_text
from addcomp_spark.corpus.wrapping import is_wrapped, unwrapped

_SEPARATOR = re.compile(rb"From \S+ .*\d:\d\d.*\d{4}")
_QUOTED = re.compile(r"^(>(?!From ).*|On .*wrote:)$", re.MULTILINE)
_TIME = re.compile(r"<[\d:.]+>")


class Mail(Converted):
    name = "mail"
    endings = ("eml", "mbox")
    signature = re.compile(
        r"(From \S+ .*\d{4}\n[\w-]+|(?i:Message-ID|Return-Path|Delivered-To|MIME-Version)): "
    )
    slowness = 32

    def texts(self, file: Readable, encoding: str) -> Iterator[Titled]:
        content = bytearray()
        with open_unpacked(file) as stream:
            while line := stream.readline(MAX_LINE_BYTES):
                if content and _SEPARATOR.match(line[:1000]):
                    yield self._message(content)
                    content.clear()
                content += line
                if len(content) > MAX_LINE_BYTES:
                    raise Malformed(
                        f"has a message of more than {MAX_LINE_BYTES >> 20} MiB, which is the limit"
                    )
        yield self._message(content)

    def _message(self, content: bytearray) -> Titled:
        message = email.message_from_bytes(content, policy=email.policy.default)
        subject, body = str(message["subject"] or ""), message.get_body(("plain", "html"))
        if body is None:
            return subject, ""
        payload = cast(bytes, body.get_payload(decode=True))
        text = payload.decode(self.options.encoding or "utf-8", "replace")
        with suppress(LookupError, ValueError):  # It may name no character set, or one that does not exist.
            text = payload.decode(body.get_content_charset(""))
        if body.get_content_subtype() == "html":
            return subject, html_text(text)[1]
        text = _QUOTED.sub("", text.replace("\r\n", "\n"))
        return subject, "\n".join(unwrapped(text)) if is_wrapped(text) else text


class Subtitles(Converted):
    name = "subtitles"
    endings = ("srt", "vtt", "ass", "ssa")
    signature = re.compile(r"\s*(WEBVTT\b|\d+\s+[\d:,.]+ --> \d)")
    slowness = 16
    max_bytes = 16 << 20

    def texts(self, file: Readable, encoding: str) -> Iterator[Titled]:
        pysubs2 = from_extra("pysubs2", file)
        try:
            cues = pysubs2.SSAFile.from_string(self.decoded(file, encoding))
        except (pysubs2.exceptions.Pysubs2Error, ValueError):
            raise Malformed("has no subtitles that can be read. Check it, or rename it") from None
        # After a blank line come WebVTT's notes and the next cue's name. Rolling captions repeat each line.
        said = (_TIME.sub("", cue.plaintext).strip().partition("\n\n")[0] for cue in cues if cue.is_text)
        lines = groupby(line.strip() for text in said for line in text.split("\n") if line.strip())
        yield file.name, " ".join(line for line, _ in lines)
