"""Models for workers, background jobs and score requests."""

from datetime import timedelta

from django.db import models
from django.db.models.functions import Now

# A worker with no heartbeat for this long is considered dead, and its work is requeued.
LEASE_DURATION = timedelta(seconds=15)
MAX_ATTEMPT_COUNT = 3
# Shorter than the 60-second read timeout that is usual for a reverse proxy.
SCORE_REQUEST_TIMEOUT = timedelta(seconds=45)


class WorkStatus(models.TextChoices):
    PENDING = "pending"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


UNFINISHED_STATUSES = (WorkStatus.PENDING, WorkStatus.RUNNING)


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> WorkerQuerySet:
        """Return the workers whose last heartbeat is within `LEASE_DURATION`."""
        return self.filter(seen_at__gte=Now() - LEASE_DURATION)


class Worker(models.Model):
    """A worker process. Its heartbeat renews the lease on every row that it has claimed."""

    name = models.CharField(max_length=300, primary_key=True)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


class Claimable(models.Model):
    """A work item that one worker at a time claims with a conditional UPDATE."""

    status = models.CharField(max_length=10, choices=WorkStatus, default=WorkStatus.PENDING)
    claimed_by = models.CharField(max_length=300, blank=True)
    attempt_count = models.PositiveSmallIntegerField(default=0, db_column="attempts")
    error = models.TextField(blank=True)

    class Meta:
        abstract = True

    @property
    def is_unfinished(self) -> bool:
        return self.status in UNFINISHED_STATUSES

    @property
    def has_failed(self) -> bool:
        return self.status == WorkStatus.FAILED


class Job(Claimable):
    """A long-running task that a user or an upgrade requested, with its progress and result."""

    class Kind(models.TextChoices):
        TRAIN = "train", "Training"
        REFIT = "refit", "Refitting the model"
        RESCORE = "rescore", "Updating the library's levels"
        COLLECTION = "collection", "Downloading OneStopEnglish"
        STUDY = "study", "Running the study"

    kind = models.CharField(max_length=20, choices=Kind)
    options = models.JSONField(default=dict)
    requested_at = models.DateTimeField(auto_now_add=True)
    completed_count = models.PositiveBigIntegerField(default=0, db_column="done")
    total_count = models.PositiveBigIntegerField(default=0, db_column="total")
    result = models.JSONField(null=True)

    def __str__(self) -> str:
        return self.get_kind_display()


class ScoreRequest(models.Model):
    """A short-lived row that passes API texts to a worker and returns their results."""

    class Operation(models.TextChoices):
        SCORE = "score"
        VOCABULARY = "vocabulary"

    created_at = models.DateTimeField(db_default=Now(), db_column="made_at")
    operation = models.CharField(max_length=10, choices=Operation, default=Operation.SCORE)
    scale = models.CharField(max_length=10, blank=True)
    texts = models.JSONField(null=True, help_text="Erased by the worker that takes them.")
    results = models.JSONField(null=True)
    has_failed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Score request {self.pk}"
