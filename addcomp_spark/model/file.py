"""The file NAME.addcomp: a zip archive of JSON and plain numbers (docs/formats.md).

Every later release must read what this one writes. A change takes a new ``FORMAT_VERSION``.
"""

import errno
import json
import struct
import zipfile
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np

from addcomp_spark.errors import InputError
from addcomp_spark.model.data import ModelData
from addcomp_spark.model.privacy import without_identifiers
from addcomp_spark.model.quantized import BITS, QuantizedVectors
from addcomp_spark.model.retrieval import RetrievalTable
from addcomp_spark.model.spelling import Spelling
from addcomp_spark.text.rules import Rules

FORMAT, FORMAT_VERSION = "addcomp-model", 2
SUFFIX = ".addcomp"
_HEADER = "model.json"
_MAX_DIM = 1 << 16
# Far above any weight, scale or gain, and far below what would overflow in a sum.
_MAX_NUMBER = 1e6
_RULE_TYPES = {"language": str, "lemmatize": str | None, "segmenter": str | None, "version": int}
_TYPES = {"f32": "<f4", "u32": "<u4", "i8": "i1", "i4": "u1", "u8": "u1"}
# What precedes a member of a zip archive, with the lengths of the name and the extra field that follow it.
_LOCAL_HEADER = struct.Struct("<26xHH")
# What a file that is cut, damaged or of another kind raises, in the archive, the JSON or the checks.
_DAMAGE = (zipfile.BadZipFile, EOFError, LookupError, TypeError, ValueError, RuntimeError, OSError)


class _Archive(zipfile.ZipFile):
    def __init__(self, stream: BinaryIO, content: memoryview | None) -> None:
        super().__init__(stream)
        self._content = content

    def bytes_of(self, name: str) -> bytes | memoryview:
        if self._content is None:
            return self.read(name)
        member = self.getinfo(name)
        lengths = _LOCAL_HEADER.unpack_from(self._content, member.header_offset)
        start = member.header_offset + _LOCAL_HEADER.size + sum(lengths)
        return self._content[start : start + member.file_size]


def write_model(stream: BinaryIO, data: ModelData) -> None:
    """The same data give the same bytes."""
    assert data.spelling
    written = data.written
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "rules": data.rules.to_json(),
        "dim": data.vectors.dim,
        "bits": data.vectors.bits,
        "trusted_count": data.trusted_count,
        "min_count": data.min_count,
        "space": data.space,
        "written": written and {term: written[term] for term in data.terms if term in written},
        "retrieval": None,
    }
    texts = {_HEADER: header, "words.json": data.words, "terms.json": data.terms}
    texts["grams.json"] = data.spelling.grams
    arrays = {
        "gains.f32": data.gains,
        "offered.u8": data.is_offered,
        "counts.u32": np.minimum(data.counts, np.iinfo(np.uint32).max),
        "weights.f32": data.weights,
        **_vector_arrays("vectors", data.vectors),
        **_vector_arrays("gram_vectors", data.spelling.vectors),
    }
    if table := data.retrieval:
        sizes = {"rows": len(table.vectors), "dim": table.vectors.dim}
        header["retrieval"] = sizes | {"unchanged": table.unchanged}
        texts["forms.json"] = table.forms
        arrays |= {"form_rows.u32": table.form_rows, **_vector_arrays("stem_vectors", table.vectors)}
    with zipfile.ZipFile(stream, "w") as archive:
        for name, value in texts.items():
            archive.writestr(
                zipfile.ZipInfo(name), json.dumps(value, ensure_ascii=False, separators=(",", ":"))
            )
        for name, array in arrays.items():
            archive.writestr(zipfile.ZipInfo(name), array.astype(_type_of(name), copy=False).tobytes())


def read_model(stream: BinaryIO, name: str, content: memoryview | None = None) -> ModelData:
    """The archive's checksums catch damage, and the rest is checked here. ``name`` is for messages.

    ``content`` has the stream's bytes, if they are known to be undamaged. The vectors are then views of it.
    """
    try:
        with _Archive(stream, content) as archive:
            return _read(archive, name)
    except InputError:
        raise
    except _DAMAGE as error:
        # A damaged offset makes an invalid seek. Any other such error is the file system's.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise InputError(
            f"{name} is not a model, or is damaged ({error}). "
            f"Make one with `addcomp export RUN --to NAME{SUFFIX}`."
        ) from error


def _read(archive: _Archive, name: str) -> ModelData:
    is_plain = all(member.compress_type == zipfile.ZIP_STORED for member in archive.infolist())
    _check(is_plain, "its members are compressed")  # So that it takes no more memory than its size says.
    header = json.loads(archive.read(_HEADER))
    _check(header["format"] == FORMAT, "its format has another name")
    if _whole(header, "format_version") > FORMAT_VERSION:
        raise InputError(
            f"{name} is a model of format {header['format_version']}, and this release reads them up to "
            f"{FORMAT_VERSION}. Upgrade addcomp-spark."
        )
    if header["format_version"] == 1:  # It has no lexicon and no space, and may hold addresses and ids.
        header |= {"min_count": header["trusted_count"], "space": None}
        return without_identifiers(_read_members(archive, header))
    data = _read_members(archive, header)
    if "offered.u8" not in archive.namelist():
        return data
    return replace(data, stored_is_offered=_array(archive, "offered.u8", len(data.terms)) > 0)


