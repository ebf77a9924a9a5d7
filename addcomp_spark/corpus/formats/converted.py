"""What PDF, Word, HTML and the like share: a library turns the whole file into text."""

import importlib
import json
from collections.abc import Iterator
from types import ModuleType
from typing import ClassVar

from addcomp_spark.corpus import decoding
from addcomp_spark.corpus.compression import Readable, read_whole
from addcomp_spark.corpus.formats.base import Document, Format
from addcomp_spark.corpus.formats.gutenberg import without_licence
from addcomp_spark.errors import InputError
from addcomp_spark.text.sentences import split_sentences

# A document's title, and its text with a paragraph on each line.
Titled = tuple[str, str]


class Converted(Format):
    is_sequential = True
    max_bytes: ClassVar[int] = decoding.MAX_LINE_BYTES

    def convert(self, text: str) -> Titled:
        raise NotImplementedError

    def texts(self, file: Readable, encoding: str) -> Iterator[tuple[str, str | None]]:
        """The file's documents, and None for each part that is passed over. Most need only ``convert``."""
        title, text = self.convert(self.decoded(file, encoding))
        yield title.strip() or file.name, without_licence(text)

    def decoded(self, file: Readable, encoding: str) -> str:
        text = decoding.decoded(read_whole(file, self.max_bytes), encoding)
        if decoding.UNDECODED in text and self.options.encoding is None:
            raise decoding.refuse_damage(file, encoding)
        return text.replace(decoding.UNDECODED, "\ufffd")

    def records(self, file: Readable, encoding: str) -> Iterator[bytes]:
        """Each document as a line of JSON, which is what ``documents`` is given."""
        for titled in self.texts(file, encoding):
            yield json.dumps(titled, ensure_ascii=False).encode(errors="replace") + b"\n"

    def documents(self, chunk: str) -> Iterator[Document]:
        for title, text in map(json.loads, filter(None, chunk.split("\n"))):
            yield Document(None if text is None else split_sentences([text], self.options.language), title)


def from_extra(module: str, file: Readable) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(
            f"{file} needs the readers of documents, on every machine that reads the corpus: "
            "pip install 'addcomp-spark[documents]'."
        ) from None
