"""Limits how much of an anonymous request's body the web server stores.

Waitress buffers the whole body before calling Django, so anonymous clients could otherwise fill the
disk. When a body exceeds `MAX_ANONYMOUS_BODY_BYTES`, its channel stops reading until a task thread
has checked the credentials. A query in waitress's only I/O thread would block every connection.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error, close_old_connections
from django.http import parse_cookie
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from annotation.models import ApiToken
from config.middleware import MAX_ANONYMOUS_BODY_BYTES


class _TruncatingBuffer(OverflowableBuffer):
    """Reports a body's full length, but discards the chunks that follow once `is_anonymous` is set.

    Django then rejects the request by its length, with an error page. Closing the socket instead
    would show a connection error to a user whose session has expired.
    """

    received_byte_count = 0
    is_anonymous: bool | None = None  # None until the credentials have been checked

    @property
    def needs_authentication(self) -> bool:
        return self.is_anonymous is None and self.received_byte_count > MAX_ANONYMOUS_BODY_BYTES

    def append(self, s: bytes) -> None:
        if not self.is_anonymous:
            super().append(s)
        self.received_byte_count += len(s)

    def __len__(self) -> int:
        return self.received_byte_count


class _BodyLimitParser(HTTPRequestParser):
    """Stores the request's body in a `_TruncatingBuffer`."""

    body_buffer: _TruncatingBuffer | None = None

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = self.body_buffer = _TruncatingBuffer(self.adj.inbuf_overflow)


@dataclass
class _AuthenticationTask:
    """A waitress task that sets `body_buffer.is_anonymous` from `headers`."""

    headers: Mapping[str, str]
    body_buffer: _TruncatingBuffer
    wake_io_thread: Callable[[], None]

    def service(self) -> None:
        self.body_buffer.is_anonymous = _is_anonymous(self.headers)
        self.wake_io_thread()

    def cancel(self) -> None:
        """Do nothing. Waitress calls this for each queued task at shutdown."""


class BodyLimitChannel(HTTPChannel):
    """A waitress channel that truncates oversized anonymous request bodies."""

    parser_class = _BodyLimitParser
    request: _BodyLimitParser | None

    def readable(self) -> bool:
        return self._get_paused_buffer() is None and super().readable()

    def received(self, data: bytes) -> bool:
        is_accepted = super().received(data)
        if (request := self.request) and (body_buffer := self._get_paused_buffer()) is not None:
            task = _AuthenticationTask(request.headers, body_buffer, self.server.pull_trigger)
            self.server.add_task(task)  # type: ignore[arg-type]
        return is_accepted

    def _get_paused_buffer(self) -> _TruncatingBuffer | None:
        """Return the incoming request's buffer if it needs authentication, or else None."""
        request = self.request  # Read once, because a task thread can reset it.
        if request and request.body_buffer is not None and request.body_buffer.needs_authentication:
            return request.body_buffer
        return None


def _is_anonymous(headers: Mapping[str, str]) -> bool:
    """Return whether `headers` have neither a valid API token nor a signed-in session."""
    secret = headers.get("AUTHORIZATION", "").partition(" ")[2]
    session_key = parse_cookie(headers.get("COOKIE", "")).get(settings.SESSION_COOKIE_NAME)
    try:
        close_old_connections()
        has_token = secret and ApiToken.objects.find_by_secret(secret)
        return not has_token and SESSION_KEY not in SessionStore(session_key)
    except Error:
        # The client may be authenticated, and the database may recover during the upload.
        return False
