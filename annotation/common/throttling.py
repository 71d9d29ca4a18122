"""Per-user rate limits for expensive operations. Saving a rating is never limited.

The counters are in each web process's memory, so they need no database write and no external
service.
"""

import math
from dataclasses import dataclass
from time import time

from django.core.cache import cache
from django.http import HttpResponse
from django.utils.text import slugify

from annotation.models import User

WINDOW_SECONDS = 60


class TooManyRequestsError(Exception):
    """A rate limit was exceeded. `retry_after` is the number of seconds until it resets."""

    def __init__(self, reason: str, retry_after: int) -> None:
        unit = "seconds" if retry_after > 1 else "second"
        super().__init__(f"{reason} Try again in {retry_after} {unit}.")
        self.retry_after = retry_after

    def apply_to_response(self, response: HttpResponse) -> HttpResponse:
        """Set status 429 and the Retry-After header on `response`, and return it."""
        response.status_code = 429
        response["Retry-After"] = self.retry_after
        return response


@dataclass(frozen=True)
class RateLimit:
    """A fixed-window rate limit. `description` is the plural noun in the error message."""

    description: str
    max_requests_per_minute: int

    def consume(self, user: User) -> None:
        """Count one request by `user`, and raise `TooManyRequestsError` if over the limit."""
        window_index, elapsed_seconds = divmod(time(), WINDOW_SECONDS)
        key = f"{slugify(self.description)}:{user.pk}:{window_index}"
        cache.add(key, 0, 2 * WINDOW_SECONDS)
        if cache.incr(key) > self.max_requests_per_minute:
            raise TooManyRequestsError(
                f"The limit is {self.max_requests_per_minute:,} {self.description} a minute.",
                math.ceil(WINDOW_SECONDS - elapsed_seconds),
            )


API_RATE_LIMIT = RateLimit("API calls", 1200)
ADD_TEXT_RATE_LIMIT = RateLimit("additions to the library", 300)
URL_FETCH_RATE_LIMIT = RateLimit("web addresses", 30)
EXPORT_RATE_LIMIT = RateLimit("exports", 30)
TOPIC_SEARCH_RATE_LIMIT = RateLimit("topic searches", 300)
