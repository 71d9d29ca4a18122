"""Single-use links for creating accounts and setting passwords without a mail server."""

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core import signing
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from annotation.models import User

FIRST_ADMIN_SALT = "first-admin"
FIRST_ADMIN_LINK_MAX_AGE_SECONDS = 24 * 3600


class PasswordLinkTokenGenerator(PasswordResetTokenGenerator):
    """Generates tokens that `User.revoke_credentials` also invalidates."""

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return super()._make_hash_value(user, timestamp) + user.credential_suffix


PASSWORD_LINK_TOKEN_GENERATOR = PasswordLinkTokenGenerator()


def has_admin() -> bool:
    return User.objects.filter(role=User.Role.ADMIN).exists()


def build_first_admin_path() -> str | None:
    """Return the signed URL path that creates the first admin, or None if an admin exists."""
    if has_admin():
        return None
    return reverse("first-admin", args=[signing.dumps("", salt=FIRST_ADMIN_SALT)])


def can_create_first_admin(token: str) -> bool:
    """Return whether `token` is valid and unexpired, and no admin exists yet."""
    try:
        signing.loads(token, salt=FIRST_ADMIN_SALT, max_age=FIRST_ADMIN_LINK_MAX_AGE_SECONDS)
    except signing.BadSignature:
        return False
    return not has_admin()


def build_password_reset_path(user: User) -> str:
    """Return the URL path at which `user` sets a password, for an invitation or a reset."""
    encoded_user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse(
        "choose-password", args=[encoded_user_id, PASSWORD_LINK_TOKEN_GENERATOR.make_token(user)]
    )
