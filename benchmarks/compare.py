"""How far `addcomp compare` can be trusted, on a corpus whose truth is known (docs/exploring.md).

Usage: python -m benchmarks.compare RUN FOLDER

It parts the run's documents at random, plants changes in one side, and counts each side into FOLDER.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from addcomp_spark import compare_runs, count_corpus
from addcomp_spark.corpus.blocks import stored_blocks
from addcomp_spark.storage.store import RunStore

Document = list[list[str]]

# The share of a word's uses that it trades with another word of like frequency.
SWAPPED_SHARES = (0.25, 0.5, 1.0)
# Bands of a word's count in the smaller side.
BANDS = ((20, 50), (50, 200), (200, 1000))
PAIRS = 10  # in each band, for each share
THINNED = 100  # words that lose three quarters of their uses, and keep their meaning


def main(run: str, folder: str) -> None:
    documents, rng = read_documents(run), np.random.default_rng(0)
    for share in 0.5, 0.2:
        in_b = rng.random(len(documents)) < share
        a, b = ([each for each, side in zip(documents, in_b, strict=True) if side == is_b] for is_b in (0, 1))
        changed, swapped, thinned = plant(b, rng)
        names = (Path(folder) / f"{share}-{name}" for name in ("a", "b", "changed"))
        run_a, run_b, run_changed = map(count, (a, b, changed), names)
        print(f"\nThe second side has {share:.0%} of the documents.")
        show_chance(measured(run_a, run_b))
        show_planted(measured(run_a, run_changed), swapped, thinned)


def read_documents(run: str) -> list[Document]:
    documents = []
    for stored in stored_blocks(RunStore.open(run)):
        block = stored.read()
        words = np.array(block.words.to_pylist(), object)[block.tokens]
        sentences = iter(np.split(words, np.cumsum(block.sentence_lengths)))
        documents += [[next(sentences).tolist() for _ in range(size)] for size in block.document_lengths]
    return documents


def plant(documents: list[Document], rng: np.random.Generator) -> tuple[list[Document], dict, set[str]]:
    counts = Counter(word for document in documents for sentence in document for word in sentence)
    changes: dict[str, tuple[str, float]] = {}
    swapped = {}
    for low, high in BANDS:
        band = sorted(word for word, count in counts.items() if low <= count < high)
        chosen = rng.choice(band, (len(SWAPPED_SHARES), 2 * PAIRS), replace=False).tolist()
        for share, words in zip(SWAPPED_SHARES, chosen, strict=True):
            words.sort(key=counts.__getitem__)
            swapped[share, low, high] = words
            changes |= {word: (words[place ^ 1], share) for place, word in enumerate(words)}
    frequent = sorted(word for word, count in counts.items() if 120 <= count < 1000 and word not in changes)
    thinned = set(rng.choice(frequent, THINNED, replace=False).tolist())
    changes |= dict.fromkeys(thinned, ("", 0.75))

    def change(word: str) -> str:
        other, share = changes.get(word, (word, 0))
        return (other or f"gone{rng.integers(1 << 30)}") if share and rng.random() < share else word

    return [[list(map(change, sentence)) for sentence in each] for each in documents], swapped, thinned


def count(documents: list[Document], run: Path) -> Path:
    if not run.exists():
        run.parent.mkdir(parents=True, exist_ok=True)
        file = run.with_name(f"{run.name}.txt")
        file.write_text("\n".join("".join(f"{' '.join(s)}\n" for s in each) for each in documents), "utf-8")
        count_corpus(file, run, format="tokens", kinds="word", min_count=20)
    return run


def measured(run_a: Path, run_b: Path) -> dict[str, dict]:
    return {row["text"]: row for row in compare_runs(run_a, run_b).to_pylist() if row["shift"] is not None}


def show_chance(rows: dict[str, dict]) -> None:
    flagged = sum(row["shifted"] for row in rows.values())
    p_values = np.array([row["p_value"] for row in rows.values()])
    print(f"Unchanged: {flagged} of {len(rows):,} are flagged.")
    print(
        "  p below", ", ".join(f"{level}: {np.mean(p_values < level):.2%}" for level in (0.05, 0.01, 0.001))
    )
    counts = [min(row["count_a"], row["count_b"]) for row in rows.values()]
    rho = spearmanr(counts, [row["shift"] for row in rows.values()]).statistic
    print(f"  Spearman's rho of shift with count: {rho:.3f}")


def show_planted(rows: dict[str, dict], swapped: dict, thinned: set[str]) -> None:
    for (share, low, high), words in sorted(swapped.items()):
        own = [rows[word] for word in words if word in rows]
        found, shift = sum(row["shifted"] for row in own), np.median([row["shift"] for row in own])
        print(f"{share:.0%} swapped, count {low} to {high}: {found} of {len(own)} found, shift {shift:.2f}")
    flagged = {text for text, row in rows.items() if row["shifted"]}
    planted = {word for words in swapped.values() for word in words}
    others = [text for text in flagged if not planted & set(text.split())]
    print(f"Only rarer: {len(flagged & thinned)} of {len(thinned & rows.keys())} are flagged.")
    print(f"Of all {len(flagged)} that are flagged, {len(others)} hold no swapped word.")
    contexts = ({*rows[text]["contexts_a"], *rows[text]["contexts_b"]} for text in others)
    neighbours = sum(bool(own & (planted | thinned)) for own in contexts)
    print(f"Of those, {neighbours} have a changed word among their telling contexts.")


if __name__ == "__main__":
    main(*sys.argv[1:])
