"""Machines that are less generous than a developer's."""

import subprocess
import sys


def test_a_zipped_kernel_runs_where_no_cache_can_be_written(bare_python, zipped_package):
    program = "from addcomp_spark.counting.shards import _copy_sentences as copy, np; a = np.ones(1, int); "
    program += "print(copy(a, a, a, 0, 2))"
    environment = {"PYTHONPATH": str(zipped_package), "HOME": "/dev/null/home"}
    done = subprocess.run([bare_python, "-Pc", program], env=environment, capture_output=True, text=True)
    assert done.stdout == "3\n", done.stderr


def test_queries_need_nothing_that_only_posix_or_spark_has(shared_run):
    program = (
        "import os, sys; sys.modules.update(dict.fromkeys(['fcntl', 'pwd', 'grp', 'termios', 'pyspark']));"
        "del os.sched_getaffinity, os.fork;"
        "from addcomp_spark.cli.main import main; sys.exit(main(['info', sys.argv[1]]))"
    )
    done = subprocess.run([sys.executable, "-c", program, shared_run], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
