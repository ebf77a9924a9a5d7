"""The web application: one page, one address for each kind of answer, and the guards round them."""

import errno
from contextlib import suppress
from typing import Any

import numpy as np
from flask import Flask, Response, abort, request
from waitress import server as wsgi
from werkzeug.exceptions import HTTPException

from addcomp_spark import progress
from addcomp_spark.errors import InputError
from addcomp_spark.report.payload import panel_data
from addcomp_spark.serve import document_views, phrase_views
from addcomp_spark.serve.query import Query
from addcomp_spark.serve.warm import WarmRun

DEFAULT_PORT = 8765
HOST = "127.0.0.1"
_MAX_PORT = 65535
_MAX_REQUEST_BYTES = 64 << 10
_VIEWS = {
    "phrase": phrase_views.overview,
    "examples": phrase_views.examples,
    "variants": phrase_views.variants,
    "collocates": phrase_views.collocates,
    "trend": phrase_views.trend,
    "sentences": phrase_views.sentences,
    "documents": document_views.documents,
    "document": document_views.document,
    "compare": document_views.compare,
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def create_server(app: Flask, port: int) -> wsgi.BaseWSGIServer:
    """It listens on loopback alone. Its one worker bounds the memory and the cores that requests can take."""
    if not 0 <= port <= _MAX_PORT:
        raise InputError(f"--port must be from 1 to {_MAX_PORT}, or 0 for any free port, not {port}.")
    limits: dict[str, Any] = dict.fromkeys(
        ("max_request_header_size", "max_request_body_size"), _MAX_REQUEST_BYTES
    )
    try:
        server = wsgi.create_server(app, host=HOST, port=port, threads=1, **limits)
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise
        raise InputError(f"Port {port} is taken or not allowed. Name another with --port.") from None
    assert isinstance(server, wsgi.BaseWSGIServer)
    return server


def create_app(run: WarmRun) -> Flask:
    app = Flask(__name__, static_folder=None)
    # Under any other name, the request comes from a site that has pointed its own name at this machine.
    app.config["TRUSTED_HOSTS"] = [HOST, "localhost"]
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)
    app.register_error_handler(Exception, _explain)

    def current_run() -> WarmRun:
        nonlocal run
        run = run.refreshed()
        return run

    @app.get("/")
    def page() -> bytes:
        return current_run().page

    @app.get("/api/<name>")
    def answer(name: str) -> dict[str, Any]:
        if name not in _VIEWS:
            abort(404)
        title, panels = _VIEWS[name](Query(current_run(), request.args))
        return {"title": title, "panels": [panel_data(panel, is_live=True) for panel in panels]}

    return app


def warm_up(run: WarmRun) -> None:
    """Make the page and ask about the corpus's first words, so that a reader's first step is quick too."""
    assert run.page
    with progress.step("Loading the model and the index"):
        block = run.documents.parts[0].block.read()
        is_cut = np.append(block.breaks, True)
        is_cut[block.sentence_starts] = True
        start = np.argmin(np.append(is_cut[1:-1] | is_cut[2:], True))  # The first three words in a row.
        words = block.words.take(block.tokens[start : start + 3]).to_pylist()
        views = "phrase", "variants", "collocates", "documents", "document"
        for name, text in ("phrase", words[0]), *((name, " ".join(words)) for name in views):
            with suppress(InputError):  # The run may lack what one of them needs.
                _VIEWS[name](Query(run, {"q": text, "number": "0"}))


def _refuse_other_sites() -> None:
    """A browser says who asks. Only this page may, and a user who types or opens its address."""
    is_own_site = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    own_origin = f"http://{request.host}"
    senders = request.origin or own_origin, request.referrer or own_origin
    if not is_own_site or not all(f"{sender}/".startswith(f"{own_origin}/") for sender in senders):
        abort(403, "Other sites may not ask this server. Type its address into the browser's address bar.")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _explain(error: Exception) -> tuple[dict[str, str], int]:
    if isinstance(error, InputError):
        return {"error": str(error)}, 400
    if isinstance(error, HTTPException):
        return {"error": error.description or error.name}, error.code or 400
    progress.log.warning("The request for %s failed: %r", request.full_path, error)
    return {"error": "The server could not answer this. Its terminal says why."}, 500
