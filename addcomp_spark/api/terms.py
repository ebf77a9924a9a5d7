"""Finding a run's terms, choosing among them, and merging them in new text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.corpus.run_rules import normalizer, run_rules
from addcomp_spark.counting.phrase_lists import MAX_WORDS, PhraseList, listed_words, read_phrases
from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.documents.table import Where
from addcomp_spark.engine.text_columns import with_column_from_text
from addcomp_spark.errors import InputError, name_list, require_at_least, require_choice, some_of
from addcomp_spark.model.segmenter import Segmenter
from addcomp_spark.model.term_matcher import written_forms
from addcomp_spark.phrases.stored import FOUND, with_figures
from addcomp_spark.phrases.verdict import VERDICTS
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike, Session, locate
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.corrections import record_corrections
from addcomp_spark.terms.stage import store_terms
from addcomp_spark.terms.stored import TYPES, kept_terms
from addcomp_spark.terms.within import terms_within

# Repeats that take up this share of the corpus get a warning.
_REPEAT_WARNING_SHARE = 0.01


def find_terms(
    run: PathLike,
    *,
    types: str | Sequence[str] = TYPES,
    word: str | None = None,
    verdict: str | None = None,
    where: Where = None,
    min_count: int | None = None,
    top: int | None = None,
    max_words: int | None = None,
    keep: PhraseList | None = None,
    drop: PhraseList | None = None,
    theory: bool = False,
    spark: Session = None,
) -> pa.Table:
    """A row for each name, term and idiom of the run's corpus, best first (docs/terms.md).

    The first call searches the corpus and stores the list. ``keep`` and ``drop`` are files or lists of
    phrases. They change the stored list, and so do ``max_words`` and a ``min_count`` below the list's own.
    ``theory`` or a ``verdict`` fills the columns from ``verdict`` on, which are null until then.
    ``where`` keeps the terms of some documents, with their counts there.
    """
    store = RunStore.open(run, spark)
    wanted = _TermFilter.checked(store, types, word, min_count, top)
    if max_words is not None:
        require_at_least("--max-words", max_words, 2)
        if max_words > MAX_WORDS:
            raise InputError(f"--max-words must be at most {MAX_WORDS}, not {max_words}.")
    if verdict is not None:
        require_choice("verdict", verdict, VERDICTS)
    corpus = None if where is None else Subcorpus.of(store, where)
    was_judged, is_first_search = store.has(FOUND), not store.has(layout.TERMS)
    is_edited = keep is not None or drop is not None
    if is_edited:
        _edit(store, keep, drop)
    terms = store_terms(store, wanted.min_count, max_words and int(max_words))
    _warn_of_gaps(store)
    _warn_of_repeats(store, is_first_search)
    is_outdated = was_judged and (is_edited or not store.has(FOUND))
    if theory or is_outdated or (verdict and not was_judged):
        from addcomp_spark.api.phrases import judge_phrases  # Reading a list needs no Numba.

        judge_phrases(store)
    if corpus:
        terms = terms_within(corpus, terms)
    if verdict is None:
        return with_figures(store, wanted.apply(terms))
    return wanted.apply(with_figures(store, terms).filter(pc.field("verdict") == verdict))


def open_segmenter(
    run: PathLike,
    *,
    types: str | Sequence[str] = TYPES,
    min_count: int | None = None,
    top: int | None = None,
    spark: Session = None,
) -> Segmenter:
    """What merges the terms that ``find_terms`` lists with the same arguments, and all that were kept.

    ``run`` may also be a model's file, which merges the terms that it holds.
    """
    if is_model_file(run, spark):
        from addcomp_spark.loading import load_model

        if (types, min_count, top) != (TYPES, None, None):
            raise InputError("A model merges all of its terms. To choose among them, name its run.")
        return load_model(str(locate(run, spark))).segmenter
    store = RunStore.open(run, spark)
    wanted = _TermFilter.checked(store, types, None, min_count, top)
    terms = wanted.apply(store_terms(store, wanted.min_count))
    store.warn_of_gaps()
    return segmenter_of(store, pa.concat_tables([terms, kept_terms(store)]))


def is_model_file(path: PathLike, spark: Session = None) -> bool:
    entry = locate(path, spark).stat()
    return entry is not None and not entry.is_folder


def segmenter_of(store: RunStore, terms: pa.Table) -> Segmenter:
    gains = dict(zip(terms["term"].to_pylist(), terms["gain"].to_pylist(), strict=True))
    written = written_forms(terms["term"].to_pylist(), terms["surface"].to_pylist())
    return Segmenter(run_rules(store).rules, gains, with_column_from_text, written)


@dataclass(frozen=True)
class _TermFilter:
    types: list[str]
    words: list[str]
    min_count: int | None
    top: int | None

    @staticmethod
    def checked(
        store: RunStore, types: str | Sequence[str], word: str | None, min_count: int | None, top: int | None
    ) -> _TermFilter:
        require_at_least("--top", top or 0, 0)
        if min_count is not None:
            require_at_least("--min-count", min_count, 2)
        words = normalizer(store)(word or "")
        if word is not None and not words:
            raise InputError(f"--word takes a word, and {word!r} holds none.")
        return _TermFilter(
            name_list("type", types, TYPES), words, min_count and int(min_count), int(top) if top else None
        )

    def apply(self, terms: pa.Table) -> pa.Table:
        terms = terms.filter(pc.field("type").isin(self.types) & (pc.field("count") >= (self.min_count or 0)))
        if self.words:
            padded = pc.binary_join_element_wise("", terms["term"], "", " ")
            terms = terms.filter(pc.match_substring(padded, f" {' '.join(self.words)} "))
        return terms.slice(0, self.top)


def _edit(store: RunStore, keep: PhraseList | None, drop: PhraseList | None) -> None:
    from addcomp_spark.pipeline import Job, take_steps  # It imports every stage.

    to_keep, to_drop = ({} if phrases is None else read_phrases(phrases) for phrases in (keep, drop))
    kept = {" ".join(words) for words in listed_words(to_keep, normalizer(store), min_words=1)}
    listed_words(to_drop, normalizer(store), min_words=1)
    with store.writing():
        record_corrections(store, keep=to_keep.values(), drop=to_drop.values())
        take_steps(store, ["lists"], Job())
    table = kept_terms(store).filter(pc.field("count") == 0)
    if unseen := sorted(kept.intersection(table["term"].to_pylist())):
        progress.log.warning("%d of %d listed terms never occur: %s", len(unseen), len(kept), some_of(unseen))


def _warn_of_gaps(store: RunStore) -> None:
    store.warn_of_gaps()
    if not run_rules(store).has_capitals:
        progress.log.info("The corpus has no capitals, so no term is typed as a name.")


def _warn_of_repeats(store: RunStore, is_first_search: bool) -> None:
    """Much repetition gets a warning every time, and a little is mentioned once."""
    if repeats := store.stats(layout.TERMS)["repeats"]:
        is_much = repeats["words"] >= _REPEAT_WARNING_SHARE * store.stats(layout.TOKENS)["tokens"]
        others = f", and {repeats['sentences'] - 1:,} more repeat too" * (repeats["sentences"] > 1)
        message = "One sentence repeats %s times (%r)%s. Each weighs as one in the ranking."
        if is_much or is_first_search:
            say = progress.log.warning if is_much else progress.log.info
            say(message, f"{repeats['copies']:,}", repeats["example"], others)
