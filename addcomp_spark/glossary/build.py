"""The glossary of a run, in four passes: words and acronyms, concepts, their forms, and examples."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark import progress
from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.counting.scan import scan
from addcomp_spark.documents.table import Documents
from addcomp_spark.glossary.acronyms import AcronymTally, looks_like_word
from addcomp_spark.glossary.candidates import Listed
from addcomp_spark.glossary.concepts import ConceptTally
from addcomp_spark.glossary.entries import SCHEMA, Entry, attach_acronyms, entries_by_hash, unseen_entry
from addcomp_spark.glossary.examples import ExampleFetcher
from addcomp_spark.glossary.forms import FormTally
from addcomp_spark.glossary.frequencies import GeneralFrequencies
from addcomp_spark.glossary.function_words import FunctionWords
from addcomp_spark.glossary.tallies import is_among
from addcomp_spark.glossary.variants import key_hash, word_key
from addcomp_spark.glossary.words import WordTable, WordTally
from addcomp_spark.phrases.stored import read_figures
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.corrections import kept_as_typed, read_corrections
from addcomp_spark.text.identifiers import holds_identifier
from addcomp_spark.text.rules import Rules

# In prose of the right language, function words are a fifth to a half of all tokens.
_MIN_FUNCTION_SHARE = 0.08
# A word with this share of general text is an aside in brackets, and no acronym: "since then (see: ...)".
_COMMON_WORD = 2e-5


def glossary_of(store: RunStore, reference: RunStore | None = None) -> pa.Table:
    """Best first, down to the last concept that is likely enough."""
    rules, blocks = run_rules(store).rules, stored_blocks(store)

    @cache
    def hash_of(phrase: str) -> int:
        return key_hash(word_key(word, rules.language) for word in rules.words(phrase))

    kept = [typed for term, typed in kept_as_typed(store).items() if not holds_identifier(term)]
    table, pairs = _words_and_acronyms(store, reference, kept)
    listed = _listed([*kept, *pairs["long_form"].to_pylist()], rules, hash_of)
    parts = {part.block: part for part in Documents(store).parts}
    [concepts] = scan(store, [ConceptTally(table, listed, parts)])
    numbers = {block: number for number, block in enumerate(blocks)}
    [forms] = scan(store, [FormTally(table, listed, concepts["hash"].to_numpy(), numbers)])
    entries = entries_by_hash(concepts, forms)
    kept_entries = {hash_of(term): entries.get(hash_of(term)) or unseen_entry(term) for term in kept}
    dropped = set(read_corrections(store).drop)
    dropped_entries = set(map(hash_of, dropped))
    is_wanted = [
        " ".join(rules.words(pair["acronym"])) not in dropped
        and hash_of(pair["long_form"]) not in dropped_entries
        for pair in pairs.to_pylist()
    ]
    attach_acronyms(entries, pairs.filter(pa.array(is_wanted, pa.bool_())), hash_of)
    for hash_ in dropped_entries:
        entries.pop(hash_, None)
    entries |= kept_entries
    ranks = np.unique(np.array([entry["example"] for entry in entries.values() if entry["count"]], np.int64))
    [examples] = scan(store, [ExampleFetcher(ranks, numbers)], is_light=True)
    return _table(store, rules, entries.values(), examples)


def _words_and_acronyms(
    store: RunStore, reference: RunStore | None, kept: list[str]
) -> tuple[WordTable, pa.Table]:
    rules, blocks = run_rules(store).rules, stored_blocks(store)
    general = (
        GeneralFrequencies.of_run(reference) if reference else GeneralFrequencies.of_language(rules.language)
    )
    sample = max(blocks, key=lambda block: block.tokens).read()
    function_words = FunctionWords.learned(sample, general, rules.language)
    if (
        is_among(pc.utf8_lower(sample.words), function_words.words)[sample.tokens].mean()
        < _MIN_FUNCTION_SHARE
    ):
        progress.log.warning(
            "The corpus has few of the common words of %s, so ordinary words will pass for terms. If it is "
            "in another language, count it again with --language.",
            "the reference" if reference else f"the language {rules.language!r}",
        )
    kept_words = [word.lower() for term in kept for word in rules.words(term)]
    words, pairs = scan(store, [WordTally(function_words, kept_words), AcronymTally()])
    acronyms = pairs["acronym"].to_pylist()
    is_rare = [not looks_like_word(acronym) or general.of(acronym) < _COMMON_WORD for acronym in acronyms]
    pairs = pairs.filter(pa.array(is_rare, pa.bool_()))
    tokens = sum(block.tokens for block in blocks)
    return WordTable.of(words, tokens, general, function_words, rules.language), pairs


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
