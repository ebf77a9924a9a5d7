"""A glossary as a file: a table, a list of every form, or the synonyms of Solr and Elasticsearch."""

import re
from collections import Counter
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
from wordfreq import zipf_frequency

from addcomp_spark.export.tables import TABLE_ENDINGS, export_table
from addcomp_spark.storage.exports import open_export
from addcomp_spark.storage.location import Location

ENDINGS = *TABLE_ENDINGS, "synonyms"
# Lucene's parser splits at "," and "=>", skips a line that starts with "#", and unescapes any character.
_SYNONYM_SYNTAX = re.compile(r"[\\,=#]")
# On the Zipf scale: once in 10,000 words. An analyser that folds case would take WHO or SET for the word.
_COMMON_WORD = 5


def every_form(glossary: pa.Table) -> list[str]:
    rows = glossary.select(["headword", "variants", "acronyms"]).to_pylist()
    return list(
        dict.fromkeys(form for row in rows for form in (row["headword"], *row["variants"], *row["acronyms"]))
    )


def write_glossary(glossary: pa.Table, file: Location) -> None:
    if file.ending == "synonyms":
        with open_export(file) as stream:
            stream.writelines(f"{line}\n".encode() for line in _synonym_lines(glossary))
    elif file.ending == "txt":
        export_table(pa.table({"form": pa.array(every_form(glossary), pa.string())}), file)
    else:
        export_table(glossary, file, {"variants": "; ", "acronyms": "; "})


def _synonym_lines(glossary: pa.Table) -> Iterator[str]:
    """An acronym of several concepts is left out, since it would find the documents of all."""
    meanings = Counter(map(str.lower, pc.list_flatten(glossary["acronyms"]).to_pylist()))
    safe = {short for short, count in meanings.items() if count == 1 and len(short) > 2}
    safe = {short for short in safe if zipf_frequency(short, "en") < _COMMON_WORD}
    for row in glossary.to_pylist():
        forms = [
            row["headword"],
            *row["variants"],
            *(each for each in row["acronyms"] if each.lower() in safe),
        ]
        if len(forms) > 1:
            yield ", ".join(_SYNONYM_SYNTAX.sub(r"\\\g<0>", form.lower()) for form in forms)
