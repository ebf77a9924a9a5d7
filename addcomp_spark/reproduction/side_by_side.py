"""Tables 4 to 7, with the paper's values beside ours."""

from collections.abc import Mapping, Sequence

from addcomp_spark.embeddings.loading import open_model
from addcomp_spark.evaluation.results import ALL
from addcomp_spark.papers.diagnostics.chi_square import BIN_NAMES
from addcomp_spark.report.content import Row, Table, cell
from addcomp_spark.report.sections.diagnostics import chi_square_table
from addcomp_spark.reproduction import plan, published
from addcomp_spark.storage.store import RunStore

_NEIGHBOURS = 8


def printed_table_4() -> Table:
    names = ("rank", "word", *BIN_NAMES, "p_value")
    return chi_square_table([dict(zip(names, row, strict=True)) for row in published.TABLE_4], "In the paper")


def table_5(store: RunStore) -> Table:
    vectors = open_model(store, plan.TABLE_5)

    def neighbours(query: str) -> str:
        if query not in vectors:
            return "(a word is not in the lexicon)"
        return ", ".join(row["text"] for row in vectors.similar(query, among="pairs", top=_NEIGHBOURS))

    rows = [
        {"query": query, "here": neighbours(query), "paper": ", ".join(printed)}
        for query, printed in published.TABLE_5.items()
    ]
    return Table(f"The nearest word pairs under {plan.TABLE_5}", [(key, key, "") for key in rows[0]], rows)


def table_6(scores: Sequence[Row]) -> Table:
    ours = {(row["system"], row["section"]): row for row in scores}
    title = "Spearman's ρ on phrase similarity"
    return _beside(title, published.TABLE_6_COLUMNS, published.TABLE_6, ours, 1, ".3f")


def table_7(scores: Mapping[str, Sequence[Row]]) -> Table:
    ours = {
        (row["system"], name): row
        for name, rows in scores.items()
        for row in rows
        if (row["section"], row["measure"]) == (ALL, "3cosadd")
    }
    title = "Accuracy on analogies, in percent"
    return _beside(title, published.TABLE_7_COLUMNS, published.TABLE_7, ours, 100, ".1f")


def _beside(
    title: str,
    parts: Sequence[str],
    printed: Mapping[str, Sequence[tuple[float, float | None]]],
    ours: Mapping[tuple[str, str], Row],
    scale: int,
    spec: str,
) -> Table:
    def text(score: float | None, sd: float | None) -> str:
        return cell(score and scale * score, spec) + (f" ± {scale * sd:.2g}" if sd is not None else "")

    rows = []
    for system, theirs in printed.items():
        rows.append(row := {"system": system})
        for part, published_score in zip(parts, theirs, strict=True):
            own = ours.get((system, part), {})
            row |= {part: text(own.get("score"), own.get("sd")), f"{part}, paper": text(*published_score)}
    covered = {part: own for (_, part), own in ours.items() if part in parts}
    note = "; ".join(f"{part} {own['covered']:,} of {own['total']:,}" for part, own in covered.items())
    columns = [(key, key, "" if key == "system" else "s") for key in rows[0]]
    return Table(title, columns, rows, f"± is the deviation over trainings. Items covered here: {note}.")
