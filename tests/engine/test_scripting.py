"""What a script that starts the program relies on."""

import os
import subprocess
import sys
from pathlib import Path

import pyspark

ROOT = Path(__file__).parents[2]


def test_under_spark_submit_errors_stay_out_of_standard_output(tmp_path):
    command = [Path(pyspark.__file__).parent / "bin/spark-submit", ROOT / "jobs/addcomp.py", "info", tmp_path]
    environment = os.environ | {"PYSPARK_PYTHON": sys.executable, "PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "is not a run" in done.stderr


def test_a_named_master_comes_before_spark_remote():
    program = (
        "from addcomp_spark.engine.session import configured, get_session\n"
        "with configured({'spark.master': 'local[1]'}): print(get_session().sparkContext.master)"
    )
    environment = os.environ | {"SPARK_REMOTE": "sc://localhost:1"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment) == b"local[1]\n"
