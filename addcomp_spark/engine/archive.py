"""This package as a zip file that Python can import, for workers that lack it."""

import sys
import zipfile
from importlib.resources import files
from importlib.resources.abc import Traversable

PACKAGE = "addcomp_spark"


def write_archive(path: str) -> None:
    """It works whether the package was imported from a folder or from such an archive."""

    def add(entry: Traversable, name: str) -> None:
        if not entry.is_dir():
            archive.writestr(name, entry.read_bytes())
        elif entry.name != "__pycache__":
            for child in entry.iterdir():
                add(child, f"{name}/{child.name}")

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        add(files(PACKAGE), PACKAGE)


if __name__ == "__main__":
    write_archive(sys.argv[1])
