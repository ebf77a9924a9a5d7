"""Ranking the phrases of a run, and choosing among the rows."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.run_rules import normalizer
from addcomp_spark.counting.kinds import SCHEMES, Scheme
from addcomp_spark.counting.reader import Counts
from addcomp_spark.counting.stages import store_kinds
from addcomp_spark.errors import InputError, require_at_least, require_choice
from addcomp_spark.phrases.stage import COMPOSE, MEASURES, RANKING, STORE, store_phrases
from addcomp_spark.storage.locate import PathLike
from addcomp_spark.storage.store import RunStore
from addcomp_spark.vectors.stored import Vectors
from addcomp_spark.vectors.transforms import parse_transform

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# In order of preference: "white house" is not "house white".
PHRASE_KINDS = {scheme.phrase: scheme for scheme in (SCHEMES["nearfar"], SCHEMES["ordinary"])}
# Under ln, two small samples resemble each other just by being sparse, which flatters rare phrases' vectors.
DEFAULT_TRANSFORM = "sqrt"
ADVICE = (COMPOSE, STORE)
SORT_KEYS = ("count", *MEASURES)
# Sorted from the lowest up, since there a low value marks the phrases of interest.
_RISING = ("compositionality", "literal_s", "literal_t", "bound")


def rank_phrases(
    run: PathLike,
    *,
    kind: str | None = None,
    transform: str = DEFAULT_TRANSFORM,
    min_count: int | None = None,
    word: str | None = None,
    advice: str | None = None,
    sort: str = "priority",
    reverse: bool = False,
    top: int | None = None,
    spark: SparkSession | None = None,
) -> pa.Table:
    """A row for each phrase, with idioms, names and terms first (docs/phrases.md).

    The first call counts half of the corpus again and stores the table; later ones need no Spark. ``kind`` is
    ``ordered`` if that is counted, or else ``unordered``. ``advice`` is ``compose`` or ``store``.
    """
    require_choice("sort key", sort, SORT_KEYS)
    for flag, number in (("--min-count", min_count), ("--top", top)):
        require_at_least(flag, number or 0, 0)
    counts = Counts(RunStore.open(run, spark))
    wanted = pc.field("count") >= (min_count or 0)
    if advice is not None:
        wanted &= pc.field("advice") == require_choice("advice", advice, ADVICE)
    if word is not None:
        known = _lexicon_word(counts, word)
        wanted &= (pc.field("s") == known) | (pc.field("t") == known)
    vectors = Vectors(counts, parse_transform(transform))
    table = ranking_table(vectors, choose_scheme(counts, kind)).filter(wanted)
    direction = "ascending" if (sort in _RISING) != reverse else "descending"
    return table.sort_by([(sort, direction), ("id", "ascending")]).slice(0, top or None)


def phrase_evidence(run: PathLike, *, kind: str | None, transform: str) -> dict[str, Any]:
    """The stage's statistics, which hold the tables of evidence."""
    counts = Counts(RunStore.open(run))
    stage = store_phrases(Vectors(counts, parse_transform(transform)), choose_scheme(counts, kind))
    return counts.store.stats(stage)


def ranking_table(vectors: Vectors, scheme: Scheme) -> pa.Table:
    return vectors.counts.store.table(f"{store_phrases(vectors, scheme)}/{RANKING}")


def ranked_kinds(kinds: Collection[str]) -> tuple[str, ...]:
    """Of the kinds that a run counts, those that its default ranking stands on."""
    return next((scheme.kinds for scheme in PHRASE_KINDS.values() if set(scheme.kinds) <= set(kinds)), ())


def choose_scheme(counts: Counts, kind: str | None) -> Scheme:
    """The scheme of a bigram kind that is counted. Its word kinds are counted now if they are missing."""
    if kind is None:
        counted = [name for name in PHRASE_KINDS if counts.has(name)]
        if not counted:
            raise InputError(
                f"{counts.store.root} has no bigrams. Run `addcomp count` again, with ordered or unordered "
                "among its --kinds."
            )
        kind = max(counted, key=lambda name: counts.has(*PHRASE_KINDS[name].kinds))
    scheme = PHRASE_KINDS[require_choice("kind", kind, PHRASE_KINDS)]
    counts.stages(kind)  # Raises, with the remedy.
    store_kinds(counts, [name for name in scheme.kinds if not counts.has(name)])
    return scheme


def _lexicon_word(counts: Counts, text: str) -> str:
    words = normalizer(counts.store)(text)
    if len(words) != 1:
        raise InputError(f"--word takes one word, and {text!r} has {len(words)}.")
    counts.lexicon.id_of(words[0])
    return words[0]