def _read_members(archive: _Archive, header: dict[str, Any]) -> ModelData:
    _check(header["bits"] in BITS, "bits is neither 8 nor 4")
    _check(_whole(header, "dim") <= _MAX_DIM, f"dim is over {_MAX_DIM:,}")
    _check(isinstance(header["space"], str | None), "space is no string")
    written = header.get("written")
    is_map = isinstance(written, dict) and set(map(type, written.values())) <= {str}
    _check(written is None or is_map, "written is no map of strings")
    shape = header["dim"], _whole(header, "bits")
    words, terms, grams = (_strings(archive, f"{kind}.json") for kind in ("words", "terms", "grams"))
    _check(all(" " in term for term in terms), "terms.json has a term of one word")
    entries = len(words) + len(terms)
    return ModelData(
        rules=_rules(header["rules"]),
        words=words,
        terms=terms,
        gains=_array(archive, "gains.f32", len(terms)),
        counts=_array(archive, "counts.u32", entries),
        weights=_array(archive, "weights.f32", entries),
        vectors=_vectors(archive, "vectors", entries, *shape),
        spelling=Spelling(grams, _vectors(archive, "gram_vectors", len(grams), *shape)),
        trusted_count=_whole(header, "trusted_count"),
        min_count=_whole(header, "min_count"),
        space=header["space"],
        written=written,
        retrieval=_retrieval(archive, header) if header.get("retrieval") else None,
    )


def _retrieval(archive: _Archive, header: dict[str, Any]) -> RetrievalTable:
    rows, dim = header["retrieval"]["rows"], _whole(header["retrieval"], "dim")
    _check(type(rows) is int and dim <= _MAX_DIM, "retrieval has no valid size")
    forms = _strings(archive, "forms.json")
    form_rows = _array(archive, "form_rows.u32", len(forms))
    _check(bool(np.all(form_rows < rows)), "form_rows.u32 has a number out of range")
    unchanged = header["retrieval"].get("unchanged", 1.0)
    _check(type(unchanged) is float and 0 <= unchanged <= 1, "retrieval has no valid share")
    vectors = _vectors(archive, "stem_vectors", rows, dim, header["bits"])
    return RetrievalTable(forms, form_rows, vectors, unchanged)


def _rules(fields: dict[str, Any]) -> Rules:
    """They are tried once, so that a model fails as it loads and not in use."""
    for key, kind in _RULE_TYPES.items():
        _check(isinstance(fields[key], kind), f"rules.{key} is {fields[key]!r:.60}")
    rules = Rules.from_json(fields)
    try:
        rules.words("Words 日本語")
    except ImportError as error:
        raise InputError(
            f"This model's token rules need {error.name}. Run `pip install {error.name}`."
        ) from error
    except ValueError as error:
        raise ValueError(f"rules.lemmatize or rules.language is unknown: {error}") from error
    return rules


def _vector_arrays(name: str, vectors: QuantizedVectors) -> dict[str, np.ndarray]:
    codes = vectors.codes
    if vectors.bits == 4:
        nibbles = np.pad(codes, [(0, 0), (0, vectors.dim % 2)]).view(np.uint8) & 15
        codes = nibbles[:, ::2] | nibbles[:, 1::2] << 4
    return {f"{name}.i{vectors.bits}": codes, f"{name}.scales.f32": vectors.scales}


def _vectors(archive: _Archive, name: str, rows: int, dim: int, bits: int) -> QuantizedVectors:
    width = row_bytes(dim, bits)
    codes = _array(archive, f"{name}.i{bits}", rows * width).reshape(rows, width)
    if bits == 4:
        both = np.stack([codes << 4, codes], axis=2).view(np.int8) >> 4  # Shifting right restores the sign.
        codes = np.ascontiguousarray(both.reshape(rows, 2 * width)[:, :dim])
    return QuantizedVectors(codes, _array(archive, f"{name}.scales.f32", rows), bits)


def row_bytes(dim: int, bits: int) -> int:
    return (dim * bits + 7) // 8


def _array(archive: _Archive, name: str, size: int) -> np.ndarray:
    array = np.require(np.frombuffer(archive.bytes_of(name), _type_of(name)), requirements=["ALIGNED"])
    _check(len(array) == size, f"{name} has {len(array)} numbers, not {size}")
    if array.dtype.kind == "f":
        _check(bool(np.all((array >= 0) & (array <= _MAX_NUMBER))), f"{name} has a number out of range")
    return array


def _strings(archive: _Archive, name: str) -> list[str]:
    strings = json.loads(archive.read(name))
    _check(isinstance(strings, list) and set(map(type, strings)) <= {str}, f"{name} is no list of strings")
    return strings


def _whole(header: dict[str, Any], key: str) -> int:
    _check(type(header[key]) is int and header[key] > 0, f"{key} is no whole number above 0")
    return header[key]


def _type_of(name: str) -> str:
    return _TYPES[name.rpartition(".")[2]]


def _check(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
