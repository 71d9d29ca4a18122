"""The model for API tokens. `db_table` and `db_column` are the names in existing databases."""

import hashlib
import secrets
from datetime import datetime, timedelta

from django.db import models, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from annotation.models.users import User

# Identifies a leaked token as a Levelshelf token, for people and for secret scanners.
TOKEN_PREFIX = "lvs_"
# Avoids a database write on every API request.
LAST_USED_UPDATE_INTERVAL = timedelta(hours=1)
MAX_API_TOKEN_COUNT = 20  # per user


class TokenLimitError(Exception):
    """The user already has `MAX_API_TOKEN_COUNT` tokens. The message is displayed to the user."""


def _derive_secret(idempotency_key: str, name: str, created_at: datetime) -> str:
    """Return a token's secret, which only a holder of the unstored `idempotency_key` can derive.

    Including `created_at` means that a request repeated after revocation gets a different secret.
    """
    message = f"{idempotency_key}:{name}:{created_at.timestamp()}"
    digest = salted_hmac("api-token", message, algorithm="sha256").digest()
    return TOKEN_PREFIX + urlsafe_base64_encode(digest)


def _hash_secret(secret: str) -> str:
    """Return the SHA-256 of `secret`. A fast hash is safe because the secret is long and random."""
    return hashlib.sha256(secret.encode()).hexdigest()


class ApiTokenManager(models.Manager["ApiToken"]):
    @transaction.atomic
    def issue_token(self, user: User, name: str, idempotency_key: str = "") -> str:
        """Create a token for `user` and return its secret, or raise `TokenLimitError`.

        Only the digest is stored. A repeated call with the same `name` and non-empty
        `idempotency_key` returns the existing token's secret.
        """
        idempotency_key = idempotency_key or secrets.token_urlsafe()
        # The row lock serializes the user's concurrent requests.
        tokens = User.objects.select_for_update(no_key=True).get(pk=user.pk).api_tokens.all()
        for token in tokens:
            secret = _derive_secret(idempotency_key, name, token.created_at)
            if _hash_secret(secret) == token.digest:
                return secret
        if len(tokens) >= MAX_API_TOKEN_COUNT:
            raise TokenLimitError(f"You can have {MAX_API_TOKEN_COUNT} tokens. Revoke one first.")
        created_at = timezone.now()
        secret = _derive_secret(idempotency_key, name, created_at)
        self.create(user=user, name=name, digest=_hash_secret(secret), created_at=created_at)
        return secret

    def find_by_secret(self, secret: str) -> ApiToken | None:
        """Return the token for `secret`, or None if it is unknown or its user is inactive."""
        active_tokens = self.filter(user__is_active=True).select_related("user")
        return active_tokens.filter(digest=_hash_secret(secret)).first()


class ApiToken(models.Model):
    """Authenticates API requests as one user. Revoking a token deletes its row."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now, db_column="made_at")
    last_used_at = models.DateTimeField(null=True, db_column="used_at")

    objects = ApiTokenManager()

    class Meta:
        db_table = "annotation_token"

    def __str__(self) -> str:
        return self.name

    def record_use(self) -> None:
        """Update `last_used_at`, at most once per `LAST_USED_UPDATE_INTERVAL`."""
        now = timezone.now()
        if self.last_used_at is None or now - self.last_used_at > LAST_USED_UPDATE_INTERVAL:
            ApiToken.objects.filter(pk=self.pk).update(last_used_at=now)
