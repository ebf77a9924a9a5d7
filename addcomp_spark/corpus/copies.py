"""Finding text that is there twice: a file beside its packed copy, or an archive unpacked beside itself."""

from collections import defaultdict
from collections.abc import Sequence

import xxhash

from addcomp_spark.corpus.archives import Member
from addcomp_spark.corpus.compression import unpacked
from addcomp_spark.corpus.sources import Source


def possible_copies(sources: Sequence[Source]) -> list[list[Source]]:
    """Groups of files that are named alike and start alike, but are packed differently."""
    groups = defaultdict(list)
    for source in sources:
        groups[source.file.name.partition(".")[0], source.head_hash].append(source)
    return [group for group in groups.values() if len(set(map(_packing, group))) > 1]


def copies_among(group: Sequence[Source]) -> dict[str, str]:
    """Each copy's path, with that of a file that is read in its place."""
    by_content: dict[int, dict[tuple[str, str], list[Source]]] = defaultdict(lambda: defaultdict(list))
    for source in group:
        checksum = xxhash.xxh3_128()
        for piece in unpacked(source.file):
            checksum.update(piece)
        by_content[checksum.intdigest()][_packing(source)].append(source)
    copies: dict[str, str] = {}
    for by_packing in by_content.values():
        # Equal files that are packed alike are all part of the corpus, so the largest such set is kept.
        kept, *others = sorted((by_packing[packing] for packing in sorted(by_packing)), key=len, reverse=True)
        copies |= {str(source.file): str(kept[0].file) for other in others for source in other}
    return copies


def _packing(source: Source) -> tuple[str, str]:
    """A plain file sorts first."""
    return str(source.file.archive) if isinstance(source.file, Member) else "", source.compression or ""
