"""Keeps idle connections from using up the web server's connection limit.

At its limit, waitress accepts no connection until an idle one times out, which takes two minutes.
"""

import sys
from operator import attrgetter

from waitress.channel import HTTPChannel
from waitress.server import TcpWSGIServer

# On Windows waitress uses select(), which accepts at most 512 sockets.
MAX_CONNECTION_COUNT = 500
# A socket, and a temporary file for a large request or response body.
FILES_PER_CONNECTION = 2
# For the threads' database and broker connections, static files and subprocess pipes.
RESERVED_FILE_COUNT = 128
MIN_CONNECTION_COUNT = 32
# The most recently active connections are never evicted: their request may be about to arrive.
PROTECTED_CONNECTION_COUNT = 8


def reserve_connections() -> int:
    """Raise the soft limit on open files as needed, and return how many connections it allows."""
    if sys.platform == "win32":
        return MAX_CONNECTION_COUNT
    import resource  # noqa: PLC0415 (POSIX only)

    file_count = RESERVED_FILE_COUNT + FILES_PER_CONNECTION * MAX_CONNECTION_COUNT
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard_limit != resource.RLIM_INFINITY:
        file_count = min(file_count, hard_limit)
    if soft_limit != resource.RLIM_INFINITY and soft_limit < file_count:
        resource.setrlimit(resource.RLIMIT_NOFILE, (file_count, hard_limit))
    return max(MIN_CONNECTION_COUNT, (file_count - RESERVED_FILE_COUNT) // FILES_PER_CONNECTION)


class EvictingServer(TcpWSGIServer):
    """A waitress server that closes the least recently active connections at its limit."""

    _map: dict[int, object]  # every socket's handler, including the listeners'

    def readable(self) -> bool:
        """Evict connections before waitress checks the limit, in each iteration of its loop."""
        excess_count = len(self._map) + 1 - self.adj.connection_limit
        if excess_count > 0:
            for channel in self._list_evictable_channels()[:excess_count]:
                channel.handle_close()
        return super().readable()

    def _list_evictable_channels(self) -> list[HTTPChannel]:
        """Return the channels with no queued or running request, least recently active first."""
        idle_channels = [
            dispatcher
            for dispatcher in self._map.values()
            if isinstance(dispatcher, HTTPChannel) and not dispatcher.requests
        ]
        return sorted(idle_channels, key=attrgetter("last_activity"))[:-PROTECTED_CONNECTION_COUNT]
