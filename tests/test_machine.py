import platform
import subprocess
import sys

import pytest

from addcomp_spark import machine


@pytest.mark.parametrize(
    "line, file",
    [("0::/pod/task", "pod/memory.max"), ("4:memory:/pod/task", "memory/pod/memory.limit_in_bytes")],
)
def test_the_limit_of_a_control_group_further_up_is_kept(tmp_path, monkeypatch, line, file):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text("1000000\n")
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / "own").write_text(f"1:cpu:/\n{line}\n")
    monkeypatch.delenv(machine.MEMORY_VARIABLE, raising=False)
    monkeypatch.setattr(machine, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(machine, "_CGROUP_ROOT", tmp_path)
    assert machine.memory() == 500000


# Every other array is freed, so that the heap cannot simply shrink.
FRAGMENTING = """
import numpy as np, psutil, pyarrow as pa
from addcomp_spark import machine

arrays = [np.ones(100_000, np.uint8) for _ in range(2000)]
del arrays[::2]
pool, before = pa.default_memory_pool().backend_name, psutil.Process().memory_info().rss
machine.release_memory()
assert pa.default_memory_pool().backend_name == pool
print(before - psutil.Process().memory_info().rss)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc's heap can be trimmed.")
def test_what_numpy_has_freed_goes_back_to_the_system():
    released = subprocess.run([sys.executable, "-c", FRAGMENTING], check=True, capture_output=True).stdout
    assert int(released) > 80_000_000
