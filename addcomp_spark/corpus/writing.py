"""The task that reads batches of text and writes their token blocks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import BlockOutline, TextBlock
from addcomp_spark.corpus.fields import concatenated, shortened
from addcomp_spark.corpus.formats.columns import with_id_and_title
from addcomp_spark.corpus.numbering import RecordStarts, to_block
from addcomp_spark.corpus.options import AUTO, CorpusOptions
from addcomp_spark.corpus.passages import Passage
from addcomp_spark.corpus.sampling import sample_sentences
from addcomp_spark.corpus.splits import Batch
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.storage.attempts import TaskFolder
from addcomp_spark.text import spacing
from addcomp_spark.text.rules import Rules, Tokenization, language_code

_BETWEEN_PASSAGES = b"\n\n"


@dataclass(frozen=True)
class Written:
    """What the driver needs to know of a block."""

    position: tuple[int, ...]
    file_name: str
    sources: list[str]
    tokens: int
    sentences: int
    documents: int
    has_upper_case: bool  # in its words
    has_capitals: bool  # in its text
    has_breaks: bool
    is_unspaced: bool
    damaged_lines: Counter[str] = field(default_factory=Counter)
    textless_records: Counter[str] = field(default_factory=Counter)


def write_blocks(batches: Sequence[Batch], folder: TaskFolder, name: str | None = None) -> list[Written]:
    """``name`` is every record's file, for a corpus whose files are only temporary."""
    return [_write(block, passages, folder, name) for block, passages in read_blocks(batches, name)]


def read_blocks(
    batches: Sequence[Batch], name: str | None = None
) -> Iterator[tuple[TextBlock, list[Passage]]]:
    for batch in batches:
        for passages in batch.blocks():
            format_ = passages[0].source.format
            options = format_.options
            lines = _BETWEEN_PASSAGES.join(passage.lines for passage in passages)
            block = to_block(lines, rules_for(format_.tokenization, options), _records(passages, name))
            yield sample_sentences(block, options.sample, options.seed), passages


def rules_for(tokenization: Tokenization, options: CorpusOptions) -> Rules:
    language = language_code(options.language)
    if options.lemmatize and language == CorpusOptions.language:  # French lemmas need French elision.
        language = options.lemmatize
    needs_segmenter = tokenization is Tokenization.RAW and language in spacing.LANGUAGES
    segmenter = spacing.SEGMENTER if needs_segmenter else None
    return Rules(tokenization, options.keep_case, options.lemmatize, language, segmenter)


def word_stats(
    blocks: Sequence[Written], tokenization: Tokenization, options: CorpusOptions
) -> dict[str, Any]:
    """What a run records of its words, and ``run_rules`` reads."""
    return {
        "tokenization": tokenization.value,
        "rules": rules_for(tokenization, options).to_json(),
        "has_upper_case": any(block.has_upper_case for block in blocks),
        "has_capitals": any(block.has_capitals for block in blocks),
        "has_breaks": any(block.has_breaks for block in blocks),
    }


def _records(passages: Sequence[Passage], name: str | None) -> RecordStarts:
    offsets: list[int] = []
    rows, start = [], 0
    for passage in passages:
        offsets += [start + offset for offset in passage.text.offsets]
        start += len(passage.lines) + len(_BETWEEN_PASSAGES)
        # A file's name may hold bytes that are not UTF-8.
        file = name or str(passage.source.file).encode(errors="replace").decode()
        _, group, number = passage.position
        # The rows of temporary files are numbered as they are stored, so that an update's come last.
        chunk = 0 if name else group << 32 | number
        rows.append({"file": file, "chunk": chunk, "is_typed": passage.source.format.is_typed})
    sizes = [len(passage.text.offsets) for passage in passages]
    continues = np.zeros(len(offsets), bool)
    firsts = np.cumsum(sizes) - sizes
    continues[firsts[[passage.text.continues and passage.position[2] > 0 for passage in passages]]] = True
    records = pa.Table.from_pylist(rows).take(np.repeat(np.arange(len(rows)), sizes))
    id_column = passages[0].source.format.options.id_column
    fields = shortened(concatenated([with_id_and_title(each.text.fields, id_column) for each in passages]))
    return RecordStarts(np.array(offsets), records.append_column("continues", pa.array(continues)), fields)


def _write(block: TextBlock, passages: list[Passage], folder: TaskFolder, name: str | None) -> Written:
    file = folder.new_file()
    if len(block.records):
        block.write(file)
    damaged: Counter[str] = Counter()
    textless: Counter[str] = Counter()
    for passage in passages:
        damaged[str(passage.source.file)] += passage.damaged_lines
        textless[str(passage.source.file)] += passage.text.textless_records
    written = describe(block, passages[0].position, file.name)
    if written.is_unspaced and passages[0].source.format.options.format == AUTO:
        files = [each.source.file for each in passages if spacing.is_unspaced(each.lines.decode())]
        raise InputError(f"In {name or some_of(files or written.sources)} {spacing.ADVICE}.")
    return replace(written, damaged_lines=+damaged, textless_records=+textless)  # Without the zeros.


def describe(block: TextBlock | BlockOutline, position: tuple[int, ...], file_name: str) -> Written:
    return Written(
        position=position,
        file_name=file_name,
        sources=block.records["file"].unique().to_pylist(),
        tokens=int(block.sentence_lengths.sum()),
        sentences=len(block.sentence_lengths),
        documents=len(block.document_lengths),
        has_upper_case=_has_upper_case(block.words),
        has_capitals=_has_upper_case(block.spellings),
        has_breaks=bool(block.breaks.any()),
        is_unspaced=_are_clauses(block.words),
    )


def _are_clauses(words: pa.Array) -> bool:
    """Whether many distinct words are long runs of a script without spaces."""
    long = words.filter(pc.greater_equal(pc.binary_length(words), 3 * spacing.RUN_LENGTH))
    return 10 * sum(map(spacing.is_unspaced, long.to_pylist())) > len(words)


def _has_upper_case(strings: pa.Array) -> bool:
    """ASCII is tried first, since its case is far quicker to change."""
    if not pc.ascii_lower(strings).equals(strings):
        return True
    others = strings.filter(pc.invert(pc.string_is_ascii(strings)))
    return not pc.utf8_lower(others).equals(others)
