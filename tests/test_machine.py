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
