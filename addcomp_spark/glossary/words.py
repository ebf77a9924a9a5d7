"""What the corpus shows of each word: how typical it is of the field, and how much it behaves like a noun."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.corpus.blocks import StoredBlock
from addcomp_spark.counting.stemmed import hashes_of
from addcomp_spark.glossary import scoring
from addcomp_spark.glossary.frequencies import GeneralFrequencies
from addcomp_spark.glossary.function_words import FunctionWords, clause_starts
from addcomp_spark.glossary.tallies import Tally, grouped, is_among
from addcomp_spark.glossary.variants import hashes_and_shifts, is_inflected, word_key
from addcomp_spark.glossary.written import matches
from addcomp_spark.text.identifiers import is_identifier

# A word that is 150 times as common as elsewhere belongs to the field, and more says nothing new.
_MAX_KEYNESS = 5
# The field's main words, which its compounds and derived words hold.
_MAIN_WORDS, _MIN_MAIN_KEYNESS, _MIN_MAIN_LENGTH = 100, 2.5, 4
# A rare word is taken to behave like others with its last letters, as if it had this many more uses.
_ENDING_LENGTH, _ENDING_USES = 3, 3


@dataclass(frozen=True)
class WordTally(Tally):
    function_words: FunctionWords
    kept_words: list[str]  # those of the terms that the user keeps, which may be rare

    max_rows = 300_000

    def rows(self, stored: StoredBlock) -> pa.Table:
        block = stored.read_text()
        words, starts = pc.utf8_lower(block.words), clause_starts(block)
        is_determiner = is_among(words, self.function_words.determiners)[block.tokens]
        is_inside = np.ones(len(block.tokens), bool)
        is_inside[block.sentence_starts[:-1]] = False
        flags = {
            "count": np.ones(len(block.tokens), bool),
            "inside": is_inside,
            "capitals": is_inside & matches(block.spellings, r"^\p{Lu}")[block.spelling_ids],
            "ends_clause": starts[1:],
            "after_determiner": np.roll(is_determiner, 1) & ~starts[:-1],
        }
        counts = {name: np.bincount(block.tokens[flag], minlength=len(words)) for name, flag in flags.items()}
        table = pa.table({"hash": hashes_of(words), "word": words, **counts})
        return table.filter(pc.field("count") > 0)

    def totals(self, rows: pa.Table) -> pa.Table:
        return grouped(rows, ["hash", "word"])

    def is_listed(self, totals: pa.Table) -> np.ndarray:
        return is_among(totals["word"], self.kept_words)


@dataclass(frozen=True)
class WordTable:
    """The words that an entry may hold, in lower case, with an item of each array for each."""

    words: pa.Array
    hashes: np.ndarray
    shifts: np.ndarray
    is_function: np.ndarray
    is_link: np.ndarray
    is_conjunction: np.ndarray
    is_content: np.ndarray
    keyness: np.ndarray
    ends_clause: np.ndarray
    evidence_alone: np.ndarray
    evidence_in_phrase: np.ndarray

    @staticmethod
    def of(
        tally: pa.Table,
        tokens: int,
        general: GeneralFrequencies,
        function_words: FunctionWords,
        language: str,
    ) -> WordTable:
        tally = tally.filter([not is_identifier(word) for word in tally["word"].to_pylist()]).sort_by("word")
        word_array, counts = tally["word"].combine_chunks(), tally["count"].to_numpy()
        words = word_array.to_pylist()
        keys = [word_key(word, language) for word in words]
        key_array = pa.array(keys, pa.string())
        groups = key_array.dictionary_encode().indices.to_numpy()
        uses = np.bincount(groups, counts)[groups]
        elsewhere = np.bincount(groups, [general.of(word) for word in words])[groups]
        keyness = np.log(uses / tokens / (elsewhere + general.floor))
        endings = pa.array([word[-_ENDING_LENGTH:] for word in words]).dictionary_encode().indices.to_numpy()
        # An odd word may be a variable or a slip, but less likely so the more it is used.
        doubt = uses**-0.25
        features = {
            "keyness": keyness.clip(0, _MAX_KEYNESS),
            "holds_main_word": _holds_main_word(key_array, keyness, uses),
            "capitals": tally["capitals"].to_numpy() / (tally["inside"].to_numpy() + 0.5),
            "ends_clause": np.log(_smoothed_share(tally["ends_clause"].to_numpy(), counts, endings)),
            "after_determiner": np.log(
                _smoothed_share(tally["after_determiner"].to_numpy(), counts, endings)
            ),
            "verb_form": np.array([is_inflected(word, language) for word in words]),
            "symbol": doubt * matches(word_array, r"^[^\p{Lo}]{1,2}$|\d"),
            "commonness": np.log(elsewhere + general.floor / 50),
            "unknown": doubt * (elsewhere == 0),
        }
        features = {name: values.astype(np.float32) for name, values in features.items()}
        is_function = is_among(word_array, function_words.words)
        return WordTable(
            word_array,
            *hashes_and_shifts(keys),
            is_function=is_function,
            is_link=is_among(word_array, function_words.links),
            is_conjunction=is_among(word_array, function_words.conjunctions),
            is_content=matches(word_array, r"\pL") & ~is_function,
            keyness=features["keyness"],
            ends_clause=features["ends_clause"],
            evidence_alone=scoring.BASE_OF_WORD + scoring.evidence(features, scoring.OF_WORD),
            evidence_in_phrase=scoring.evidence(features, scoring.OF_PHRASE),
        )


def _holds_main_word(keys: pa.Array, keyness: np.ndarray, uses: np.ndarray) -> np.ndarray:
    may_be_main = (keyness > _MIN_MAIN_KEYNESS) & matches(keys, rf"^\pL{{{_MIN_MAIN_LENGTH},}}$")
    order = np.argsort(-(keyness * uses)[may_be_main], kind="stable")
    main = keys.filter(may_be_main).take(order).unique()[:_MAIN_WORDS].to_pylist()
    return matches(keys, "|".join(main)) if main else np.zeros(len(keys), bool)


def _smoothed_share(times: np.ndarray, counts: np.ndarray, endings: np.ndarray) -> np.ndarray:
    shares = times / counts
    overall = (shares.sum() + 0.5) / (len(shares) + 1)
    by_ending = (np.bincount(endings, shares) + _ENDING_USES * overall) / (
        np.bincount(endings) + _ENDING_USES
    )
    return (times + _ENDING_USES * by_ending[endings]) / (counts + _ENDING_USES)
