"""The token rules that a stored run was made with, which its queries follow."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from addcomp_spark.storage import layout
from addcomp_spark.text.rules import Rules

if TYPE_CHECKING:
    from addcomp_spark.storage.store import RunStore


@dataclass(frozen=True)
class RunRules:
    rules: Rules
    has_breaks: bool
    has_capitals: bool


def run_rules(store: RunStore) -> RunRules:
    stats = store.require(layout.TOKENS, "Run `addcomp count` to its end first.").stats
    rules = replace(Rules.from_json(stats["rules"]), lower_queries=not stats["has_upper_case"])
    return RunRules(rules, stats["has_breaks"], stats["has_capitals"])


def normalizer(store: RunStore) -> Callable[[str], list[str]]:
    """A function from a user's word or phrase to the tokens that it would be in this run's corpus."""
    return run_rules(store).rules.words
