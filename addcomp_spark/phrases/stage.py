"""The phrases stage: a row of figures for each phrase, and the evidence for them."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.bias.bound import control_partners
from addcomp_spark.bias.stage import bias_stage, engine_for, load_space, store_bias
from addcomp_spark.counting.association import collocation_measures
from addcomp_spark.counting.halves import Halves, half_stages
from addcomp_spark.counting.kinds import KINDS, Scheme
from addcomp_spark.counting.scan import store_counted
from addcomp_spark.counting.targets import Targets
from addcomp_spark.phrases import evidence
from addcomp_spark.phrases.estimates import RELIABLE_COUNT, Products, is_stored, root
from addcomp_spark.phrases.evidence import Columns
from addcomp_spark.phrases.half_products import HalfVectors, own_columns
from addcomp_spark.phrases.literalness import compositionality
from addcomp_spark.phrases.spelling import usual_order
from addcomp_spark.storage import layout
from addcomp_spark.storage.files import write_table
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.store import Stage, Stats
from addcomp_spark.vectors.stored import Vectors, bigram_triples

RANKING = "ranking"
COMPOSE, STORE = "compose", "store"
MEASURES = (
    *("priority", "compositionality", "literal_s", "literal_t", "npmi", "llr"),
    *("weight", "natural_error", "composed_error", "blended_error"),
    *("bound", "bias", "noise", "denoised_bias", "corrected_bias"),
)


def store_phrases(vectors: Vectors, scheme: Scheme) -> str:
    """Ensure the stage and those that it needs, and return its name."""
    counts, transform = vectors.counts, vectors.transform.name
    store, bias = counts.store, bias_stage(vectors, scheme)
    settings = {"kind": scheme.phrase, "transform": transform}
    title = f"Ranking {scheme.phrase} phrases ({transform})"
    halves = [half for kind in scheme.kinds for half in half_stages(counts, kind)]
    needs = [bias, *(half.stage for half in halves)]
    stage = Stage(layout.phrases(**settings), title, settings, [need.name for need in needs])

    def build(folder: Location) -> Stats:
        phrases = counts.targets(scheme.phrase, listed=True)
        columns, tables = _measure(vectors, scheme, phrases, store.table(bias.name))
        for part, rows in tables.items():
            write_table(folder / part / layout.part(0), pa.Table.from_pylist(rows))
        words = phrases if KINDS[scheme.phrase].is_ordered else usual_order(counts, phrases)
        spelled = words.to_table(counts.lexicon)
        table = phrases.to_table(counts.lexicon).add_column(
            0, "phrase", pc.binary_join_element_wise(spelled["s"], spelled["t"], " ")
        )
        write_table(folder / RANKING / layout.part(0), _ranking(table, columns))
        to_store = int(np.count_nonzero(is_stored(columns["weight"][: phrases.frequent])))
        sizes = {"phrases": phrases.frequent, "listed": len(phrases) - phrases.frequent, "store": to_store}
        return settings | sizes | tables

    # Each is asked first, so that what is done already is not reported again.
    if not store.is_current(bias):
        store_bias(vectors, scheme)
    if not all(store.is_current(half.stage) for half in halves):
        store_counted(store, halves)
    if not store.is_current(stage):
        store.ensure(stage, build)
    return stage.name


def _measure(
    vectors: Vectors, scheme: Scheme, phrases: Targets, bias: pa.Table
) -> tuple[Columns, dict[str, evidence.Rows]]:
    counts, ids, frequent = vectors.counts, np.arange(len(phrases)), slice(phrases.frequent)
    parts = [Halves.of_kind(counts, kind) for kind in scheme.parts]
    space, engine = load_space(vectors, scheme), engine_for(counts, scheme)
    halves = HalfVectors(Halves.of_kind(counts, scheme.phrase), parts, vectors.transform, space, engine)

    def products(of: HalfVectors, natural: np.ndarray, composed: np.ndarray) -> Products:
        words, labels = phrases.take(composed), len(KINDS[scheme.phrase].labels)
        own = own_columns(np.stack([words.s, words.t], axis=1), len(counts.lexicon), labels)
        return of.products(bigram_triples(counts, scheme, natural, words), own)

    partners = control_partners(phrases)[frequent]
    both = products(halves, np.append(ids, ids[frequent]), np.append(ids, partners))
    true, control = both.take(slice(len(ids))), both.take(slice(len(ids), None))
    quarters = products(halves.within_first(), ids[frequent], ids[frequent])
    norms = halves.denoised_norms(true, phrases.frequent)
    ordered = KINDS[scheme.phrase].is_ordered
    columns = {name: bias[name].to_numpy() for name in ("count", "bound", "bias")}
    columns |= _estimates(true, columns["bias"], norms)
    columns |= collocation_measures(phrases, counts.lexicon.counts, counts.tokens, ordered=ordered)
    columns |= compositionality(counts, scheme, ids, engine)
    is_too_rare = (ids >= phrases.frequent) & (phrases.counts < RELIABLE_COUNT)
    columns["priority"] = np.where(is_too_rare, np.nan, _priority(columns))
    of_frequent = {name: values[frequent] for name, values in columns.items()}
    return columns, {
        "noise": evidence.noise_by_count(of_frequent),
        "held_out": evidence.held_out(of_frequent["count"], true.take(frequent), quarters),
        "bound": evidence.bound_by_band(of_frequent, true.take(frequent), control, norms[frequent]),
    }


def _estimates(halves: Products, bias: np.ndarray, norms: np.ndarray) -> Columns:
    """The advice is for the vectors of the whole corpus, which are less noisy than those of a half."""
    whole = halves.doubled(bias**2)
    weight = whole.weight()
    return {
        "weight": weight,
        "natural_error": whole.error(1),
        "composed_error": whole.error(0),
        "blended_error": whole.error(weight),
        "noise": whole.noise(),
        "denoised_bias": root(halves.squared_bias()),
        "corrected_bias": halves.corrected_bias(norms),
    }


def _priority(columns: Columns) -> np.ndarray:
    """High if the words attract each other, mean something else together, and are in use apart.

    The last factor matters because "buenos" already has the vector of "buenos aires".
    """
    return columns["npmi"] * (1 - np.clip(columns["compositionality"], 0, 1)) * columns["bound"]


def _ranking(phrases: pa.Table, columns: Columns) -> pa.Table:
    table = phrases.append_column("advice", pa.array(np.where(is_stored(columns["weight"]), STORE, COMPOSE)))
    for name in MEASURES:
        table = table.append_column(name, pa.array(columns[name], mask=np.isnan(columns[name])))
    return table.sort_by([("priority", "descending"), ("id", "ascending")])
