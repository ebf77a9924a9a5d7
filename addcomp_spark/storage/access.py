"""Which folders count as runs, and which may become one."""

from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.contents import RunContents
from addcomp_spark.storage.location import Location
from addcomp_spark.storage.manifest import Manifest, is_manifest_file
from addcomp_spark.storage.migrations.records import migrate


def manifest_of_run(root: Location) -> Manifest:
    if manifest := _migrated(root):
        return manifest
    if (entry := root.stat()) is None:
        cause = "it does not exist"
    elif entry.is_folder:
        cause = f"it has no {layout.MANIFEST}"
    else:
        cause = "it is a file, and a run is a folder"
    raise InputError(f"{root} is not a run: {cause}. Make one with `addcomp count CORPUS --out RUN`.")


def manifest_to_write(root: Location) -> Manifest:
    """The manifest of a run, or a new one for a missing or empty folder. Anything else is refused."""
    if manifest := _migrated(root):
        return manifest
    entry = root.stat()
    if entry and not entry.is_folder:
        raise InputError(f"{root} is a file. A run needs a new or empty folder.")
    names = {child.location.name for child in root.children()} if entry else set()
    if any(name != layout.LOCK and not is_manifest_file(name) for name in names):
        raise InputError(f"{root} is not a run and is not empty, so it is left alone. Name a new folder.")
    return Manifest()


def _migrated(root: Location) -> Manifest | None:
    if manifest := Manifest.find(root):
        migrate(RunContents(root, manifest))
    return manifest
