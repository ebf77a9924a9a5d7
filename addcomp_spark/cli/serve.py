"""Explore a run in the browser: any phrase, its sentences and its documents. It only reads the run."""

import argparse
import sys

from addcomp_spark.cli.output import emit, say
from addcomp_spark.serve.app import DEFAULT_PORT, HOST, create_app, create_server, warm_up
from addcomp_spark.serve.warm import WarmRun


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN")
    parser.add_argument(
        "--port", type=int, default=DEFAULT_PORT, metavar="N", help="0 is any free one (default: %(default)s)"
    )


def run(args: argparse.Namespace) -> None:
    opened = WarmRun(args.run)
    server = create_server(create_app(opened), args.port)
    warm_up(opened)
    address = {"url": f"http://{HOST}:{server.effective_port}/"}  # type: ignore[attr-defined]
    emit(args, address, lambda _: say(f"Open {address['url']} in a browser. Ctrl-C stops the server."))
    sys.stdout.flush()
    server.run()
