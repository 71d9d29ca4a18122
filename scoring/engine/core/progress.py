"""The callback through which long operations report progress."""

from collections.abc import Callable

# Called with the completed step count and the total step count, which is 0 if unknown.
ProgressCallback = Callable[[int, int], None]


def ignore_progress(done_count: int, total_count: int) -> None:
    """Do nothing. This is the default ProgressCallback."""
