"""Models for user accounts, raters and rater severities.

The stored column name "shelf" holds a `Partition.key`: one language on one difficulty axis.
"""

import unicodedata
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models, transaction

from annotation.partitions import ENGLISH, SupportedLanguage


def normalize_name(name: str) -> str:
    """Return `name` in NFKC form, casefolded and with whitespace collapsed, for comparison."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class RaterManager(models.Manager["Rater"]):
    def get_or_create_by_name(self, name: str) -> Rater:
        return self.get_or_create(key=normalize_name(name), defaults={"name": name})[0]


class Rater(models.Model):
    """The author of a rating: a user, or a name from an imported file that has no account."""

    name = models.TextField()
    key = models.TextField(unique=True)

    objects = RaterManager()

    def __str__(self) -> str:
        return self.name


class Severity(models.Model):
    """A rater's bias in one partition, in difficulty. Positive means rating texts as harder."""

    rater = models.ForeignKey(Rater, models.CASCADE, related_name="severities")
    partition = models.CharField(max_length=20, db_column="shelf")
    value = models.FloatField()

    class Meta:
        verbose_name_plural = "severities"
        constraints = [models.UniqueConstraint(fields=["rater", "partition"], name="one_severity")]

    def __str__(self) -> str:
        return f"{self.rater}: {self.value:+.2f}"


def get_default_languages() -> list[str]:
    return [ENGLISH.code]


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(rater__key=normalize_name(username or ""))

    def create_user(self, username: str, password: str | None, role: str = "teacher") -> User:
        """Create a user, linked to any rater that was imported under the same name."""
        user = self.model(
            username=username, role=role, rater=Rater.objects.get_or_create_by_name(username)
        )
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str | None = None) -> User:
        return self.create_user(username, password, User.Role.ADMIN)


class User(AbstractBaseUser):
    """A teacher or admin account."""

    class Role(models.TextChoices):
        TEACHER = "teacher"
        ADMIN = "admin"

    username = models.CharField("name", max_length=80, unique=True)
    role = models.CharField(max_length=10, choices=Role, default=Role.TEACHER)
    is_active = models.BooleanField(default=True)
    languages = models.JSONField(
        default=get_default_languages, help_text="Codes of the languages that the user may rate."
    )
    rater = models.OneToOneField(Rater, models.PROTECT, related_name="account")
    # Part of the session and password link hashes, so incrementing it invalidates both.
    credential_version = models.PositiveIntegerField(db_default=0, default=0)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    _password: str | None  # an attribute of the base class that its type stubs omit

    def save(self, **kwargs: Any) -> None:
        """Save the user. A new password revokes the API tokens, as Django does the sessions."""
        with transaction.atomic():
            # `set_password` sets `_password`. Rehashing the same password at sign-in does not.
            if self.pk and self._password is not None:
                self.api_tokens.all().delete()
            super().save(**kwargs)

    def get_session_auth_hash(self) -> str:
        return super().get_session_auth_hash() + self.credential_suffix

    @property
    def credential_suffix(self) -> str:
        """`credential_version` as a hash suffix. Empty for 0, which matches Django's own hashes."""
        return f":{self.credential_version}" if self.credential_version else ""

    @property
    def is_admin(self) -> bool:
        return self.role == self.Role.ADMIN

    @property
    def is_invited(self) -> bool:
        """Whether the account is an invitation that has not been accepted."""
        return self.last_login is None and not self.has_usable_password()

    @transaction.atomic
    def revoke_credentials(self) -> None:
        """Invalidate every session, password link and API token. The password stays valid."""
        self.credential_version = models.F("credential_version") + 1
        self.save(update_fields=["credential_version"])
        self.api_tokens.all().delete()

    def can_rate(self, language: SupportedLanguage) -> bool:
        return self.is_admin or language.code in self.languages
