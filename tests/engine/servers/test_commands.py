"""The command itself, with files on HDFS and S3."""

import subprocess
import sys
import time

from benchmarks.standalone import read_events
from tests.engine.servers.programs import conf_flags, s3a_jars
from tests.support import write_corpus

MAX_REQUESTS = 600
# A corpus this small is otherwise read on the driver, and Spark never starts.
READING_ON_SPARK = """
from addcomp_spark.cli.main import main
from addcomp_spark.corpus import reading
reading.READING.local_limit = 0
raise SystemExit(main())
"""


def addcomp(*arguments):
    command = [sys.executable, "-c", READING_ON_SPARK, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_settings_on_hdfs_hold_and_quiet_is_silent_beside_pandas(hdfs, corpus, tmp_path):
    (tmp_path / "events").mkdir()
    (tmp_path / "site.conf").write_text(
        f"spark.eventLog.enabled true\nspark.eventLog.dir {tmp_path}/events\nspark.eventLog.compress false\n"
        "spark.eventLog.rolling.enabled false\nspark.driver.extraJavaOptions -Dfrom.file=yes\nkinds word\n"
    )
    hdfs.shell("-put", tmp_path / "site.conf", "/site.conf")
    flags = [f"--config={hdfs.uri}/site.conf", "--master=local[1]", "--quiet"]
    assert addcomp("count", corpus, "--out", tmp_path / "run", *flags).stderr == ""
    started = read_events(tmp_path / "events", "EnvironmentUpdate")[0]
    assert started["Spark Properties"]["spark.master"] == "local[1]"
    assert started["System Properties"]["from.file"] == "yes"


def test_counting_makes_few_requests(s3, documents, tmp_path):
    s3.system.create_dir("few")
    corpus = write_corpus(tmp_path / "corpus.txt", documents[:180])
    flags = conf_flags(s3.settings | {"spark.driver.extraClassPath": ":".join(s3a_jars())})
    s3.requests.clear()
    addcomp("count", corpus, "--out=s3a://few/run", "--format=tokens", "--master=local[2]", *flags)
    time.sleep(2)  # The server reports each request after it has answered.
    # The lock's heartbeats depend on the machine's speed. Each lists, puts and deletes.
    heartbeats = s3.requests.count(("PutObject", "run/_lock/1.state"))
    requests = len(s3.requests) - 3 * heartbeats
    print(f"{requests} requests, and {heartbeats} heartbeats")
    assert 20 < requests < MAX_REQUESTS
