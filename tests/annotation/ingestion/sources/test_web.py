"""Tests for `read_url`. DNS is mocked, and every connection goes to a local test server."""

import gzip
import socket
import ssl
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.sources import http_client
from annotation.ingestion.sources.web import read_url
from benchmarks.harness.documents import make_docx, make_html, make_pdf
from tests.annotation.ingestion.helpers import ENGLISH_TEXT, RUSSIAN_TEXT

PUBLIC_IP_ADDRESS = "93.184.216.34"
DOCX_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


class StubRequestHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.request_headers.append(self.headers)
        with suppress(OSError):
            for chunk in self.server.responses[self.path]:
                self.wfile.write(chunk)

    def log_message(self, *args):
        pass


def make_response(body=b"", status=200, **headers):
    """Return a raw HTTP response as two chunks: the status line with headers, and `body`."""
    header_lines = "".join(
        f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items()
    )
    return [f"HTTP/1.0 {status} X\r\n{header_lines}\r\n".encode(), body]


def stream_slowly(first_chunk, slow_chunks):
    """Yield `first_chunk` immediately, then one of `slow_chunks` every 20 ms."""
    yield first_chunk
    for chunk in slow_chunks:
        time.sleep(0.02)
        yield chunk


@pytest.fixture(autouse=True)
def http_server(monkeypatch):
    """A local server that receives all connections, with `dns_records` as the mock DNS."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), StubRequestHandler)
    server.responses = {"/": make_response(make_html(ENGLISH_TEXT), Content_Type="text/html")}
    server.dns_records = {"news.test": [PUBLIC_IP_ADDRESS]}
    server.request_headers = []
    server.connected_addresses = []

    def resolve_host(host, port, *args, **kwargs):
        if host not in server.dns_records:
            raise socket.gaierror
        addresses = server.dns_records[host]
        address = addresses.pop(0) if len(addresses) > 1 else addresses[0]
        family = socket.AF_INET6 if ip_address(address).version == 6 else socket.AF_INET
        return [(family, socket.SOCK_STREAM, 6, "", (address, port))]

    def connect_to_test_server(address, *args, **kwargs):
        server.connected_addresses.append(address)
        connection = socket.socket()
        connection.settimeout(10)
        connection.connect(server.server_address)
        return connection

    monkeypatch.setattr(socket, "getaddrinfo", resolve_host)
    monkeypatch.setattr("urllib3.util.connection.create_connection", connect_to_test_server)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    with server:
        yield server
        server.shutdown()


def test_read_url_follows_redirect_and_records_original_url(http_server):
    http_server.responses["/redirect"] = make_response(status=301, Location="/")
    record = read_url(" http://news.test/redirect ")
    assert (record.text, record.url) == (ENGLISH_TEXT, "http://news.test/redirect")
    assert http_server.request_headers[-1]["Host"] == "news.test"


@pytest.fixture
def https_server(http_server, monkeypatch, tmp_path):
    """`http_server` with TLS and a self-signed certificate for news.test in REQUESTS_CA_BUNDLE."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=news.test")
    validity_period = datetime(2020, 1, 1, tzinfo=UTC), datetime(2120, 1, 1, tzinfo=UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, *validity_period)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("news.test")]), critical=False)
        .sign(key, SHA256())
    )
    pem_path = tmp_path / "site.pem"
    pem_path.write_bytes(
        certificate.public_bytes(Encoding.PEM)
        + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem_path)
    http_server.get_request = lambda: (
        context.wrap_socket(http_server.socket.accept()[0], server_side=True),
        "",
    )
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(pem_path))
    return http_server


@pytest.mark.parametrize(("raw_url", "port"), [("news.test", 443), ("news.test:8443/", 8443)])
def test_read_url_defaults_to_https(https_server, raw_url, port):
    record = read_url(raw_url)
    assert (record.text, record.url) == (ENGLISH_TEXT, f"https://{raw_url}")
    assert https_server.connected_addresses == [(PUBLIC_IP_ADDRESS, port)]


def test_read_url_rejects_untrusted_certificate(https_server, monkeypatch):
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    with pytest.raises(IngestionError, match="could not be verified"):
        read_url("news.test")
    assert https_server.request_headers == []


def test_read_url_reports_missing_ca_bundle(https_server, monkeypatch, tmp_path):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "missing.pem"))
    with pytest.raises(IngestionError, match="REQUESTS_CA_BUNDLE is missing"):
        read_url("news.test")


def test_read_url_rejects_certificate_for_other_hostname(https_server):
    https_server.dns_records["other.test"] = [PUBLIC_IP_ADDRESS]
    with pytest.raises(IngestionError, match="could not open"):
        read_url("other.test")
    assert https_server.request_headers == []


