"""Error pages that return the submitted form data to the user, so that no input is lost."""

import sys
from http import HTTPStatus
from typing import NamedTuple

from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.shortcuts import render
from django.views import defaults

from annotation.common.disk_errors import is_disk_full_error


class SubmittedField(NamedTuple):
    name: str
    value: str

    @property
    def is_prose(self) -> bool:
        """Whether `value` has several words, unlike an id or a checkbox value."""
        return len(self.value.split(maxsplit=1)) > 1


def handle_server_error(request: HttpRequest) -> HttpResponse:
    """Render the page for the exception being handled: 507 for a full disk, and otherwise 500."""
    if is_disk_full_error(sys.exception()):
        return _render_error(request, "507.html", HTTPStatus.INSUFFICIENT_STORAGE)
    return _render_error(request, "500.html", HTTPStatus.INTERNAL_SERVER_ERROR)


def handle_bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Render the 400 page, unless the disk is full: a failed session save raises `BadRequest`."""
    if is_disk_full_error(exception):
        return handle_server_error(request)
    return defaults.bad_request(request, exception)


def handle_csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _render_error(request, "403_csrf.html", HTTPStatus.FORBIDDEN)


def _render_error(request: HttpRequest, template_name: str, status: HTTPStatus) -> HttpResponse:
    # A request that has not passed the CSRF check may be forged, so it gets no retry button.
    can_retry = getattr(request, "csrf_processing_done", False)
    fields = _get_submitted_fields(request)
    context = {
        "submitted_fields": [field for field in fields if can_retry or field.is_prose],
        "can_retry": can_retry,
        # These override context processors that query the database, which may be unavailable.
        "user": None,
        "messages": (),
    }
    return render(request, template_name, context, status=status)


def _get_submitted_fields(request: HttpRequest) -> list[SubmittedField]:
    """Return the POST parameters, or none if they are unreadable or include a password."""
    try:
        parameters = request.POST
    except OSError, BadRequest, MultiPartParserError, SuspiciousOperation:
        return []
    if any("password" in name for name in parameters):
        return []
    return [
        SubmittedField(name, value)
        for name, values in parameters.lists()
        for value in values
        if name != "csrfmiddlewaretoken"
    ]
