"""The token rules that a stored run was made with, which its queries follow."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from addcomp_spark.storage import layout
from addcomp_spark.text.rules import Rules, Tokenization

if TYPE_CHECKING:
    from addcomp_spark.storage.store import RunStore


@dataclass(frozen=True)
class RunRules:
    """A run of format 1 has no text, and so neither breaks nor capitals."""

    rules: Rules
    has_text: bool
    has_breaks: bool
    has_capitals: bool


def run_rules(store: RunStore) -> RunRules:
    record = store.require(layout.TOKENS, "Run `addcomp count` to its end first.")
    stats, settings = record.stats, record.settings
    has_text = "rules" in stats
    if has_text:
        rules = Rules.from_json(stats["rules"])
    else:
        tokenization = Tokenization(stats["tokenization"])
        rules = Rules(tokenization, settings["keep_case"], settings["lemmatize"], version=1)
    rules = replace(rules, lower_queries=not stats["has_upper_case"])
    return RunRules(rules, has_text, stats.get("has_breaks", False), stats.get("has_capitals", False))


def normalizer(store: RunStore) -> Callable[[str], list[str]]:
    """A function from a user's word or phrase to the tokens that it would be in this run's corpus."""
    return run_rules(store).rules.words
