"""From the paths, folders and globs that a user names to the files that make up the corpus."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from addcomp_spark.corpus import lakehouse
from addcomp_spark.errors import InputError
from addcomp_spark.storage import layout
from addcomp_spark.storage.locate import PathLike, Session, locate
from addcomp_spark.storage.location import Entry, LocalLocation, Location

_ABOUT_THE_CORPUS = re.compile(
    r"(?i:readme)([._-].*)?|(LICEN[CS]E|COPYING|CHANGELOG|CITATION|NOTICE)(\.\w+)?|(?i:licen[cs]e\.md)"
)
BOOKKEEPING = "another tool's bookkeeping"
_BOOKKEEPING = re.compile(
    r"_SUCCESS|_temporary|_(common_)?metadata|_(started|committed)_\w+|\..*\.crc|__MACOSX|\.DS_Store|~\$.*"
    r"|(?i:desktop\.ini|thumbs\.db|(md5|sha\d+)sums(\.txt)?)"
)
_PAGE_FOLDER = re.compile(r"(.*)(_files|-Dateien|_fichiers|_archivos|_arquivos|_bestanden)[/\\]")


@dataclass(frozen=True)
class InputFile:
    location: Location
    size: int
    modified_ms: int
    # A file that the user named is read or refused. One that was met in a folder may be skipped.
    named: bool

    @property
    def fingerprint(self) -> str:
        modified = datetime.fromtimestamp(self.modified_ms / 1000, UTC).isoformat(" ", "milliseconds")
        return f"{self.size:,} bytes of {modified.replace('+00:00', ' UTC')}"


@dataclass
class FileListing:
    """Each file once, however often and in whatever order it is named."""

    run: Location | None = None
    skipped: dict[str, str] = field(default_factory=dict)
    _files: dict[str, InputFile] = field(default_factory=dict)
    _folders: set[str] = field(default_factory=set)

    @property
    def files(self) -> list[InputFile]:
        return sorted(self._files.values(), key=lambda file: str(file.location))

    def add(self, location: Location, *, alone: bool) -> None:
        """A name that exists is taken literally, even if it holds a glob's signs."""
        entry = location.stat()
        if entry is None:
            self._add_matches(location)
        elif not alone and (
            location == self.run or _is_run(entry) or _ABOUT_THE_CORPUS.fullmatch(location.name)
        ):
            self._meet(entry)  # The shell has expanded a pattern.
        elif _is_run(entry):
            raise InputError(f"{location} is a run, not a corpus. `addcomp tokens` writes its text.")
        else:
            self._take(entry, named=True)

    def drop_uncommitted(self) -> None:
        dropped = lakehouse.uncommitted([file.location for file in self._files.values()])
        self._files = {key: file for key, file in self._files.items() if file.location not in dropped}
        self.skipped |= dict.fromkeys(map(str, dropped), "not committed")

    def _add_matches(self, pattern: Location) -> None:
        matches = pattern.matches()
        if not matches and re.search(r"[*?]", str(pattern)):
            raise InputError(f"No file matches {pattern}. Check the pattern.")
        if not matches:
            raise InputError(f"{pattern} does not exist. Check the path.")
        lakehouse.refuse_parts(match.location for match in matches)
        for match in matches:
            self._meet(match)

    def _meet(self, entry: Entry) -> None:
        if self.run and f"{entry.location}/".startswith(f"{self.run}/"):
            return
        lakehouse.refuse_log(str(entry.location))
        if reason := _reason_to_skip(entry):
            self.skipped[str(entry.location)] = reason
        else:
            self._take(entry, named=False)

    def _take(self, entry: Entry, *, named: bool) -> None:
        location, identity = entry.location, _identity(entry.location)
        if entry.is_folder:
            if identity not in self._folders:  # A link may lead back up.
                self._folders.add(identity)
                for child in _children(location):
                    self._meet(child)
        elif _is_stream(entry):
            raise InputError(f"{location} is a pipe or a device. Save the text to a file, and name that.")
        elif named or identity not in self._files:
            self._files[identity] = InputFile(location, entry.size, entry.modified_ms, named)


def list_files(paths: Sequence[PathLike], run: Location | None, spark: Session = None) -> FileListing:
    """``run`` is left out if it lies inside one of the folders."""
    if not paths:
        raise InputError("No corpus is given. Name at least one file or folder.")
    listing = FileListing(run)
    locations = sorted((locate(path, spark) for path in paths), key=str)
    lakehouse.refuse_parts(locations)
    for location in locations:
        listing.add(location, alone=len(paths) == 1)
    listing.drop_uncommitted()
    for file in listing.files:
        listing.skipped.pop(str(file.location), None)
    return listing


def reason_to_skip_member(archive: str, path: str) -> str | None:
    """The rules of a folder, for a path inside an archive."""
    lakehouse.refuse_log(f"{archive}/{path}")
    *folders, name = path.split("/")
    reasons = (_reason_by_name(folder, is_folder=True) for folder in folders if folder not in (".", ".."))
    return next(filter(None, reasons), None) or _reason_by_name(name, is_folder=False)


def parts_of_pages(paths: Sequence[str]) -> set[str]:
    """Beside page.html, a browser saves the page's scripts, styles and frames in the folder page_files."""
    pages = {path.rpartition(".")[0] for path in paths if path.endswith((".html", ".htm"))}
    return {path for path in paths if (inside := _PAGE_FOLDER.match(path)) and inside[1] in pages}


def _reason_to_skip(entry: Entry) -> str | None:
    if reason := _reason_by_name(entry.location.name, is_folder=entry.is_folder):
        return reason
    if entry.is_folder:
        return "a run of addcomp" if _is_run(entry) else None
    return "a pipe or a device" if _is_stream(entry) else None


def _reason_by_name(name: str, *, is_folder: bool) -> str | None:
    if _BOOKKEEPING.fullmatch(name):
        return BOOKKEEPING
    if name.startswith("."):
        return "hidden"
    return "documentation" if not is_folder and _ABOUT_THE_CORPUS.fullmatch(name) else None


def _is_run(entry: Entry) -> bool:
    return entry.is_folder and all((entry.location / p).exists() for p in (layout.MANIFEST, layout.LEXICON))


def _children(folder: Location) -> list[Entry]:
    try:
        return folder.children()
    except PermissionError:
        raise InputError(f"{folder} may not be read. Check its permissions.") from None


def _identity(location: Location) -> str:
    return os.path.realpath(location.path) if isinstance(location, LocalLocation) else str(location)


def _is_stream(entry: Entry) -> bool:
    return not entry.size and isinstance(entry.location, LocalLocation) and not entry.location.path.is_file()
