"""The names and schemas in a run directory (docs/runs.md).

A stage is named for the folder that it fills.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

FORMAT_VERSION = 3

MANIFEST, MANIFEST_COPY = "manifest.json", "_manifest-copy.json"
LOCK = "_lock"
WORK = "_work"
REPORT = "report.html"
# What `addcomp reproduce` adds: a second run, a page, and a folder of figures and tables.
LEMMAS_RUN, PAPER_PAGE, PAPER = "lemmas", "paper.html", "paper"

TOKENS = "tokens"
DOCUMENTS, METADATA = "documents", "metadata"
LEXICON = "lexicon"
VOCABULARY = "vocabulary"
TARGETS = "targets"
COUNTS = "counts"
LISTED = "listed"
BIAS = "bias"
EMBEDDINGS = "embeddings"
SEARCH = "search"
EVALUATION = "evaluation"
DIAGNOSTICS = "diagnostics"
EXPLANATIONS = "explanations"
SIMULATIONS = "simulations"
SPECTRA = "spectra"
WORD_HALF = "word_half"
VERDICTS = "verdicts"
REPEATS = "repeats"
NGRAMS = "ngrams"
TERMS = "terms"
KEPT_TERMS, DROPPED_TERMS = "kept_terms", "dropped_terms"
CORRECTIONS = "corrections"

# Parquet readers pass over names that start with an underscore.
SPACE_FILE = "_space.npz"

LEXICON_SCHEMA = pa.schema([("id", pa.int32()), ("word", pa.string()), ("count", pa.int64())])
_PHRASE = [("s", pa.string()), ("t", pa.string()), ("count", pa.int64()), ("listed", pa.bool_())]
TARGETS_SCHEMA = pa.schema([("id", pa.int32()), *_PHRASE])
COUNTS_SCHEMA = pa.schema(
    [("target", pa.int32()), ("context", pa.int32()), ("label", pa.string()), ("count", pa.int64())]
)
_MEASURES = ("pi_s", "pi_t", "bound", "bias", "norm", "reversed_bias", "control_bias")
BIAS_SCHEMA = pa.schema([*_PHRASE, *((name, pa.float64()) for name in _MEASURES)])


def schema(**columns: Sequence[str]) -> pa.Schema:
    """From the names of the columns of each type."""
    return pa.schema([(name, pa.type_for_alias(type_)) for type_, names in columns.items() for name in names])


def run_settings(by_stage: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """The settings that hold for the whole run."""
    settings = {**by_stage.get(TOKENS, {}), **by_stage.get(LEXICON, {})}
    return {key: value for key, value in settings.items() if key != "input"}


def targets(kind: str) -> str:
    return f"{TARGETS}/kind={kind}"


def counts(kind: str) -> str:
    return f"{COUNTS}/kind={kind}"


def listed(kind: str, number: int) -> str:
    """The stage that appends the numberth list of phrases to the targets and counts of a kind."""
    return f"{LISTED}/kind={kind}/{number}"


def bias(scheme: str, normalize: str, transform: str) -> str:
    return f"{BIAS}/scheme={scheme}/normalize={normalize}/transform={transform}"


def index_part(number: int) -> str:
    return f"_index/part-{number:05}.arrow"


def part(number: int, prefix: str = "part") -> str:
    return f"{prefix}-{number:05}.parquet"
