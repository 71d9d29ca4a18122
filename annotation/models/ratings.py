"""Models for ratings, assignments, flags and level exposures.

The `db_table`, `db_column`, constraint and index names, and the status value "waiting", are stored
in existing databases, so they differ from the Python names. A rating is blind if its rater had not
seen the text's level.
"""

from django.db import models
from django.utils import timezone

from annotation.models.texts import Text
from annotation.models.users import Rater
from annotation.partitions import Partition
from annotation.scales import SCALE_CHOICES, SCALES, Level


class RatingQuerySet(models.QuerySet["Rating"]):
    def current(self) -> RatingQuerySet:
        return self.filter(is_current=True)

    def not_withdrawn(self) -> RatingQuerySet:
        return self.filter(is_withdrawn=False)

    def in_partition(self, partition: Partition) -> RatingQuerySet:
        """Return the ratings of the shared texts in `partition`, except withdrawn ratings."""
        return self.not_withdrawn().filter(text__in=Text.objects.rated_in(partition))


class Rating(models.Model):
    """One rater's level for one text. A correction is a new row, which preserves the history."""

    text = models.ForeignKey(Text, models.CASCADE, related_name="ratings")
    rater = models.ForeignKey(Rater, models.PROTECT, related_name="ratings")
    # The `Text.revision` that the rater saw.
    text_revision = models.PositiveIntegerField(db_default=1, default=1)
    scale = models.CharField(max_length=10, choices=SCALE_CHOICES)
    value = models.FloatField()
    difficulty = models.FloatField()
    is_current = models.BooleanField(default=True)
    # The rater has since skipped or flagged the text. A withdrawn rating is never current, and
    # unlike a replaced blind rating it is excluded from statistics and exports.
    is_withdrawn = models.BooleanField(db_default=False, default=False)
    is_blind = models.BooleanField(default=True)
    duration_seconds = models.FloatField(null=True, db_column="seconds")
    created_at = models.DateTimeField(default=timezone.now, db_column="given_at")

    objects = RatingQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["text", "rater"],
                condition=models.Q(is_current=True),
                name="one_current_rating_per_rater",
            )
        ]

    def __str__(self) -> str:
        return f"{self.rater}: {self.level.name}"

    @property
    def rater_and_text_ids(self) -> tuple[int, int]:
        return self.rater_id, self.text_id

    @property
    def scale_and_value(self) -> tuple[str, float]:
        return self.scale, self.value

    @property
    def level(self) -> Level:
        return SCALES[self.scale].get_level(self.difficulty)


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def shared(self) -> AssignmentQuerySet:
        """Return the assignments whose text is neither deleted nor private."""
        return self.filter(text__deleted_at=None, text__private_to=None)


class Assignment(models.Model):
    """An entry in a rater's queue of texts. It is stored so that every device has one order."""

    class AssignmentStatus(models.TextChoices):
        PENDING = "waiting"
        RATED = "rated"
        IMPORTED = "imported"  # rated in an imported file, not on the rating page
        SKIPPED = "skipped"
        FLAGGED = "flagged"

    RATED_STATUSES = (AssignmentStatus.RATED, AssignmentStatus.IMPORTED)

    rater = models.ForeignKey(Rater, models.CASCADE, related_name="assignments")
    text = models.ForeignKey(Text, models.CASCADE, related_name="assignments")
    status = models.CharField(
        max_length=10,
        choices=AssignmentStatus,
        default=AssignmentStatus.PENDING,
        db_column="outcome",
    )

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        db_table = "annotation_turn"
        constraints = [models.UniqueConstraint(fields=["rater", "text"], name="one_turn_per_text")]
        indexes = [models.Index(fields=["rater", "status", "id"], name="turn_by_outcome")]

    def __str__(self) -> str:
        return f"{self.rater}: {self.status}"


class Flag(models.Model):
    """A rater's report to the admins about an assigned text, and its resolution."""

    class Reason(models.TextChoices):
        BROKEN = "broken"
        UNSUITABLE = "unsuitable"

    class Resolution(models.TextChoices):
        WITHDRAWN = "withdrawn"  # an admin closed the text for rating
        DISMISSED = "dismissed"
        RETRACTED = "retracted"  # by the rater

    assignment = models.OneToOneField(
        Assignment, models.CASCADE, related_name="flag", db_column="turn_id"
    )
    reason = models.CharField(max_length=10, choices=Reason)
    note = models.TextField(blank=True)
    resolution = models.CharField(
        max_length=10, choices=Resolution, blank=True, db_column="verdict"
    )

    def __str__(self) -> str:
        return self.reason


class LevelExposure(models.Model):
    """Records that a rater has seen a text's level. Their later ratings of it are not blind."""

    rater = models.ForeignKey(Rater, models.CASCADE, related_name="level_exposures")
    text = models.ForeignKey(Text, models.CASCADE, related_name="level_exposures")

    class Meta:
        db_table = "annotation_sighting"
        constraints = [models.UniqueConstraint(fields=["rater", "text"], name="one_sighting")]

    def __str__(self) -> str:
        return f"{self.rater} saw {self.text}"
