"""Models for the per-text results of analysis and scoring.

The `db_column`, `db_table` and index names are stored names, so some differ from the Python names.
"""

from django.db import models

from annotation.models import Text, User
from annotation.models.tracking import TrackedModel, TrackedQuerySet
from scoring.models.jobs import Claimable


class Analysis(Claimable):
    """A text's features, stored so that retraining and listing do not parse it again."""

    text = models.OneToOneField(Text, models.CASCADE, primary_key=True, related_name="analysis")
    # True if a user is waiting for the result, which gives the text priority over imports.
    is_urgent = models.BooleanField(default=False)
    # True if the text is so long that a worker has left it to its subprocess.
    is_deferred = models.BooleanField(default=False)
    # The user whose share of the workers the analysis takes.
    requested_by = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    parser = models.CharField(max_length=20, blank=True)
    feature_version = models.CharField(max_length=40, blank=True)
    word_count = models.PositiveIntegerField(default=0, db_column="words")
    sentence_count = models.PositiveIntegerField(default=0, db_column="sentences")
    rejection_reason = models.TextField(blank=True, db_column="refusal")
    features = models.JSONField(default=dict)
    embedding = models.BinaryField(default=b"")
    pattern_mask = models.BigIntegerField(
        default=0, help_text="A bit for each one that occurs.", db_column="patterns"
    )

    class Meta:
        verbose_name_plural = "analyses"
        indexes = [
            models.Index(fields=["status", "-is_urgent", "text"], name="analysis_queue"),
            models.Index(
                fields=["status", "is_deferred", "is_urgent", "requested_by", "text"],
                name="analysis_user_queue",
            ),
            models.Index(fields=["parser", "feature_version"], name="analysis_recipe"),
        ]

    def __str__(self) -> str:
        return f"Analysis of text {self.text_id}"


class Score(TrackedModel):
    """A model's prediction for a text. The difficulties are null if it cannot be scored."""

    text = models.OneToOneField(Text, models.CASCADE, primary_key=True, related_name="score")
    model_fingerprint = models.CharField(max_length=16, db_index=True)
    difficulty = models.FloatField(null=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    # Copied from the analysis, whose rows are too wide to read for every search index entry.
    word_count = models.PositiveIntegerField(null=True, db_column="words")
    pattern_mask = models.BigIntegerField(default=0, db_column="patterns")

    objects = TrackedQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Score of text {self.text_id}"


def get_score(text: Text) -> Score | None:
    """Return the score of `text`, or None if it has not been scored."""
    return getattr(text, "score", None)


class TextSpans(models.Model):
    """A text's serialized `scoring.engine.spans.SpanIndex`."""

    text = models.OneToOneField(Text, models.CASCADE, primary_key=True, related_name="text_spans")
    spans = models.BinaryField(db_column="outline")

    class Meta:
        db_table = "scoring_markup"

    def __str__(self) -> str:
        return f"Spans of text {self.text_id}"


class TopicEmbedding(models.Model):
    """A text's topic vector. Rows are cached, so they are replaced and never updated."""

    text = models.OneToOneField(Text, models.CASCADE, related_name="topic_embedding")
    vector = models.BinaryField()

    class Meta:
        db_table = "scoring_topic"

    def __str__(self) -> str:
        return f"Topic embedding of text {self.text_id}"
