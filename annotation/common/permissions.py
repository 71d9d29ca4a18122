"""Role checks for views. Middleware has already rejected unauthenticated requests."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from annotation.models import User


class AuthenticatedRequest(HttpRequest):
    """The type of a request after the authentication and htmx middleware."""

    user: User
    htmx: HtmxDetails


def require_admin[**P, R](
    view: Callable[Concatenate[AuthenticatedRequest, P], R],
) -> Callable[Concatenate[AuthenticatedRequest, P], R]:
    """Decorate `view` to raise `PermissionDenied` unless the user is an admin."""

    @wraps(view)
    def wrapper(request: AuthenticatedRequest, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if not request.user.is_admin:
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return wrapper
