"""Tests of the size limit on anonymous request bodies."""

import socket
from unittest import mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from waitress.adjustments import Adjustments

from config import request_body_limit
from config.middleware import MAX_ANONYMOUS_BODY_BYTES
from tests.support.api_client import ApiClient

CHUNK = b"a" * 2**13
BODY = CHUNK * 200


@pytest.fixture(autouse=True)
def disable_connection_cleanup(monkeypatch):
    """Prevent the task from closing the connection that holds the test's transaction."""
    monkeypatch.setattr(request_body_limit, "close_old_connections", lambda: None)


def iter_request_chunks(header, is_chunked):
    """Yield a POST of `BODY` with `header`, in the chunks that a channel would receive."""
    framing = "Transfer-Encoding: chunked" if is_chunked else f"Content-Length: {len(BODY)}"
    yield f"POST / HTTP/1.1\r\nHost: localhost\r\n{header}\r\n{framing}\r\n\r\n".encode()
    for _ in range(len(BODY) // len(CHUNK)):
        yield b"2000\r\n%s\r\n" % CHUNK if is_chunked else CHUNK
    if is_chunked:
        yield b"0\r\n\r\n"


def read_buffered_body(header, is_chunked):
    """Feed a request to a channel as the I/O thread does, and return the bytes that it buffered.

    Assert that the I/O thread runs no query, and that it pauses for one authentication task.
    """
    server = mock.MagicMock()
    with socket.socket() as client_socket:
        channel = request_body_limit.BodyLimitChannel(
            server, client_socket, None, Adjustments(), {}
        )
        for chunk in iter_request_chunks(header, is_chunked):
            if not channel.readable():
                (task,) = server.add_task.call_args.args
                task.service()
                assert channel.readable()
            with CaptureQueriesContext(connection) as queries:
                channel.received(chunk)
            assert len(queries) == 0
    server.pull_trigger.assert_called_once()
    (parser,) = channel.requests
    assert parser.completed
    assert parser.error is None
    assert parser.headers["CONTENT_LENGTH"] == str(len(BODY))
    with parser.get_body_stream() as stream:
        return stream.read()


@pytest.mark.parametrize("is_chunked", [False, True])
@pytest.mark.parametrize(
    "header", ["Accept: */*", "Cookie: levelshelf_session=made0up0key", "Authorization: Bearer no"]
)
def test_channel_truncates_anonymous_body(db, header, is_chunked):
    assert len(read_buffered_body(header, is_chunked)) <= MAX_ANONYMOUS_BODY_BYTES + len(CHUNK)


@pytest.mark.parametrize("is_chunked", [False, True])
def test_channel_buffers_whole_body_with_session_or_token(teacher_client, is_chunked):
    authorization = ApiClient(teacher_client.user).headers["Authorization"]
    for header in (
        f"Cookie: levelshelf_session={teacher_client.session.session_key}",
        f"Authorization: {authorization}",
    ):
        assert read_buffered_body(header, is_chunked) == BODY


@pytest.mark.parametrize(
    ("path", "expected_status"), [("/sign-in/", 413), ("/texts/new/", 413), ("/api/v1/texts", 401)]
)
def test_oversized_anonymous_body_is_rejected_unread(client, db, path, expected_status):
    response = client.post(path, BODY, content_type="application/x-www-form-urlencoded")
    assert response.status_code == expected_status
    assert len(response.wsgi_request.environ["wsgi.input"]) == len(BODY)
