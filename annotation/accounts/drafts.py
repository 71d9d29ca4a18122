"""Preserves a form that is submitted after its session has ended, until its user signs in.

A form opts in by including a `FormToken`, and its view calls `pop_draft`. Without a token nothing
is stored, so an anonymous client cannot fill the session table.
"""

from datetime import UTC, datetime
from typing import NamedTuple

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest
from django.utils import timezone

from annotation.common.permissions import AuthenticatedRequest

DRAFTS_SESSION_KEY = "drafts"
MAX_DRAFT_COUNT = 5
FORM_TOKEN_FIELD_NAME = "form_token"
FORM_TOKEN_SALT = "form-token"


class FormToken(NamedTuple):
    """Records for whom and when a form was rendered."""

    user_id: int
    rendered_at: datetime


def build_form_token(user_id: int) -> str:
    """Return a signed `FormToken` for a form that is rendered now."""
    return signing.dumps([user_id, timezone.now().timestamp()], salt=FORM_TOKEN_SALT)


def read_form_token(request: HttpRequest) -> FormToken | None:
    """Return the token in the POST parameters, or None if it is missing or invalid."""
    try:
        user_id, timestamp = signing.loads(
            request.POST.get(FORM_TOKEN_FIELD_NAME, ""), salt=FORM_TOKEN_SALT
        )
    except signing.BadSignature:
        return None
    return FormToken(user_id, datetime.fromtimestamp(timestamp, UTC))


def store_draft(request: HttpRequest) -> None:
    """Store the POST parameters in the anonymous session by path, if they include a valid token."""
    if token := read_form_token(request):
        drafts = request.session.get(DRAFTS_SESSION_KEY, {})
        drafts[request.path] = {
            "user_id": token.user_id,
            "fields": request.POST.dict(),
            "has_files": bool(request.FILES),
        }
        request.session[DRAFTS_SESSION_KEY] = dict(list(drafts.items())[-MAX_DRAFT_COUNT:])


def pop_draft(request: AuthenticatedRequest) -> dict[str, str]:
    """Remove and return the fields stored for `request.path`, and add a message about them.

    The draft of another user of the same browser is discarded, because it may be private.
    """
    draft = request.session.get(DRAFTS_SESSION_KEY, {}).pop(request.path, None)
    if draft is None:
        return {}
    request.session.modified = True
    if draft["user_id"] != request.user.pk:
        return {}
    file_advice = " Choose your files again." if draft["has_files"] else ""
    messages.info(request, f"Here is what you typed. It is not saved yet.{file_advice}")
    return dict(draft["fields"])
