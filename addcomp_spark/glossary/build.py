"""The glossary of a run, in three passes: words and acronyms, then the forms of concepts, then examples."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cache

import numpy as np
import pyarrow as pa

from addcomp_spark import progress
from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.counting.scan import scan
from addcomp_spark.errors import InputError
from addcomp_spark.glossary.acronyms import AcronymTally
from addcomp_spark.glossary.candidates import Listed
from addcomp_spark.glossary.entries import SCHEMA, Entry, attach_acronyms, entries_by_hash, unseen_entry
from addcomp_spark.glossary.examples import ExampleFetcher
from addcomp_spark.glossary.forms import FormTally
from addcomp_spark.glossary.frequencies import GeneralFrequencies
from addcomp_spark.glossary.function_words import FunctionWords, are_among
from addcomp_spark.glossary.variants import key_hash, word_key
from addcomp_spark.glossary.words import WordTable, WordTally
from addcomp_spark.phrases.stored import read_figures
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.corrections import kept_as_typed, read_corrections
from addcomp_spark.text.identifiers import holds_identifier
from addcomp_spark.text.rules import Rules

# In prose of the right language, function words are a fifth to a half of all tokens.
_MIN_FUNCTION_SHARE = 0.08
# Without a cluster. The candidates are about as many as the tokens, and all are counted.
MAX_TOKENS = 20_000_000


def glossary_of(store: RunStore, reference: RunStore | None = None) -> pa.Table:
    """Best first, down to the last concept that is likely enough."""
    rules, blocks = run_rules(store).rules, stored_blocks(store)
    tokens = sum(block.tokens for block in blocks)
    if tokens > MAX_TOKENS and not store.engine.is_cluster:
        raise InputError(
            f"The run has {tokens:,} tokens, and a glossary on one machine serves up to {MAX_TOKENS:,}. "
            "Count only the documents of one field, or list this run's terms with `addcomp terms`."
        )
    general = (
        GeneralFrequencies.of_run(reference) if reference else GeneralFrequencies.of_language(rules.language)
    )
    sample = max(blocks, key=lambda block: block.tokens).read()
    function_words = FunctionWords.learned(sample, general, rules.language)
    if are_among(sample, function_words.words).mean() < _MIN_FUNCTION_SHARE:
        progress.log.warning(
            "The corpus has few of the common words of %s, so ordinary words will pass for terms. If it is "
            "in another language, count it again with --language.",
            "the reference" if reference else f"the language {rules.language!r}",
        )
    words, pairs = scan(store, [WordTally(function_words), AcronymTally(function_words)], is_light=True)
    table = WordTable.of(words, tokens, general, rules.language)

    @cache
    def hash_of(phrase: str) -> int:
        return key_hash(word_key(word, rules.language) for word in rules.words(phrase))

    kept = [typed for term, typed in kept_as_typed(store).items() if not holds_identifier(term)]
    listed = _listed([*kept, *pairs["long_form"].to_pylist()], rules, hash_of)
    numbers = {str(block.file): number for number, block in enumerate(blocks)}
    [forms] = scan(store, [FormTally(table, function_words, listed, numbers)])
    entries = entries_by_hash(forms)
    kept_entries = {hash_of(term): entries.get(hash_of(term)) or unseen_entry(term) for term in kept}
    dropped = set(read_corrections(store).drop)
    is_wanted = [" ".join(rules.words(acronym)) not in dropped for acronym in pairs["acronym"].to_pylist()]
    attach_acronyms(entries, pairs.filter(pa.array(is_wanted, pa.bool_())), hash_of)
    for term in dropped:
        entries.pop(hash_of(term), None)
    entries |= kept_entries
    ranks = np.unique(np.array([entry["example"] for entry in entries.values() if entry["count"]], np.int64))
    [examples] = scan(store, [ExampleFetcher(ranks, numbers)], is_light=True)
    return _table(store, rules, entries.values(), examples)


def _listed(phrases: list[str], rules: Rules, hash_of: Callable[[str], int]) -> Listed:
    def hashes(chosen: Collection[str]) -> np.ndarray:
        return np.unique(np.array(list(map(hash_of, chosen)), np.uint64))

    lengths = (len(rules.words(phrase)) for phrase in phrases)
    return Listed(
        hashes(phrases), hashes(list(filter(rules.has_inner_break, phrases))), max(lengths, default=0)
    )


def _table(store: RunStore, rules: Rules, entries: Collection[Entry], examples: dict[int, str]) -> pa.Table:
    phrases = pa.chunked_array([[" ".join(rules.words(entry["forms"][0])) for entry in entries]], pa.string())
    rows = [
        entry
        | {"headword": entry["forms"][0], "variants": entry["forms"][1:]}
        | {"score": round(entry["score"], 3), "verdict": verdict, "example": examples.get(entry["example"])}
        for entry, verdict in zip(entries, read_figures(store, phrases)["verdict"].to_pylist(), strict=True)
    ]
    return pa.Table.from_pylist(rows, SCHEMA).sort_by([("score", "descending"), ("headword", "ascending")])
