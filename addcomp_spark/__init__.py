"""What does a phrase mean in a corpus, and can its vector be made by adding its words' vectors?

The names in ``__all__`` are the public API; every module and sub-package is private. They load on first
use, so that a query or a Spark worker imports only what it needs. ``__init__.pyi`` names them for editors.
"""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

_HOMES = {
    "InputError": "errors",
    "Model": "model.model",
    "PhraseVectors": "model.model",
    "Run": "run",
    "Segmenter": "model.segmenter",
    "add_phrases": "api.count",
    "blended_vector": "api.phrases",
    "build_glossary": "api.glossary",
    "compare_runs": "api.compare",
    "context_pairs": "counting.plain",
    "count_corpus": "api.count",
    "diagnose": "papers.diagnostics.checks",
    "embed": "embeddings.train",
    "evaluate": "evaluation.evaluate",
    "explain_phrase": "api.phrases",
    "explain_analogies": "papers.explain.ask",
    "explain_analogy": "papers.explain.ask",
    "explain_paraphrase": "papers.explain.ask",
    "explain_paraphrases": "papers.explain.ask",
    "explain_term": "api.phrases",
    "find_terms": "api.terms",
    "open_segmenter": "api.terms",
    "load_model": "loading",
    "find_collocates": "exploring.collocates",
    "find_examples": "exploring.examples",
    "find_fillers": "exploring.fillers",
    "find_trend": "api.trend",
    "measure_bias": "bias.measure",
    "open_embedding": "loading",
    "open_run": "run",
    "rank_phrases": "api.phrases",
    "reproduce": "reproduction.reproduce",
    "run_pipeline": "api.job",
    "search_documents": "api.search",
    "search_queries": "api.search",
    "simulate": "papers.simulation.process",
    "simulate_corpus": "papers.simulation.corpus",
    "write_report": "report.write",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
