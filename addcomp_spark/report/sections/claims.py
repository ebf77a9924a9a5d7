"""The tables that summarise the checks of the theory."""

from collections.abc import Sequence

from addcomp_spark.papers.diagnostics.norms import LAMBDAS
from addcomp_spark.report.content import Row, Table

PANELS = {
    "words": "(i) two contexts, over words",
    "bigrams": "(ii) two contexts, over bigrams",
    "exclusions": r"(iii) s/t\s and t/s\t",
    "phrase": r"(iv) s/t\s and {st}",
}
_OUTCOMES = {True: "holds", False: "fails", None: "untested"}


def verdicts_table(verdicts: Sequence[Row]) -> Table:
    rows = [{**row, "outcome": _OUTCOMES[row["holds"]]} for row in verdicts]
    columns = [("claim", "claim", ""), ("measure", "measure", ""), ("here", "value", ".3f")]
    columns += [("paper", "paper", ""), ("rule", "rule", ""), ("verdict", "outcome", "")]
    notes = dict.fromkeys(f"Untested: {row['note']}" for row in rows if row["note"])
    return Table("Verdicts", columns, rows, " ".join(notes))


def findings(verdicts: Sequence[Row]) -> list[str]:
    tested = [row for row in verdicts if row["holds"] is not None]
    failed = [f"“{row['claim']}”" for row in tested if not row["holds"]]
    found = [f"{len(tested) - len(failed)} of {len(tested)} tested assumptions and claims hold here."]
    return found * bool(tested) + [f"These do not: {'; '.join(failed)}."] * bool(failed)


def independence_table(figures: Row) -> Table:
    rows = [panel | {"panel": PANELS[name]} for name, panel in figures["panels"].items()]
    columns = [("between", "panel", ""), ("targets", "targets", ","), ("pairs", "pairs", ",")]
    columns += [("median ρ", "median", ".3f"), ("critical |ρ|", "critical_rho", ".3f")]
    return Table(
        f"Spearman's ρ on {figures['contexts']:,} context words (Figure 5)",
        [*columns, ("p > 0.01", "not_rejected", ".1%")],
        rows,
        "With many targets the test rejects even a faint correlation. The bound survives weak ones.",
    )


def tails_table(figures: Row) -> Table:
    rows = [fit | {"kind": kind} for kind, fit in figures["kinds"].items()]
    columns = [("kind", "kind", ""), ("fitted", "fitted", ","), ("median α", "alpha", ".2f")]
    columns += [
        ("median m", "lower_bound", ".1f"),
        ("median tail", "tail", ",.0f"),
        ("slope", "slope", ".2f"),
        ("pooled α", "pooled_alpha", ".2f"),
    ]
    note = "Sampling noise sways the fits to single targets. The verdict goes by the pooled α."
    return Table("Power-law tails of the ratios (Figure 6)", columns, rows, note)


def norms_table(figures: Row) -> Table:
    row = {f"{power:g}": sd for power, sd in zip(LAMBDAS, figures["sd"], strict=True)}
    columns = [("λ", "name", ""), *((power, power, ".3f") for power in row)]
    return Table("Deviation of phrase norms (Figure 8)", columns, [row | {"name": "sd"}])


def sizes_table(figures: Row) -> Table:
    columns = [("sample", "fraction", ".0%"), ("tokens", "tokens", ","), ("min-count", "min_count", ",")]
    columns += [("words", "words", ","), ("phrases", "phrases", ","), ("sd, ln", "sd", ".3f")]
    return Table("Deviation of phrase norms by corpus size (Figure 9)", columns, figures["samples"])
