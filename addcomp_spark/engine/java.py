"""Finding a Java that Spark 4 can use, before anything is started."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from addcomp_spark.errors import InputError

OLDEST_JAVA = 17
_REMEDY = (
    f"Spark needs Java {OLDEST_JAVA} or newer. Install it (`apt install default-jre-headless`, "
    "`brew install openjdk@21`), then put it on PATH or set JAVA_HOME."
)


def check_java() -> None:
    """Look where Spark's launcher looks: in JAVA_HOME if that is set, otherwise on PATH."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(str(Path(home, "bin", "java")) if home else "java")
    if java is None:
        raise InputError(f"Java was not found {f'in JAVA_HOME ({home})' if home else 'on PATH'}. {_REMEDY}")
    answer = subprocess.run([java, "-version"], capture_output=True, text=True, errors="replace")
    version = re.search(r'version "(?:1\.)?(\d+)', answer.stderr + answer.stdout)
    if version is None:
        raise InputError(f"{java} is not a working Java. {_REMEDY}")
    if int(version[1]) < OLDEST_JAVA:
        raise InputError(f"{java} is Java {version[1]}. {_REMEDY}")


if __name__ == "__main__":  # For scripts/, which check before any dependency is installed.
    try:
        check_java()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
