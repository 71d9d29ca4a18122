"""Fixtures for the English parser tests."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from scoring.engine.parser_loading import load_parser
from tests.support.tiny_stanza import stanza_models  # noqa: F401


@pytest.fixture(scope="session", params=["spacy", "stanza"])
def backend_parser(request):
    fixture_name = "models_dir" if request.param == "spacy" else "stanza_models"
    return load_parser(request.param, request.getfixturevalue(fixture_name))


@pytest.fixture
def file_server(tmp_path):
    """Yield a loopback HTTP server that serves its `directory` at its `url`.

    The server records each requested path in `requested_paths`.
    """

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            server.requested_paths.append(self.path)

    directory = tmp_path / "served"
    directory.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=directory)) as server:
        server.directory, server.requested_paths = directory, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
