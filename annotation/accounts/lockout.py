"""Defines the key by which django-axes counts failed sign-ins, and the lockout response.

Failures are counted by username and IP address. A whole school can share an IP address, so a pupil
could lock out every teacher. A browser in which the user has signed in before therefore has a
separate count.
"""

import secrets
from collections.abc import Mapping
from datetime import timedelta

from axes.models import AccessAttempt
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.crypto import salted_hmac

from annotation.models import User
from annotation.models.users import normalize_name

KNOWN_BROWSER_COOKIE_MAX_AGE = timedelta(days=365)
# A fixed salt, not an import path. Changing it invalidates every known-browser cookie.
ACCOUNT_HMAC_SALT = "annotation.lockout"


def get_lockout_key(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """Return "<username hash>:<browser id>". The id is empty without a known-browser cookie."""
    username_hash = _hash_username((credentials or request.POST).get("username") or "")
    browser_id = request.get_signed_cookie(
        _get_cookie_name(username_hash), "", max_age=KNOWN_BROWSER_COOKIE_MAX_AGE
    )
    return f"{username_hash}:{browser_id}"


def set_known_browser_cookie(response: HttpResponse, user: User) -> None:
    """Set a signed cookie that gives this browser its own failure count for `user`."""
    response.set_signed_cookie(
        _get_cookie_name(_hash_username(user.username)),
        secrets.token_hex(8),
        max_age=KNOWN_BROWSER_COOKIE_MAX_AGE,
        path=reverse("sign-in"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def clear_failed_logins(user: User) -> None:
    """Delete the failed attempts of `user` from every browser and IP address."""
    AccessAttempt.objects.filter(username__startswith=_hash_username(user.username)).delete()


def render_lockout_response(request: HttpRequest, *args: object) -> HttpResponse:
    """Return the lockout page, with status 429 and a Retry-After header."""
    lockout_duration: timedelta = settings.AXES_COOLOFF_TIME
    context = {"minutes": lockout_duration.seconds // 60}
    response = render(request, "annotation/accounts/locked_out.html", context, status=429)
    response["Retry-After"] = lockout_duration.seconds
    return response


def _hash_username(username: str) -> str:
    """Return an HMAC of `username`, because users sometimes type a password into that field."""
    return salted_hmac(ACCOUNT_HMAC_SALT, normalize_name(username), algorithm="sha256").hexdigest()[
        :20
    ]


def _get_cookie_name(username_hash: str) -> str:
    return f"levelshelf_known_{username_hash}"
