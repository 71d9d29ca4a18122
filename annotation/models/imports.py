"""Models that record what each import of ratings changed, so that it can be undone."""

from django.db import models
from django.utils import timezone

from annotation.models.ratings import Rating
from annotation.models.texts import Text
from annotation.models.users import Rater, User


class RatingImport(models.Model):
    """One import of a file of ratings."""

    name = models.TextField()
    # Null for the `import` command.
    imported_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    imported_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def replaced_rating_count(self) -> int:
        return (
            self.ratings.exclude(replaced_rating=None).values("replaced_rating").distinct().count()
        )

    @property
    def added_text_count(self) -> int:
        return self.texts.filter(is_added=True).count()

    @property
    def moderated_text_count(self) -> int:
        return self.texts.exclude(moderated_difficulty=None).count()


class ImportedRating(models.Model):
    """A rating that an import created, with the previous state of its (rater, text) pair."""

    rating_import = models.ForeignKey(RatingImport, models.CASCADE, related_name="ratings")
    rating = models.OneToOneField(Rating, models.CASCADE, related_name="+")
    replaced_rating = models.ForeignKey(Rating, models.SET_NULL, null=True, related_name="+")
    # Empty if there was no assignment.
    previous_assignment_status = models.CharField(max_length=10, blank=True)

    def __str__(self) -> str:
        return str(self.rating)


class ImportedText(models.Model):
    """A text that an import added, or whose moderated difficulty it set."""

    rating_import = models.ForeignKey(RatingImport, models.CASCADE, related_name="texts")
    text = models.ForeignKey(Text, models.CASCADE, related_name="+")
    is_added = models.BooleanField()
    moderated_difficulty = models.FloatField(null=True)

    def __str__(self) -> str:
        return str(self.text)


class RaterFile(models.Model):
    """Maps the `file:` URI of a file to the rater of its records that name none."""

    uri = models.TextField(unique=True)
    rater = models.OneToOneField(Rater, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.uri
