"""An HTTP client that connects only to public IP addresses, with size and time limits."""

import logging
import os
import socket
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from email.message import Message
from ipaddress import IPv6Address, ip_address
from pathlib import Path
from threading import Timer
from typing import Any, NamedTuple

import requests
from requests_hardened.ip_filter import InvalidIPAddress
from requests_hardened.ip_filter_adapter import IPFilterAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError

from annotation.ingestion.errors import IngestionError

TIMEOUT_SECONDS = 20.0
CONNECT_TIMEOUT_SECONDS = 8.0
MAX_REDIRECT_COUNT = 8
REQUEST_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Levelshelf)",
    "Accept-Encoding": "gzip, deflate",
}
PASTE_ADVICE = "Open the page yourself, and paste its text."
TLS_ADVICE = (
    "Its secure connection could not be verified. If your school filters the web, your admin can "
    "set REQUESTS_CA_BUNDLE to the filter’s certificate."
)
# In the order that requests reads them when `trust_env` is true.
CA_BUNDLE_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")

logger = logging.getLogger(__name__)


class DownloadResult(NamedTuple):
    """The body of an HTTP response, with its final URL and parsed Content-Type."""

    url: str  # after redirects
    data: bytes
    content_type: str
    charset: str | None


def download_url(url: str, max_bytes: int) -> DownloadResult:
    """Download `url`, following redirects.

    Raise `IngestionError` if the request fails, a host is not public, the body exceeds `max_bytes`,
    or the download takes longer than `TIMEOUT_SECONDS`.
    """
    deadline = time.monotonic() + TIMEOUT_SECONDS
    try:
        result = _fetch_url(url, max_bytes, deadline)
    except InvalidIPAddress as error:
        raise IngestionError(f"This address is not on the public web. {PASTE_ADVICE}") from error
    except requests.HTTPError as error:
        status_code = error.response.status_code
        raise IngestionError(
            f"The site did not give us the page (error {status_code}). {PASTE_ADVICE}"
        ) from error
    except (requests.RequestException, HTTPError, ValueError) as error:
        if time.monotonic() < deadline:
            is_tls_error = isinstance(error, requests.exceptions.SSLError)
            advice = TLS_ADVICE if is_tls_error else "Check it."
            raise IngestionError(
                f"We could not open this address. {advice} {PASTE_ADVICE}"
            ) from error
    else:
        # A response that was truncated at the deadline can appear complete.
        if time.monotonic() < deadline:
            return result
    raise IngestionError(f"The site took more than {TIMEOUT_SECONDS:g} seconds. {PASTE_ADVICE}")


def _fetch_url(url: str, max_bytes: int, deadline: float) -> DownloadResult:
    """Send the request and read the body. `deadline` is a `time.monotonic()` value."""
    with ExitStack() as exit_stack:

        def schedule_shutdown(sock: socket.socket) -> None:
            """Shut `sock` down at `deadline`, because a read timeout restarts with every byte."""
            # Wrapping `sock` in TLS detaches its file descriptor, so use a duplicate.
            duplicate_socket = exit_stack.enter_context(sock.dup())
            timer = Timer(deadline - time.monotonic(), _shutdown_socket, [duplicate_socket])
            timer.start()
            exit_stack.callback(timer.cancel)

        session = exit_stack.enter_context(requests.Session())
        # A proxy would resolve the hostname again, and .netrc would send the server's credentials.
        session.trust_env = False
        session.verify = _get_ca_bundle_path() or True
        session.max_redirects = MAX_REDIRECT_COUNT
        for scheme in ("http", "https"):
            session.mount(
                f"{scheme}://", _PublicAddressAdapter(scheme == "https", schedule_shutdown)
            )
        response = session.get(
            url,
            headers=REQUEST_HEADERS,
            stream=True,
            timeout=(CONNECT_TIMEOUT_SECONDS, TIMEOUT_SECONDS),
            hooks={"response": _skip_redirect_body},
        )
        exit_stack.enter_context(response).raise_for_status()
        data = bytearray()
        for chunk in response.iter_content(2**16):
            data += chunk
            if len(data) > max_bytes:
                raise IngestionError(f"The limit is {max_bytes >> 20} MB, and this page is bigger.")
    header = Message()
    header["Content-Type"] = response.headers.get("Content-Type", "application/octet-stream")
    return DownloadResult(
        response.url, bytes(data), header.get_content_type(), header.get_content_charset()
    )


def _get_ca_bundle_path() -> str | None:
    """Return the configured CA bundle, if any. Raise `IngestionError` if it does not exist."""
    for variable in CA_BUNDLE_VARIABLES:
        if path := os.environ.get(variable):
            if not Path(path).exists():
                logger.error("%s=%s does not exist", variable, path)
                raise IngestionError(
                    f"Tell your admin that the file in {variable} is missing. {PASTE_ADVICE}"
                )
            return path
    return None


def _shutdown_socket(sock: socket.socket) -> None:
    with suppress(OSError):
        sock.shutdown(socket.SHUT_RDWR)


def _skip_redirect_body(response: requests.Response, **_: object) -> None:
    """Close a redirect `response`, whose body requests would otherwise read without a limit."""
    if response.is_redirect:
        response.close()


class _ObservableHTTPConnection(HTTPConnection):
    """An HTTP connection that passes each new socket to `on_connect`."""

    def __init__(self, *, on_connect: Callable[[socket.socket], None], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._on_connect = on_connect

    def _new_conn(self) -> socket.socket:
        sock = super()._new_conn()
        self._on_connect(sock)
        return sock


class _ObservableHTTPSConnection(_ObservableHTTPConnection, HTTPSConnection):
    """The HTTPS variant of `_ObservableHTTPConnection`."""


class _PublicAddressAdapter(IPFilterAdapter):  # type: ignore[misc]
    """A transport adapter that rejects non-public IP addresses.

    For each request and redirect, it resolves the hostname once and connects to that address.
    """

    def __init__(self, is_https: bool, on_connect: Callable[[socket.socket], None]) -> None:
        super().__init__(is_https_proto=is_https)
        self._connection_class = (
            _ObservableHTTPSConnection if is_https else _ObservableHTTPConnection
        )
        self._on_connect = on_connect

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        address = ip_address(pool.host)
        # IPFilterAdapter does not reject reserved or site-local addresses.
        if address.is_reserved or (isinstance(address, IPv6Address) and address.is_site_local):
            raise InvalidIPAddress(address)
        pool.ConnectionCls = self._connection_class
        pool.conn_kw["on_connect"] = self._on_connect
        return pool
