import pytest

from addcomp_spark.corpus import chunks, splits


@pytest.fixture
def file(tmp_path):
    """Write text or bytes. The default name has no extension, so only a signature shows the format."""

    def write(content, name="corpus"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def chunk_size(monkeypatch):
    """Make small files split as large ones do."""

    def set_size(chunk_bytes, piece_bytes):
        monkeypatch.setattr(splits, "CHUNK_BYTES", chunk_bytes)
        monkeypatch.setattr(chunks, "PIECE_BYTES", piece_bytes)

    return set_size
