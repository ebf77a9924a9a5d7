"""Real servers on loopback, from what scripts/test-clusters installs."""

import json
import os
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
from pyarrow import fs

from benchmarks.measure import kill_tree
from benchmarks.standalone import SPARK_HOME, await_port, free_port, spark_environment

INSTALLED = Path(os.environ["ADDCOMP_SERVERS"])
HOST = "127.0.0.1"
PATIENCE_SECONDS = 1200
QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
# Not even root can write below a device.
NO_HOME = {"HOME": "/dev/null/home", "XDG_CACHE_HOME": "/dev/null/home/.cache"}
# Two executors, each in a process of its own.
EXECUTORS = {
    "spark.master": "local-cluster[2,1,1024]",
    "spark.cores.max": 2,
    "spark.driver.host": HOST,
    "spark.ui.enabled": "false",
    "spark.driver.defaultJavaOptions": " ".join(QUICK_JVM),
    "spark.executor.defaultJavaOptions": " ".join(QUICK_JVM),
}
ACCESS_KEY, SECRET_KEY, REGION = "dummy-access", "dummy-secret", "us-east-1"


def conf_flags(settings):
    return [f"--conf={key}={value}" for key, value in settings.items()]


def wait_until(is_so):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@contextmanager
def running(command, log, environment):
    with log.open("w") as stream:
        arguments = list(map(str, command))
        process = psutil.Popen(arguments, cwd=log.parent, env=environment, stdout=stream, stderr=stream)
    try:
        yield process
    finally:
        kill_tree(process)


@dataclass(frozen=True)
class Hdfs:
    uri: str
    # Runs `hadoop fs` as the superuser.
    shell: Callable


@contextmanager
def hdfs(folder):
    """An HDFS with permissions on, whose root belongs to alice. /shut does not."""
    port = free_port()
    any_port = ("namenode.http-address", "datanode.address", "datanode.ipc.address", "datanode.http.address")
    settings = {
        "fs.defaultFS": f"hdfs://{HOST}:{port}",
        "hadoop.tmp.dir": folder / "data",
        "dfs.permissions.enabled": "true",
        "dfs.webhdfs.enabled": "false",
        "dfs.datanode.hostname": HOST,
        "dfs.heartbeat.interval": 1,
        **{f"dfs.{name}": f"{HOST}:0" for name in any_port},
    }
    properties = (f"<property><name>{k}</name><value>{v}</value></property>" for k, v in settings.items())
    (folder / "core-site.xml").write_text(f"<configuration>{''.join(properties)}</configuration>")
    (folder / "hdfs-site.xml").symlink_to("core-site.xml")
    for name in ("hdfs", "datanode", "static"):
        (folder / "webapps" / name).mkdir(parents=True)
    opened = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.lang", "java.nio", "sun.nio.ch")]
    java = ["java", *QUICK_JVM, *opened, "-Xmx256m", "-cp", f"{folder}:{INSTALLED}/hdfs/pyspark/jars/*"]
    superuser = os.environ | {"HADOOP_USER_NAME": "hdfs"}
    name_node = [*java, "org.apache.hadoop.hdfs.server.namenode.NameNode"]
    data_node = [*java, "org.apache.hadoop.hdfs.server.datanode.DataNode"]

    def shell(*arguments, check=True):
        command = [*java, "org.apache.hadoop.fs.FsShell", *arguments]
        return subprocess.run(command, cwd=folder, env=superuser, check=check, capture_output=True, text=True)

    subprocess.run([*name_node, "-format"], env=superuser, check=True, capture_output=True)
    with (
        running(name_node, folder / "name.log", superuser),
        running(data_node, folder / "data.log", superuser),
    ):
        await_port(port)
        # A write succeeds once the DataNode has joined.
        wait_until(lambda: not shell("-put", "-f", "core-site.xml", "/.ready", check=False).returncode)
        shell("-mkdir", "/shut")
        shell("-chown", "alice", "/")
        yield Hdfs(settings["fs.defaultFS"], shell)


@dataclass(frozen=True)
class S3:
    endpoint: str
    # The operation and the key of each request that has been answered.
    requests: list

    @property
    def system(self):
        keys = {"access_key": ACCESS_KEY, "secret_key": SECRET_KEY, "region": REGION}
        return fs.S3FileSystem(endpoint_override=self.endpoint, allow_bucket_creation=True, **keys)

    def upload(self, folder, path):
        fs.copy_files(str(folder), path, destination_filesystem=self.system)

    def download(self, path, folder):
        for file in self.system.get_file_info(fs.FileSelector(path, recursive=True)):
            if file.is_file:
                local = folder / Path(file.path).relative_to(path)
                local.parent.mkdir(parents=True, exist_ok=True)
                local.write_bytes(self.system.open_input_file(file.path).read())
        return folder

    @property
    def environment(self):
        """For PyArrow."""
        return {
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_REGION": REGION,
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    @property
    def settings(self):
        """For Hadoop. This connector is older than Spark's Hadoop, and takes no units in its times."""
        s3a = {
            "endpoint": self.endpoint,
            "endpoint.region": REGION,
            "path.style.access": "true",
            "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            "access.key": ACCESS_KEY,
            "secret.key": SECRET_KEY,
            "threads.keepalivetime": 60,
            "connection.establish.timeout": 30_000,
            "connection.timeout": 200_000,
            "multipart.purge.age": 86_400,
        }
        return {f"spark.hadoop.fs.s3a.{key}": str(value) for key, value in s3a.items()}


def s3a_jars():
    folder = INSTALLED / "s3a/sagemaker_pyspark/jars"
    return [str(jar) for name in ("hadoop-aws", "aws-java-sdk-bundle") for jar in folder.glob(f"{name}-*")]


@contextmanager
def minio(folder):
    requests, port = [], free_port()

    class Audit(BaseHTTPRequestHandler):
        def do_POST(self):
            for line in self.rfile.read(int(self.headers["Content-Length"])).splitlines():
                if call := json.loads(line).get("api"):
                    requests.append((call.get("name"), call.get("object")))
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((HOST, 0), Audit) as audit:
        threading.Thread(target=audit.serve_forever, daemon=True).start()
        environment = {
            "HOME": str(folder),
            "MINIO_ROOT_USER": ACCESS_KEY,
            "MINIO_ROOT_PASSWORD": SECRET_KEY,
            "MINIO_BROWSER": "off",
            "MINIO_UPDATE": "off",
            "MINIO_AUDIT_WEBHOOK_ENABLE": "on",
            "MINIO_AUDIT_WEBHOOK_ENDPOINT": f"http://{HOST}:{audit.server_port}",
        }
        command = [INSTALLED / "minio/bin/minio", "server", folder / "data", "--address", f"{HOST}:{port}"]
        with running(command, folder / "minio.log", environment):
            wait_until(lambda: "API:" in (folder / "minio.log").read_text())
            yield S3(f"http://{HOST}:{port}", requests)
        audit.shutdown()


@contextmanager
def connect_server(folder, python, environment):
    """The URL of a Spark Connect server whose workers run the given Python."""
    port = free_port()
    binding = {"spark.connect.grpc.binding.address": HOST, "spark.connect.grpc.binding.port": port}
    command = [SPARK_HOME / "bin/spark-submit", *conf_flags(EXECUTORS | binding)]
    command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"]
    environment = spark_environment({"PYSPARK_PYTHON": str(python), **NO_HOME, **environment})
    with running(command, folder / "connect.log", environment):
        await_port(port)
        yield f"sc://{HOST}:{port}"
