"""Finding a Java that Spark can use, before anything is started."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from addcomp_spark.errors import InputError

# By Spark's major version.
OLDEST_JAVA = {3: 8, 4: 17}
_OUT_OF_MEMORY = r"insufficient memory|(Could not|Failed to) (reserve|allocate)|unable to create .*thread"


def check_java(spark_major: int = 4) -> None:
    """Look where Spark's launcher looks: in JAVA_HOME if that is set, otherwise on PATH."""
    oldest = OLDEST_JAVA[spark_major]
    remedy = (
        f"Spark needs Java {oldest} or newer. Install it (`apt install default-jre-headless`, "
        "`brew install openjdk@17`), then put it on PATH or set JAVA_HOME."
    )
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(str(Path(home, "bin", "java")) if home else "java")
    if java is None:
        raise InputError(f"Java was not found {f'in JAVA_HOME ({home})' if home else 'on PATH'}. {remedy}")
    output = _ask_version(os.path.abspath(java))
    version = re.search(r'version "(?:1\.)?(\d+)', output)
    if version is None:
        refuse_lack_of_memory(output)
        first_line = output.strip().partition("\n")[0]
        raise InputError(f"{java} is not a working Java: it says {first_line!r}. {remedy}")
    if int(version[1]) < oldest:
        raise InputError(f"{java} is Java {version[1]}. {remedy}")


def refuse_lack_of_memory(output: str) -> None:
    """Raise if Java's output says that it could not start for lack of memory."""
    if re.search(_OUT_OF_MEMORY, output):
        raise InputError(
            "Java could not reserve its memory. It needs far more address space than it uses, so lift any "
            "`ulimit -v` and use --memory instead. If there is none, lower spark.driver.memory."
        )


def _ask_version(java: str) -> str:
    with tempfile.TemporaryDirectory() as folder:  # A Java that crashes leaves a report where it ran.
        answer = subprocess.run([java, "-version"], cwd=folder, capture_output=True)
    return (answer.stderr + answer.stdout).decode(errors="replace")


if __name__ == "__main__":  # For scripts/, which check before any dependency is installed.
    try:
        check_java()
    except InputError as error:
        print(error.args[0], file=sys.stderr)
        sys.exit(2)
