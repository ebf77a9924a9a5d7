"""Hadoop's Java client, for the driver and for Python workers.

The driver uses Spark's JVM. A worker cannot call into its executor, so the first time it meets a remote
path it starts a small JVM on the executor's class path, as libhdfs would, and keeps it for its lifetime.
"""

import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import psutil
from py4j.java_gateway import GatewayParameters, JavaGateway, launch_gateway
from py4j.protocol import Py4JJavaError
from pyspark import SparkContext, SparkFiles
from pyspark.errors import PySparkException

_ERRORS = {
    "FileNotFoundException": FileNotFoundError,
    "FileAlreadyExistsException": FileExistsError,
    "AlreadyBeingCreatedException": FileExistsError,
    "AccessControlException": PermissionError,
    "AccessDeniedException": PermissionError,
}
_HDFS_SCHEMES = ("hdfs", "webhdfs", "swebhdfs")
_WORKER_JVM_OPTIONS = ["-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]


class HadoopClient:
    """Bytes travel through a local file, because Py4J would send them as Base64 text."""

    def __init__(self, gateway: Any, xml: bytes) -> None:
        self._gateway = gateway
        self._io = gateway.jvm.java.io
        hadoop = gateway.jvm.org.apache.hadoop
        self._fs, self._copy = hadoop.fs, hadoop.io.IOUtils.copyBytes
        self._path = self._fs.Path
        self._configuration = hadoop.conf.Configuration()
        self._configuration.addResource(self._io.ByteArrayInputStream(xml))
        self._configuration.size()  # Parses the stream now, while it can still be read.
        self._systems: dict[tuple[str, str], Any] = {}

    def path(self, text: str) -> Any:
        return self._path(f"{text}/")  # The root needs the slash, and Hadoop drops it from other paths.

    def file_system(self, path: Any) -> Any:
        uri = path.toUri()
        key = (uri.getScheme(), uri.getAuthority())
        if key not in self._systems:
            # An instance of our own, so that turning off .crc side files leaves the caller's alone.
            system = self._fs.FileSystem.newInstance(uri, self._configuration)
            system.setWriteChecksum(False)
            self._systems[key] = system
        return self._systems[key]

    def download(self, stream: Any, position: int, buffer: memoryview) -> None:
        stream.seek(position)
        with tempfile.NamedTemporaryFile() as local:
            sink = self._io.FileOutputStream(local.name)
            try:
                utilities = self._gateway.jvm.org.apache.commons.io.IOUtils
                utilities.copyLarge(stream, sink, 0, len(buffer))
            finally:
                sink.close()
            if local.readinto(buffer) != len(buffer):
                raise OSError("The file ended early. Was it changed while it was being read?")

    def upload(self, local: str, stream: Any) -> None:
        self._copy(self._io.FileInputStream(local), stream, self._configuration, True)

    def replace(self, source: Any, destination: Any) -> None:
        """Rename over a file that may exist, in one step where the file system has one."""
        system = self.file_system(source)
        if system.rename(source, destination):
            return
        source, destination = system.resolvePath(source), system.resolvePath(destination)  # Through viewfs.
        system = self.file_system(source)
        if source.toUri().getScheme() in _HDFS_SCHEMES:
            options = self._gateway.new_array(self._fs.Options.Rename, 1)
            options[0] = self._fs.Options.Rename.OVERWRITE
            system.rename(source, destination, options)
        # Others, such as Azure's, have no such step. A run's manifest has a second copy to bridge the gap.
        elif not (system.delete(destination, False) and system.rename(source, destination)):
            raise OSError(f"Could not replace {destination.toString()}")


def packed(configuration: Any) -> bytes:
    """On the driver: a Hadoop configuration in the form that ``client_for`` takes."""
    jvm: Any = SparkContext._jvm
    xml = jvm.java.io.StringWriter()
    configuration.writeXml(xml)
    return zlib.compress(xml.toString().encode())


def client_for(configuration: bytes) -> HadoopClient:
    return _client(SparkContext._gateway or _worker_gateway(), configuration)


@cache
def _client(gateway: Any, configuration: bytes) -> HadoopClient:
    return HadoopClient(gateway, zlib.decompress(configuration))


@cache
def _worker_gateway() -> JavaGateway:
    executor = next(parent for parent in psutil.Process().parents() if parent.name() == "java")
    arguments = executor.cmdline()
    own = arguments[arguments.index("-cp") + 1] if "-cp" in arguments else os.environ.get("CLASSPATH", "")
    # Spark fetches the jars of --jars and --packages into one of these two folders.
    added = [os.path.join(folder, "*") for folder in (SparkFiles.getRootDirectory(), executor.cwd())]
    # The executor's properties may name a trust store or a proxy. Its log is not ours to write.
    properties = [option for option in arguments if option.startswith("-D") and "log4j" not in option]
    # An executor acts as SPARK_USER, whichever account runs it. Hadoop knows that by another name.
    if user := os.environ.get("SPARK_USER"):
        os.environ["HADOOP_USER_NAME"] = user
    port, token = launch_gateway(
        classpath=os.pathsep.join([own, *added]),
        java_path=executor.exe(),
        javaopts=[*_WORKER_JVM_OPTIONS, *properties],
        jarpath=os.devnull,  # Spark's class path has Py4J.
        die_on_exit=True,
        enable_auth=True,
    )
    return JavaGateway(gateway_parameters=GatewayParameters(port=port, auth_token=token))


@contextmanager
def translated_errors() -> Iterator[None]:
    """Raise Java's exceptions as the ``OSError`` that a local file would."""
    try:
        yield
    except Py4JJavaError as error:
        cause = error.java_exception
        if cause.getClass().getSimpleName() == "ExecutionException":  # Files are opened through a future.
            cause = cause.getCause()
        name = cause.getClass().getSimpleName()
        raise _ERRORS.get(name, OSError)(f"{name}: {cause.getMessage()}") from None
    except PySparkException as error:  # PySpark converts some of them first.
        raise OSError(str(error)) from None
