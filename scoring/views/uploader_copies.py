"""View helpers for a text that is copied for its other uploaders when it is unshared."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import resolve, reverse

from annotation.common.permissions import AuthenticatedRequest
from annotation.library.duplicate_uploads import find_copy_id
from annotation.models import Text
from scoring.library.uploader_copies import copy_for_other_uploaders

type TextView = Callable[[AuthenticatedRequest, int], HttpResponse]


@contextmanager
def preserve_for_colleagues(request: AuthenticatedRequest, text: Text) -> Iterator[None]:
    """Apply `copy_for_other_uploaders` to a block, and tell the user if a copy is still shared."""
    with copy_for_other_uploaders(text):
        yield
    # A copy that was created by an edit has the previous body.
    copies = Text.objects.filter(pk__in=text.duplicate_uploads.values("copy"), body=text.body)
    if copies.shared().exists():
        messages.warning(request, "A colleague also added this text, and that copy stays shared.")


def redirect_to_copy(view: TextView) -> TextView:
    """Decorate `view` to redirect to the user's copy of a text that is no longer visible."""

    @wraps(view)
    def wrapper(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
        try:
            return view(request, text_id)
        except Http404:
            copy_id = find_copy_id(text_id, request.user)
            if copy_id is None:
                raise
        url_name = resolve(request.path_info).view_name
        return redirect(reverse(url_name, args=[copy_id], query=request.GET))

    return wrapper
