"""PySpark's daemon, which forks the workers, with the installed PySpark in place of Spark's zipped copy.

Python keeps no bytecode for an archive, so each worker would take seconds to compile that copy.
"""

import re
import sys

_SPARK_ARCHIVE = re.compile(r"/(pyspark\.zip|py4j-[^/]*\.zip|spark-core[^/]*\.jar)$")

if __name__ == "__main__":
    sys.path.sort(key=lambda entry: bool(_SPARK_ARCHIVE.search(entry)))  # They come last.
    from pyspark.daemon import manager

    manager()
