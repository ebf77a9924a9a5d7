"""The verdict on any phrase, and the ranking of a run's bigrams."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.kinds import SCHEMES
from addcomp_spark.counting.phrase_lists import MAX_WORDS, phrase_words
from addcomp_spark.counting.reader import Counts
from addcomp_spark.embeddings.term_weights import term_weights
from addcomp_spark.errors import InputError, require_at_least, require_choice
from addcomp_spark.model.model import Model
from addcomp_spark.model.requests import require_text
from addcomp_spark.phrases.bigrams import PHRASE_KINDS, default_kind
from addcomp_spark.phrases.contexts import SCHEME
from addcomp_spark.phrases.evidence import noise_tables
from addcomp_spark.phrases.explanation import explanation
from addcomp_spark.phrases.measure import ContextVectors
from addcomp_spark.phrases.ranking import SORT_KEYS, ranking
from addcomp_spark.phrases.single import Phrase
from addcomp_spark.phrases.stage import store_prerequisites, stored_contexts
from addcomp_spark.phrases.stored import FOUND, TRANSFORM
from addcomp_spark.phrases.verdict import VERDICTS
from addcomp_spark.run import Run
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike, Session
from addcomp_spark.storage.store import ReadOnlyStore, RunStore
from addcomp_spark.terms.stage import store_terms
from addcomp_spark.vectors.transforms import parse_transform

DEFAULT_CONTEXTS = 10


def explain_phrase(
    run: PathLike,
    phrase: str,
    *,
    top: int | None = DEFAULT_CONTEXTS,
    model: Model | None = None,
    spark: Session = None,
) -> dict[str, Any]:
    """The ``verdict`` on any phrase that occurs, its ``reason``, and the figures of docs/phrases.md.

    ``neighbours`` are those of its own vector, and ``composed_neighbours`` those of the sum of its words'.
    ``under_predicted`` and ``over_predicted`` each list the ``top`` contexts that the sum gets most wrong.
    ``model`` is the run's, if you have loaded it already.
    """
    require_at_least("--top", top or 0, 0)
    store = RunStore.open(run, spark)
    words = phrase_words(require_text(phrase), normalizer(store))
    if not 2 <= len(words) <= MAX_WORDS:
        raise InputError(
            f"A phrase has 2 to {MAX_WORDS} words, and {phrase!r:.60} has {len(words)}. "
            "To list the phrases that hold a word, use --word."
        )
    if not (store.has(layout.WORD_HALF) and store.has(layout.TERMS)) and _is_writable(store):
        store_prerequisites(Counts(store))
        store_terms(store)
    return explanation(Phrase.occurring(Counts(ReadOnlyStore.of(store)), words), top, model)


def explain_term(
    run: PathLike, text: str, *, top: int | None = DEFAULT_CONTEXTS, spark: Session = None
) -> dict[str, Any]:
    """The answer of ``explain_phrase``. For a term, it has the columns of ``find_terms`` and a ``rank``."""
    return explain_phrase(run, text, top=top, spark=spark)


def rank_phrases(
    run: PathLike,
    *,
    kind: str | None = None,
    min_count: int | None = None,
    word: str | None = None,
    verdict: str | None = None,
    sort: str = "priority",
    reverse: bool = False,
    top: int | None = None,
    spark: Session = None,
) -> pa.Table:
    """A row for each frequent or listed bigram, with idioms, names and terms first (docs/phrases.md).

    The first call measures and stores them; later ones need no Spark. ``kind`` is ``ordered`` if that is
    counted, or else ``unordered``.
    """
    require_choice("sort key", sort, SORT_KEYS)
    for flag, number in (("--min-count", min_count), ("--top", top)):
        require_at_least(flag, number or 0, 0)
    counts = Counts(RunStore.open(run, spark))
    wanted = pc.field("count") >= (min_count or 0)
    if verdict is not None:
        wanted &= pc.field("verdict") == require_choice("verdict", verdict, VERDICTS)
    if word is not None:
        known = _lexicon_word(counts, word)
        wanted &= (pc.field("s") == known) | (pc.field("t") == known)
    kind = _choose_kind(counts, kind)
    judge_phrases(counts.store)
    return ranking(counts, kind, sort, reverse).filter(wanted).slice(0, top or None)


def phrase_evidence(run: PathLike, *, kind: str | None = None, transform: str = TRANSFORM) -> dict[str, Any]:
    """How noise and the bound go with the count, for the frequent bigrams. It is worked out at each call."""
    parsed, counts = parse_transform(transform), Counts(RunStore.open(run))
    kind = _choose_kind(counts, kind)
    judge_phrases(counts.store)
    if (contexts := stored_contexts(counts, FOUND)) is None:
        raise InputError(f"{counts.store.root} has no measured phrases, and is read-only.")
    phrases = ranking(counts, kind).filter(~pc.field("listed")).sort_by("id")
    tables = noise_tables(ContextVectors(counts, contexts, parsed), phrases)
    return {"kind": kind, "transform": parsed.name, "phrases": len(phrases), **tables}


def blended_vector(
    run: PathLike,
    phrase: str,
    *,
    kind: str | None = None,
    transform: str = TRANSFORM,
    spark: Session = None,
) -> np.ndarray:
    """weight · natural + (1 − weight) · composed, with the model's weight, as in ``Run.vector``."""
    counts = Counts(RunStore.open(run, spark))
    kind = _choose_kind(counts, kind)
    text = " ".join(phrase_words(phrase, normalizer(counts.store)))
    (weight,) = term_weights(counts.store, pa.chunked_array([[text]]))
    if np.isnan(weight):
        raise InputError(
            f"The weight is the model's, and {counts.store.root} has none. Run `addcomp embed RUN`."
        )
    scheme = next(scheme.name for scheme in SCHEMES.values() if scheme.phrase == kind)
    opened = Run(counts.store.root)
    natural = opened.vector(phrase, kind=kind, transform=transform)
    return weight * natural + (1 - weight) * opened.composed_vector(
        phrase, scheme=scheme, transform=transform
    )


def judge_phrases(store: RunStore) -> None:
    """Store the verdicts and all that they need. A read-only run that lacks them goes without."""
    from addcomp_spark.pipeline import Job, take_steps  # It imports every stage.

    if store.has(FOUND) or _is_writable(store):
        take_steps(store, ["verdicts"], Job())


def _is_writable(store: RunStore) -> bool:
    with store.writing() as writer:
        return writer is not None


def _choose_kind(counts: Counts, kind: str | None) -> str:
    if kind is None:
        kind = default_kind(counts)
    if require_choice("kind", kind, PHRASE_KINDS) != SCHEME.phrase:
        counts.stages(kind)  # Raises, with the remedy.
    return kind


def _lexicon_word(counts: Counts, text: str) -> str:
    words = normalizer(counts.store)(text)
    if len(words) != 1:
        raise InputError(f"--word takes one word, and {text!r} has {len(words)}.")
    counts.lexicon.id_of(words[0])
    return words[0]
