"""From the forms that were counted to the glossary's rows."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from addcomp_spark.glossary.tallies import grouped

SCHEMA = pa.schema(
    {
        "headword": pa.string(),
        "variants": pa.list_(pa.string()),
        "acronyms": pa.list_(pa.string()),
        "count": pa.int64(),
        "documents": pa.int64(),
        "score": pa.float64(),
        "verdict": pa.string(),
        "example": pa.string(),
    }
)
Entry = dict[str, Any]


def entries_by_hash(concepts: pa.Table, forms: pa.Table) -> dict[int, Entry]:
    """Each has its ``forms``, the usual one first. Its ``example`` is still a sentence's rank."""
    examples = grouped(forms.select(["hash", "example"]), ["hash"], example="min")
    entries = {row["hash"]: row | {"acronyms": []} for row in concepts.join(examples, "hash").to_pylist()}
    # Inside a sentence, and outside a heading, capitals are the word's own.
    is_heading = pc.and_(pc.utf8_is_upper(forms["form"]), pc.match_substring_regex(forms["form"], r"\pL{7}"))
    forms = forms.append_column("is_ordinary", pc.invert(is_heading))
    order = [(name, "descending") for name in ("is_ordinary", "inside", "count", "form")]
    spellings: dict[int, dict[str, str]] = defaultdict(dict)
    uses: dict[int, Counter[str]] = defaultdict(Counter)
    for row in forms.sort_by(order).select(["hash", "form", "count"]).to_pylist():
        usual = spellings[row["hash"]].setdefault(row["form"].lower().replace("’", "'"), row["form"])
        uses[row["hash"]][usual] += row["count"]
    headings = {form for form in forms["form"].filter(is_heading).to_pylist() if " " in form}
    for hash_, entry in entries.items():
        by_count = [form for form, _ in uses[hash_].most_common()]
        entry["forms"] = sorted(by_count, key=lambda form: form in headings)
        entry["uses"] = {form.lower(): count for form, count in uses[hash_].items()}
    return entries


def attach_acronyms(entries: dict[int, Entry], pairs: pa.Table, hash_of: Callable[[str], int]) -> None:
    """An acronym joins its long forms. The commonest comes first, and takes the acronym's place."""
    absorbed, defined = set(), set()
    order = [("count", "descending"), ("acronym", "ascending"), ("long_form", "ascending")]
    for pair in pairs.sort_by(order).to_pylist():
        acronym, long_form = pair["acronym"], pair["long_form"]
        if not (entry := entries.get(hash_of(long_form))):
            continue
        is_usual = 2 * entry["uses"].get(long_form.lower(), 0) >= max(entry["uses"].values())
        if is_usual and entry["hash"] not in defined:  # The form in the definition becomes the headword.
            entry["forms"].sort(key=lambda form: form.lower() != long_form.lower())
        defined.add(entry["hash"])
        if acronym.lower() not in map(str.lower, entry["acronyms"]):
            entry["acronyms"].append(acronym)
        if long_form.lower() not in map(str.lower, entry["forms"]):
            entry["forms"].append(long_form)
        own = entries.get(hash_of(acronym))
        if (
            own
            and own["hash"] not in absorbed
            and own["forms"][0].removesuffix("s") == acronym.removesuffix("s")
        ):
            entry["score"] = max(entry["score"], own["score"])
            absorbed.add(own["hash"])
    for hash_ in absorbed - defined:
        del entries[hash_]


def unseen_entry(term: str) -> Entry:
    """For a kept term that the corpus lacks."""
    return {"forms": [term], "acronyms": [], "count": 0, "documents": 0, "score": 0.0, "example": None}
