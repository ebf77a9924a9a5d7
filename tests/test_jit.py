import shutil
import subprocess
import sys
from pathlib import Path

import addcomp_spark

KERNEL = "from addcomp_spark.jit import kernel\n{imports}\n@kernel\ndef {name}():\n    return {value}\n"


def test_a_cached_kernel_follows_a_change_in_another_file(tmp_path):
    package = tmp_path / "addcomp_spark"
    package.mkdir()
    for name in ("__init__.py", "jit.py", "errors.py"):
        shutil.copy(Path(addcomp_spark.__file__).with_name(name), package)
    imports = "from addcomp_spark.inner import inner"
    (package / "outer.py").write_text(KERNEL.format(imports=imports, name="outer", value="inner()"))
    for value in (1, 22):
        (package / "inner.py").write_text(KERNEL.format(imports="", name="inner", value=value))
        command = [sys.executable, "-c", "from addcomp_spark.outer import outer; print(outer())"]
        assert int(subprocess.check_output(command, cwd=tmp_path)) == value
    assert list(package.rglob("outer*.nbi"))
