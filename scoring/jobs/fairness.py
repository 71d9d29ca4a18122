"""Shares a worker's time between users, as a fair CPU scheduler does between processes."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager

# A user who joins the queue starts this far ahead, so that a small upload finishes without waiting
# for another of a heavy user's items.
NEW_USER_CREDIT_SECONDS = 5

type UserId = int | None  # None stands for the commands and for maintenance


class FairScheduler:
    """Ranks the users of one queue by the time that this process has spent on their work."""

    def __init__(self) -> None:
        self._service_seconds: dict[UserId, float] = {}

    def rank_users(self, waiting_user_ids: Collection[UserId]) -> list[UserId]:
        """Return `waiting_user_ids`, least served first, and discard the other users' totals."""
        previous_seconds = self._service_seconds
        min_seconds = min(
            (seconds for key, seconds in previous_seconds.items() if key in waiting_user_ids),
            default=0,
        )
        self._service_seconds = {
            user_id: previous_seconds.get(user_id, min_seconds - NEW_USER_CREDIT_SECONDS)
            for user_id in waiting_user_ids
        }
        return sorted(waiting_user_ids, key=self._service_seconds.__getitem__)

    @contextmanager
    def charge_user(self, user_id: UserId) -> Iterator[None]:
        """Add the duration of the block to the total of `user_id`, who must have been ranked."""
        start_time = time.monotonic()
        try:
            yield
        finally:
            self._service_seconds[user_id] += time.monotonic() - start_time
