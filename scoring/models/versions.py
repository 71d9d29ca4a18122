"""The Django model that stores trained scoring models."""

from django.db import models
from django.urls import reverse

from annotation.partitions import ENGLISH_PARTITION
from annotation.scales import SCALE_CHOICES


class ModelVersion(models.Model):
    """A model trained on the school's ratings. Only `is_active` ever changes."""

    partition = models.CharField(max_length=20, default=ENGLISH_PARTITION.key, db_column="shelf")
    trained_at = models.DateTimeField(auto_now_add=True)
    is_active = models.BooleanField(default=False)
    scale = models.CharField(max_length=10, choices=SCALE_CHOICES)
    text_count = models.PositiveIntegerField()
    comparison = models.JSONField()
    parameters = models.JSONField()
    held_out = models.JSONField()
    training_data = models.JSONField(
        default=list, help_text="Each text's id, label and weight.", db_column="data"
    )
    # Both are set only by a refit, which retrains an outdated version for the current pipeline.
    replaces = models.ForeignKey("self", models.PROTECT, null=True, related_name="replacements")
    # False if the replaced version's `training_data` was insufficient, and ratings were used.
    reuses_labels = models.BooleanField(db_default=False, default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["partition"], condition=models.Q(is_active=True), name="one_active_model"
            )
        ]

    def __str__(self) -> str:
        return f"Model {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("models", args=[self.pk])

    @property
    def is_worse(self) -> bool:
        """Whether this version has a higher MAE than the model that was active at training time."""
        candidate_metrics = self.comparison["candidate"]
        active_metrics = self.comparison["active"]
        return bool(active_metrics and candidate_metrics["mae"] > active_metrics["mae"])