@pytest.mark.parametrize(
    ("content_type", "make_body"),
    [
        ("application/pdf", make_pdf),
        ("application/octet-stream", make_pdf),
        (DOCX_CONTENT_TYPE, make_docx),
        ("text/plain; charset=ISO-8859-5", lambda text: text.encode("iso-8859-5")),
        ("text/html; charset=koi8-r", lambda text: make_html(text).decode().encode("koi8-r")),
    ],
)
def test_read_url_selects_reader_by_content_type(http_server, content_type, make_body):
    http_server.responses["/get.php"] = make_response(
        make_body(RUSSIAN_TEXT), Content_Type=content_type
    )
    assert read_url("http://news.test/get.php").text == RUSSIAN_TEXT


@pytest.mark.parametrize("host_and_path", ["private.test/", "news.test/redirect"])
@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "0.0.0.0",
        "10.1.2.3",
        "192.168.1.9",
        "169.254.1.1",
        "100.64.0.1",
        "224.0.0.9",
        "::1",
        "::ffff:10.1.2.3",
        "::10.1.2.3",
        "fd00::1",
        "fe80::1",
        "fec0::1",
    ],
)
def test_read_url_never_connects_to_private_address(http_server, address, host_and_path):
    http_server.dns_records["private.test"] = [address]
    http_server.responses["/redirect"] = make_response(status=302, Location="http://private.test/")
    with pytest.raises(IngestionError, match="not on the public web"):
        read_url(f"http://{host_and_path}")
    assert set(http_server.connected_addresses) <= {(PUBLIC_IP_ADDRESS, 80)}


def test_read_url_connects_to_validated_address_despite_dns_rebinding(http_server):
    http_server.dns_records["news.test"] = [PUBLIC_IP_ADDRESS, "127.0.0.1"]
    read_url("http://news.test/")
    assert http_server.connected_addresses == [(PUBLIC_IP_ADDRESS, 80)]


def test_read_url_ignores_proxy_and_netrc_settings(http_server, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login school password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("http_proxy", "http://proxy.test:3128")
    read_url("http://news.test/")
    assert http_server.connected_addresses == [(PUBLIC_IP_ADDRESS, 80)]
    assert "Authorization" not in http_server.request_headers[0]


@pytest.mark.parametrize(
    "raw_url",
    ["", "file:///notes.txt", "ftp://news.test/", "javascript:x", "http://[", "two words"],
)
def test_read_url_rejects_invalid_url(raw_url):
    with pytest.raises(IngestionError, match="not a web address"):
        read_url(raw_url)


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (make_response(status=404), "error 404"),
        (make_response(status=302, Location="/"), "could not open"),
        (make_response(status=302, Location="ftp://news.test/"), "could not open"),
        (
            make_response(b"Cut short", Content_Length=99, Content_Type="text/plain"),
            "could not open",
        ),
        (make_response(b"x", Content_Type="video/mp4"), "video/mp4"),
        (
            make_response(gzip.compress(bytes(26 * 2**20), 1), Content_Encoding="gzip"),
            "limit is 25 MB",
        ),
    ],
    ids=["not found", "redirect loop", "ftp redirect", "truncated", "video", "gzip bomb"],
)
def test_read_url_rejects_invalid_response(http_server, response, message):
    http_server.responses["/"] = response
    with pytest.raises(IngestionError, match=message):
        read_url("http://news.test/")


@pytest.mark.parametrize("first_chunk", [b"HTTP/1.0 200 X\r\nSlow: ", b"HTTP/1.0 200 X\r\n\r\n"])
def test_read_url_times_out_on_slow_headers_or_body(http_server, monkeypatch, first_chunk):
    monkeypatch.setattr(http_client, "TIMEOUT_SECONDS", 0.3)
    slow_chunks = iter([b"a"] * 500)
    http_server.responses["/"] = stream_slowly(first_chunk, slow_chunks)
    with pytest.raises(IngestionError, match="took more than"):
        read_url("http://news.test/")
    assert list(slow_chunks), "expected the client to disconnect before all chunks were sent"


def test_read_url_times_out_on_slow_https_response(https_server, monkeypatch):
    monkeypatch.setattr(http_client, "TIMEOUT_SECONDS", 0.3)
    slow_chunks = iter([b"a"] * 500)
    https_server.responses["/"] = stream_slowly(make_response()[0], slow_chunks)
    with pytest.raises(IngestionError, match="took more than"):
        read_url("news.test")
    assert list(slow_chunks), "expected the client to disconnect before all chunks were sent"


def test_read_url_does_not_read_redirect_body(http_server):
    slow_chunks = iter([b"a"] * 500)
    http_server.responses["/redirect"] = stream_slowly(
        make_response(status=302, Location="/")[0], slow_chunks
    )
    assert read_url("http://news.test/redirect").text == ENGLISH_TEXT
    assert list(slow_chunks), "expected the client to disconnect before all chunks were sent"
