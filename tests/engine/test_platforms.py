"""Machines that are less generous than a developer's."""

import subprocess
import sys

from addcomp_spark import embed


def test_a_zipped_kernel_runs_where_no_cache_can_be_written(bare_python, zipped_package):
    program = "from addcomp_spark.counting.kernels import copy_sentences as copy, np; a = np.ones(1, int); "
    program += "print(copy(a, a, a, 0, 2))"
    environment = {"PYTHONPATH": str(zipped_package), "HOME": "/dev/null/home"}
    done = subprocess.run([bare_python, "-Pc", program], env=environment, capture_output=True, text=True)
    assert done.stdout == "3\n", done.stderr


def test_a_model_and_queries_need_nothing_that_only_posix_or_spark_has(run):
    embed(run, dim=8)
    program = (
        "import os, sys; sys.modules.update(dict.fromkeys(['fcntl', 'pwd', 'grp', 'termios', 'pyspark']));"
        "del os.sched_getaffinity, os.fork;"
        "import addcomp_spark; addcomp_spark.load_model(sys.argv[1]).encode(['white house']);"
        "from addcomp_spark.cli.main import main;"
        "sys.exit(main(['info', sys.argv[1]]) or main(['similar', sys.argv[1], 'king']))"
    )
    done = subprocess.run([sys.executable, "-c", program, run], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
