"""HTTP clients for a running server."""

import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

import requests

from benchmarks.harness.installation import Installation

PASSWORD = "a long enough password"


class HttpSession(requests.Session):
    def submit(self, url: str, files: Any = None, **fields: str) -> requests.Response:
        """POST `fields` and `files` to `url` with the CSRF token. Raise on an error status."""
        token = self.cookies["levelshelf_csrf"]
        response = self.post(url, {"csrfmiddlewaretoken": token, **fields}, files=files)
        response.raise_for_status()
        return response

    def wait_for_level(self, response: requests.Response) -> None:
        """Poll the page of `response` as htmx does, until it is a report that shows a level."""
        url = response.url
        while interval := re.search(r'"every (\d+)(m?s)"', response.text):
            time.sleep(int(interval[1]) / (1000 if interval[2] == "ms" else 1))
            response = self.get(url, headers={"HX-Request": "true"})
            if "HX-Refresh" in response.headers:
                response = self.get(url)
                url = response.url
        assert "effective-level" in response.text, response.text


def create_admin_session(installation: Installation) -> HttpSession:
    """Create the first admin of `installation`, and return a session signed in as that user."""
    session = HttpSession()
    form_url = session.get(installation.read_first_admin_link()).url
    session.submit(form_url, username="Head", password=PASSWORD, password_again=PASSWORD)
    return session


@contextmanager
def open_idle_connections(url: str, connection_count: int) -> Iterator[list[HTTPConnection]]:
    """Yield `connection_count` keep-alive connections to `url`, each idle after one request."""
    connections = [
        HTTPConnection(urlsplit(url).netloc, timeout=30) for _ in range(connection_count)
    ]
    with ExitStack() as stack:
        for connection in connections:
            stack.enter_context(closing(connection)).request("GET", "/static/css/base.css")
            connection.getresponse().read()
        yield connections
