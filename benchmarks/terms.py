"""Terms beside gensim's Phrases: the precision of their lists, and the speed of merging.

python -m benchmarks.terms RUN RIGHT_TERMS [--min-count N] [--type TYPES]
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, FrozenPhrases, Phrases
from gensim.models.word2vec import LineSentence
from gensim.utils import simple_preprocess

from addcomp_spark import Segmenter, find_terms, open_segmenter
from addcomp_spark.cli.output import print_table, say
from addcomp_spark.corpus.export import write_tokens
from addcomp_spark.counting.phrase_lists import read_phrases
from addcomp_spark.evaluation.term_lists import comparable, hits
from addcomp_spark.storage.store import RunStore
from addcomp_spark.terms.stored import TYPES
from addcomp_spark.text.rules import Rules, Tokenization

_CUTS = 100, 1000, 2000, 5000, 10_000
# gensim's two scores, each with its threshold: its default, and the middle of NPMI's useful range.
_SCORINGS = {"default": 10.0, "npmi": 0.3}
_TIMED_SENTENCES = 100_000


def two_passes(text: Path, min_count: int, scoring: str = "default") -> tuple[FrozenPhrases, FrozenPhrases]:
    """As gensim's documentation has it, with the English connector words that it supplies."""
    options = {
        "threshold": _SCORINGS[scoring],
        "scoring": scoring,
        "connector_words": ENGLISH_CONNECTOR_WORDS,
    }
    first = Phrases(LineSentence(text), min_count, **options).freeze()
    return first, Phrases(first[LineSentence(text)], min_count, **options).freeze()


def ranked(passes: Iterable[FrozenPhrases]) -> list[str]:
    """A phrase that both passes find has the score of the first."""
    scores: dict[str, float] = {}
    for phrases in passes:
        scores = phrases.phrasegrams | scores
    return [phrase.replace("_", " ") for phrase in sorted(scores, key=scores.__getitem__, reverse=True)]


def words_a_second(merge: Callable[[str], object], lines: list[str]) -> float:
    """Of CPU time, from a line of text to its list of words and terms."""
    merge(lines[0])  # Loading is not timed.
    started = time.process_time()
    for line in lines:
        merge(line)
    return sum(len(line.split()) for line in lines) / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", metavar="RUN")
    parser.add_argument("right", metavar="RIGHT_TERMS", help="the right terms, one a line")
    parser.add_argument("--min-count", type=int, default=3, metavar="N")
    parser.add_argument("--type", default=TYPES, metavar="TYPES")
    args = parser.parse_args()
    lists = {
        "addcomp terms": find_terms(args.run, types=args.type, min_count=args.min_count)["term"].to_pylist()
    }
    with TemporaryDirectory() as folder:
        write_tokens(RunStore.open(args.run), text := Path(folder) / "tokens.txt", keep_breaks=True)
        peers = {scoring: two_passes(text, args.min_count, scoring) for scoring in _SCORINGS}
        write_tokens(RunStore.open(args.run), text, overwrite=True)
        lines = text.read_text(encoding="utf-8").split("\n", _TIMED_SENTENCES)[:-1]
    lists |= {f"gensim, {scoring}": ranked(passes) for scoring, passes in peers.items()}
    right, rows = set(comparable(read_phrases(args.right).values())), []
    for system, terms in lists.items():
        found = hits(terms, right)
        precisions = {f"at {cut:,}": found[:cut].mean() for cut in _CUTS if cut <= len(found)}
        rows.append({"system": system, "terms": len(found), **precisions})
    columns = [
        ("system", "system", ""),
        ("terms", "terms", ","),
        *((f"at {c:,}", f"at {c:,}", ".3f") for c in _CUTS),
    ]
    print_table(rows, columns, "Precision")
    (first, second), segmenter = peers["default"], open_segmenter(args.run, min_count=args.min_count)
    mergers = {
        "addcomp, tokenised text": Segmenter(Rules(Tokenization.VERBATIM), segmenter.gains).segment,
        "gensim, tokenised text": lambda line: second[first[line.split()]],
        "addcomp, finding the words too": segmenter.segment,
        "gensim, finding the words too": lambda line: second[first[simple_preprocess(line)]],
    }
    for name, merge in mergers.items():
        say(f"{name}: {words_a_second(merge, lines):,.0f} words merged in a second")


if __name__ == "__main__":
    main()
