"""Pitman-Yor processes against the limits of section 2.6."""

from functools import partial

from addcomp_spark.report.content import BLUE, GREY, Axes, Chart, Figure, Row, Section, Table
from addcomp_spark.storage import layout
from addcomp_spark.storage.store import RunStore

_Z, _PRODUCT = "Z = C/N^(1/α)", "Z·p·(i·Γ(1−α))^(1/α)"
_TITLES = {
    "py": "Pitman-Yor process",
    "hpy": "Hierarchical Pitman-Yor process",
    "mhpy": "Modified hierarchical Pitman-Yor process",
}
_TAILS = "X is a word's share of the draws over its share of the references, and Z is each word's own."


def section(store: RunStore) -> Section | None:
    parts: list[Figure | Table] = []
    for stage in store.stages(layout.SIMULATIONS):
        record = store.record(stage)
        tables = limit_tables(record.stats)
        unit = _unit(record.stats)
        charts = [
            Chart(tables[0].title, f"{unit} C", _Z, partial(_draw_growth, record.stats), log="xy"),
            Chart(tables[1].title, "rank i", _PRODUCT, partial(_draw_ranked, record.stats), log="x"),
        ]
        settings = {key.replace("_", "-"): value for key, value in record.settings.items()}
        title = _TITLES[settings.pop("process")]
        caption = (
            f"C {unit} hold N different words, and the word of rank i has the share p. "
            f"Settings: {', '.join(f'{key} {value}' for key, value in settings.items())}."
        )
        parts += [Figure(f"simulation-{stage.rpartition('/')[2]}", title, caption, charts), *tables[2:]]
    introduction = (
        "The paper derives its assumptions from Pitman-Yor processes, which are models of how words recur. "
        "These draws use no corpus. A curve that levels off has reached the limit that the paper proves."
    )
    return Section("simulations", "Simulations", introduction, parts) if parts else None


def limit_tables(result: Row) -> list[Table]:
    growth = [(f"{_unit(result)} C", "draws", ","), ("words N", "words", ","), (_Z, "z", ".4g")]
    ranked = [("rank i", "rank", ","), ("share p", "share", ".3g"), (_PRODUCT, "product", ".3f")]
    tails = [
        ("of", "of", ""),
        ("words", "words", ","),
        ("in the tail", "tail", ","),
        ("index", "alpha", ".2f"),
    ]
    return [
        Table("Theorem 3: Z settles", growth, result["growth"]),
        Table("Theorem 4: the product nears 1", ranked, result["ranked"]),
        *(
            [Table("Assumption B2: tails of index 1", tails, result["tails"], _TAILS)]
            if result["tails"]
            else []
        ),
    ]


def _unit(result: Row) -> str:
    return "references" if result["tails"] else "draws"


def _draw_growth(result: Row, axes: Axes) -> None:
    axes.plot(*([row[key] for row in result["growth"]] for key in ("draws", "z")), "o-", color=BLUE)


def _draw_ranked(result: Row, axes: Axes) -> None:
    axes.plot(*([row[key] for row in result["ranked"]] for key in ("rank", "product")), "o-", color=BLUE)
    axes.axhline(1, color=GREY, linestyle="--")
