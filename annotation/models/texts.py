"""Models for texts, their tags and their MinHash keys.

A text is shared if it is neither private nor deleted. `db_table` and `db_column` values are the
stored names in existing databases. The "shelf" column holds a `Partition.key`.
"""

import random
from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.db.models.functions import Left
from django.urls import reverse
from django.utils import timezone

from annotation.models.tracking import TrackedModel, TrackedQuerySet
from annotation.models.users import User
from annotation.partitions import ENGLISH_PARTITION, PARTITIONS, Partition, SupportedLanguage

DELETED_TEXT_RETENTION_PERIOD = timedelta(days=30)
MAX_INDEXED_LICENCE_LENGTH = 100  # characters

# Conditions for both the queries and the partial indexes of `Text`.
NOT_DELETED = Q(deleted_at__isnull=True)
SHARED = NOT_DELETED & Q(private_to__isnull=True)
OPEN_FOR_RATING = SHARED & Q(open_for_rating=True)
RATED = SHARED & Q(teacher_difficulty__isnull=False)


def generate_shuffle_key() -> float:
    return random.random()


def build_privacy_filter(user: User) -> Q:
    """Return the condition that a row's `private_to` is null or `user`."""
    return Q(private_to__isnull=True) | Q(private_to=user)


class TextQuerySet(TrackedQuerySet["Text"]):
    """Visibility filters. Every query that lists or counts texts uses one, to enforce privacy."""

    def shared(self) -> TextQuerySet:
        return self.filter(SHARED)

    def visible_to(self, user: User) -> TextQuerySet:
        return self.filter(NOT_DELETED, build_privacy_filter(user))

    def open_in(self, partition: Partition) -> TextQuerySet:
        """Return the shared texts in `partition` that are open for rating."""
        return self.filter(OPEN_FOR_RATING, partition=partition.key)

    def rated_in(self, partition: Partition) -> TextQuerySet:
        """Return the shared texts in `partition` that have a teacher level."""
        return self.filter(RATED, partition=partition.key)

    def managed_by(self, user: User) -> TextQuerySet:
        """Return the texts that `user` added, except those that another user has deleted.

        For an admin, also return every text that is not private.
        """
        owned = Q(added_by=user) & (NOT_DELETED | Q(deleted_by=None) | Q(deleted_by=user))
        return self.filter(owned | Q(private_to__isnull=True) if user.is_admin else owned)


class Text(TrackedModel):
    """A text in the library.

    `body` is its reading passage. If it has apparatus, `TextSource` has the whole text.

    After it is rated, `body` and `partition` never change: a correction creates a new text.
    """

    checksum = models.CharField(max_length=64)
    partition = models.CharField(max_length=20, default=ENGLISH_PARTITION.key, db_column="shelf")
    # Incremented when `body` or `partition` changes.
    revision = models.PositiveIntegerField(db_default=1, default=1)
    word_count = models.PositiveIntegerField()
    added_at = models.DateTimeField(default=timezone.now)
    added_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="texts")
    private_to = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="private_texts", db_index=False
    )
    deleted_at = models.DateTimeField(null=True)
    deleted_by = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", db_index=False
    )

    open_for_rating = models.BooleanField(default=True)
    # A fixed random number, so that selecting a random text is one index lookup.
    shuffle_key = models.FloatField(default=generate_shuffle_key, db_column="shuffle")
    # `annotation.ratings.consensus.update_consensus` derives `rating_count` and
    # `teacher_difficulty` from the ratings.
    rating_count = models.PositiveIntegerField(default=0)
    teacher_difficulty = models.FloatField(null=True)
    moderated_difficulty = models.FloatField(null=True)
    publisher_difficulty = models.FloatField(null=True)

    group = models.TextField(blank=True, help_text="Shared by the versions of one article.")
    collection = models.TextField(blank=True)
    source_id = models.TextField(blank=True)
    title = models.TextField()
    author = models.TextField(blank=True)
    url = models.TextField(blank=True)
    licence = models.TextField(blank=True)
    # A prefix of `licence` for search filters. The full value can be too long for an index.
    short_licence = models.GeneratedField(
        expression=Left("licence", MAX_INDEXED_LICENCE_LENGTH),
        output_field=models.TextField(),
        db_persist=True,
    )
    # `body` is declared last, because SQLite must read a long column to access any later column.
    body = models.TextField()

    objects = TextQuerySet.as_manager()
    untracked_fields = frozenset({"group", "open_for_rating"})

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["checksum", "partition"], condition=SHARED, name="one_shared_copy"
            ),
            models.UniqueConstraint(
                fields=["checksum", "partition", "private_to"],
                condition=NOT_DELETED & Q(private_to__isnull=False),
                name="one_private_copy",
            ),
        ]
        indexes = [
            models.Index(
                fields=["partition", "rating_count", "shuffle_key"],
                condition=OPEN_FOR_RATING,
                name="text_by_rating_count",
            ),
            models.Index(
                fields=["partition", "shuffle_key"],
                condition=OPEN_FOR_RATING,
                name="text_by_shuffle",
            ),
            models.Index(
                fields=["partition", "collection", "open_for_rating"],
                condition=SHARED,
                name="text_by_collection",
            ),
            # A covering index for listing and counting the texts of a partition.
            models.Index(
                fields=[
                    "partition",
                    "id",
                    "deleted_at",
                    "private_to",
                    "teacher_difficulty",
                    "publisher_difficulty",
                    "short_licence",
                ],
                name="text_levels",
            ),
            # SQLite ignores a partial index that lacks the columns of its own condition.
            models.Index(
                fields=["partition", "teacher_difficulty", "deleted_at", "private_to"],
                condition=RATED,
                name="text_rated",
            ),
            models.Index(
                fields=["moderated_difficulty"],
                condition=Q(moderated_difficulty__isnull=False),
                name="text_moderated",
            ),
            models.Index(
                fields=["deleted_at"], condition=Q(deleted_at__isnull=False), name="text_deleted"
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("text", args=[self.pk])

    @property
    def language(self) -> SupportedLanguage:
        return PARTITIONS[self.partition].language

    @property
    def is_shared(self) -> bool:
        return self.private_to_id is None and self.deleted_at is None

    @property
    def safe_url(self) -> str:
        """`url` if its scheme is HTTP or HTTPS, and otherwise an empty string."""
        return self.url if self.url.lower().startswith(("http://", "https://")) else ""


class Tag(models.Model):
    text = models.ForeignKey(Text, models.CASCADE, related_name="tags")
    name = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "text"], name="one_tag")]
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class MinHashKey(models.Model):
    """One of the few hash keys of a text. Near-duplicates are likely to have one in common."""

    text = models.ForeignKey(Text, models.CASCADE, related_name="minhash_keys")
    key = models.BigIntegerField(db_index=True)

    class Meta:
        db_table = "annotation_sketch"

    def __str__(self) -> str:
        return str(self.key)
