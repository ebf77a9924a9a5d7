"""PySpark's worker daemon, except that the first executor to write counts of contexts is killed at once.

Its file is then there, and the driver never hears of it. Only a task can strike at that moment every time.
"""

import os
import signal

import pyarrow.parquet as pq
from pyspark import daemon

EXECUTOR = os.getppid()
write_table = pq.write_table


def is_first():
    try:
        os.mkdir(os.environ["DEATH_MARK"])
    except FileExistsError:
        return False
    return True


def write_and_die(table, stream, **options):
    write_table(table, stream, **options)
    if "context" in table.column_names and is_first():
        os.kill(EXECUTOR, signal.SIGKILL)
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    pq.write_table = write_and_die
    daemon.manager()
