"""The words and terms that go with a word or a phrase."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.counting.association import signed_g_squared
from addcomp_spark.counting.reader import Counts
from addcomp_spark.documents.block_index import indices_in
from addcomp_spark.documents.frequencies import count_texts
from addcomp_spark.documents.matcher import Matcher
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.documents.table import Where
from addcomp_spark.errors import require_at_least, require_choice
from addcomp_spark.exploring.absence import explain_absence
from addcomp_spark.exploring.cooccurrences import count_cooccurrences
from addcomp_spark.exploring.patterns import Pattern
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike, Session
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.stored import read_terms

DEFAULT_COLLOCATES = 20
MEASURES = {"logdice": "log_dice", "llr": "llr"}
SIDES = {"both": "together", "before": "before", "after": "after"}
# One co-occurrence may always be an accident.
_MIN_TOGETHER = 2
# The G² that chance exceeds one time in twenty.
_MIN_LLR = 3.84
# A word or a term is left out if this share of its co-occurrences are inside one longer term.
_ABSORBED = 0.8


def find_collocates(
    run: PathLike,
    text: str,
    *,
    top: int | None = DEFAULT_COLLOCATES,
    where: Where = None,
    by: str = "logdice",
    side: str = "both",
    window: int | None = None,
    spark: Session = None,
) -> pa.Table:
    """The words and terms that stand near a word, a phrase or a pattern more often than by chance.

    A row has ``text``, its counts ``before``, ``after`` and ``together``, its ``count`` in all the chosen
    documents, ``log_dice`` and ``llr``. The strongest come first. ``window`` is in words, and is the run's
    own unless you say so.
    """
    corpus = Subcorpus.of(RunStore.open(run, spark), where)
    return collocates_in(corpus, Pattern.parse(corpus.store, text), top, by, side, window)


def collocates_in(
    corpus: Subcorpus,
    pattern: Pattern,
    top: int | None = DEFAULT_COLLOCATES,
    by: str = "logdice",
    side: str = "both",
    window: int | None = None,
) -> pa.Table:
    require_at_least("--top", top or 0, 0)
    measure, column = (
        MEASURES[require_choice("measure", by, MEASURES)],
        SIDES[require_choice("side", side, SIDES)],
    )
    counts = Counts(corpus.store)
    window = counts.window if window is None else window
    require_at_least("--window", window, 1)
    if not corpus.store.has(layout.TERMS):
        progress.log.info("The run has no terms yet. `addcomp terms RUN` adds them to the collocates.")
    terms = corpus.store.load(_Terms)
    table, uses = count_cooccurrences(corpus, pattern, int(min(window, counts.tokens)), terms.matcher)
    if not uses:
        progress.log.warning("%s", explain_absence(corpus, pattern))
    tokens_near = table[column].filter(pc.invert(pc.match_substring(table["text"], " "))).to_numpy().sum()
    table = table.filter(pc.field(column) >= _MIN_TOGETHER).combine_chunks()
    near, overall = table[column].to_numpy(), _counts(corpus, terms.table, table["text"].combine_chunks())
    # A window may hold a word several times, but a pair cannot be commoner than either of its members.
    log_dice = 14 + np.log2(2 * np.minimum(near, uses) / (uses + overall))
    llr = signed_g_squared(near, overall, tokens_near, corpus.tokens)
    table = pa.table(
        [*table.columns, overall, log_dice, llr], [*table.column_names, "count", "log_dice", "llr"]
    )
    table = _without_absorbed(table.filter(llr >= _MIN_LLR), column)
    return table.sort_by([(measure, "descending"), ("text", "ascending")]).slice(0, int(top) if top else None)


class _Terms:
    def __init__(self, store: RunStore) -> None:
        self.table = read_terms(store)
        self.matcher = Matcher(self.table["term"].combine_chunks())


def _counts(corpus: Subcorpus, terms: pa.Table, texts: pa.Array) -> np.ndarray:
    """How often each text occurs in all the chosen documents."""
    store = corpus.store
    if not corpus.is_whole:
        return count_texts(corpus, texts).counts
    has_vocabulary = store.has(layout.VOCABULARY)
    words = store.table(layout.VOCABULARY if has_vocabulary else layout.LEXICON)
    known = pa.concat_arrays([words["word"].combine_chunks(), terms["term"].combine_chunks()])
    indices = indices_in(texts, known)
    counts = np.append(words["count"], terms["count"])[indices]
    if (is_rare := indices < 0).any():
        # A collocate occurs twice at least, and the vocabulary has every word that occurs more often.
        counts[is_rare] = (
            _MIN_TOGETHER if has_vocabulary else count_texts(corpus, texts.filter(is_rare)).counts
        )
    return counts


def _without_absorbed(table: pa.Table, side: str) -> pa.Table:
    """So that `myocardial infarction` does not bring `myocardial` and `infarction` with it."""
    near = dict(zip(table["text"].to_pylist(), table[side].to_pylist(), strict=True))
    absorbed = set()
    for term in table["text"].filter(pc.match_substring(table["text"], " ")).to_pylist():
        words, count = term.split(" "), near[term]
        parts = {" ".join(words[i:j]) for j in range(len(words) + 1) for i in range(j)} - {term}
        absorbed |= {part for part in parts if part in near and count >= _ABSORBED * near[part]}
    return table.filter(pa.array([text not in absorbed for text in near], pa.bool_()))
