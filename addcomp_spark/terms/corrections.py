"""What a user has typed: terms to keep, terms to drop, and phrases to count. The latest edit wins.

The lists are kept as typed, in the manifest's record of a stage that needs no other. So nothing that is
computed can clear them, and the manifest's copy protects them.
"""

from collections.abc import Collection
from typing import NamedTuple

from addcomp_spark.corpus.run_rules import normalizer, run_rules
from addcomp_spark.counting.phrase_lists import phrase_words
from addcomp_spark.errors import InputError, some_of
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore, Stage, digest

_LISTS = "keep", "drop", "list"


class Corrections(NamedTuple):
    """Under the run's token rules, with a space between the words. The glossary takes single words too."""

    keep: set[str]
    drop: set[str]
    listed: set[str]


def read_corrections(store: RunStore) -> Corrections:
    keep, drop, listed = (set(_normalised(store, typed)) for typed in _typed(store).values())
    return Corrections(keep - drop, drop, listed)


def kept_as_typed(store: RunStore) -> dict[str, str]:
    """Each kept term as the user typed it, with its punctuation."""
    return {
        term: max(sorted(typed), key=len) for term, typed in _normalised(store, _typed(store)["keep"]).items()
    }


def kept_with_breaks(store: RunStore) -> dict[str, str]:
    """Those such as "Marsh & Sons", which are counted across breaks."""
    rules = run_rules(store).rules
    return {term: typed for term, typed in kept_as_typed(store).items() if rules.has_inner_break(typed)}


def record_corrections(
    store: RunStore, *, keep: Collection[str] = (), drop: Collection[str] = (), listed: Collection[str] = ()
) -> None:
    new_keep, new_drop, new_listed = (_normalised(store, typed) for typed in (keep, drop, listed))
    if both := sorted(new_keep.keys() & new_drop.keys()):
        raise InputError(f"These are listed both to keep and to drop: {some_of(both)}")
    with store.writing():
        old_keep, old_drop, old_listed = (_normalised(store, typed) for typed in _typed(store).values())
        merged = (
            _without(old_keep, new_drop) | new_keep,
            _without(old_drop, new_keep | _without(new_listed, old_listed)) | new_drop,
            old_listed | new_listed,
        )
        lists = {name: sorted(set().union(*own.values())) for name, own in zip(_LISTS, merged, strict=True)}
        if lists != _typed(store):
            stage = Stage(layout.CORRECTIONS, "Saving your lists", {"lists": digest(lists)}, is_quiet=True)
            store.ensure(stage, lambda _: lists, overwrite=True)


def _typed(store: RunStore) -> dict[str, list[str]]:
    stats = store.stats(layout.CORRECTIONS) if store.has(layout.CORRECTIONS) else {}
    return {name: stats.get(name, []) for name in _LISTS}


def _normalised(store: RunStore, typed: Collection[str]) -> dict[str, set[str]]:
    """From each phrase's words to the ways in which it was typed."""
    found: dict[str, set[str]] = {}
    if typed:
        normalize = normalizer(store)
        for text in typed:
            found.setdefault(" ".join(phrase_words(text, normalize)), set()).add(text)
    return found


def _without(phrases: dict[str, set[str]], others: Collection[str]) -> dict[str, set[str]]:
    return {phrase: typed for phrase, typed in phrases.items() if phrase not in others}
