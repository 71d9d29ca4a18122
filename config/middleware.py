"""Middleware for cache headers, sign-in, request size limits and rate limits."""

from collections.abc import Callable

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from annotation.accounts.drafts import store_draft
from annotation.common.throttling import TooManyRequestsError

type View = Callable[[HttpRequest], HttpResponse]

API_ROOT = "api/v1/"
# Far larger than the body of a sign-in or rating request.
MAX_ANONYMOUS_BODY_BYTES = 256 * 2**10


def disable_caching(get_response: View) -> View:
    """Add never-cache headers to every response, so that a shared computer stores no page."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        add_never_cache_headers(response)
        return response

    return middleware


class DraftSavingLoginRequiredMiddleware(LoginRequiredMiddleware):
    """Stores an anonymous client's form data before redirecting it to the sign-in page."""

    def handle_no_permission(
        self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]
    ) -> HttpResponseRedirect:
        store_draft(request)
        return super().handle_no_permission(request, view_func)


class RequestLimitMiddleware(MiddlewareMixin):
    """Responds with 413 to large anonymous requests, and with 429 when a rate limit is exceeded."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        """Reject an anonymous client's oversized body before the CSRF check parses it.

        The API is exempt, because it checks the token before it reads the body.
        """
        content_length = request.headers.get("Content-Length", "")
        is_too_large = content_length.isdecimal() and int(content_length) > MAX_ANONYMOUS_BODY_BYTES
        if (
            is_too_large
            and request.user.is_anonymous
            and not request.path.startswith(f"/{API_ROOT}")
        ):
            return render(request, "413.html", status=413)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, TooManyRequestsError):
            return None
        return error.apply_to_response(render(request, "429.html", {"reason": error}))
