"""What the user is told of how a corpus is read."""

from collections import Counter
from collections.abc import Sequence

from addcomp_spark.corpus.options import AUTO, CorpusOptions
from addcomp_spark.corpus.sources import Source
from addcomp_spark.progress import log
from addcomp_spark.text import spacing
from addcomp_spark.text.rules import Tokenization, language_code


def count_formats(sources: Sequence[Source]) -> dict[str, int]:
    """Files by format. The two layouts of raw text count as `text`."""
    names = (source.format.name for source in sources)
    return dict(Counter("text" if name in ("lines", "wrapped") else name for name in names))


def announce(sources: Sequence[Source], options: CorpusOptions) -> None:
    formats = ", ".join(f"{name} ({_files(count)})" for name, count in count_formats(sources).items())
    log.info("Format: %s%s", formats, "; --format names another" if options.format == AUTO else "")
    choices = Counter(source.format.choice for source in sources if source.format.choice)
    for choice, count in choices.items():
        is_for_all = count == len(sources)
        log.info("%s", choice if is_for_all else f"In {_files(count)}, {choice[0].lower()}{choice[1:]}")
    has_raw_text = any(source.format.tokenization is Tokenization.RAW for source in sources)
    if has_raw_text and language_code(options.language) in spacing.LANGUAGES:
        spacing.word_breaker()  # Its absence is reported before any work starts.
        log.info("ICU finds the words of this language (--format tokens takes text that is pre-segmented)")
    if options.text_column and not any(source.format.has_columns for source in sources):
        log.warning("--text-column has no effect: no file was read as a table")


def _files(count: int) -> str:
    return "1 file" if count == 1 else f"{count:,} files"
