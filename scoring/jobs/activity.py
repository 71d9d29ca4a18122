"""Summarizes the workers' progress for the library page."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from annotation.models import Text, User
from scoring.jobs.dispatch import get_latest_job
from scoring.jobs.status import QueueCounts, count_analyses
from scoring.models import Analysis, Job, Worker, WorkStatus
from scoring.models.jobs import UNFINISHED_STATUSES

FAILURE_DISPLAY_DURATION = timedelta(minutes=10)


@dataclass(frozen=True)
class LibraryActivity:
    """The state of the collection download, and of the analyses of one user's visible texts."""

    download_job: Job | None  # only if it is unfinished or has failed recently
    pending_count: int
    total_count: int
    has_old_levels: bool
    has_live_worker: bool

    @property
    def scored_count(self) -> int:
        return self.total_count - self.pending_count

    @property
    def is_busy(self) -> bool:
        return bool(self.pending_count or (self.download_job and self.download_job.is_unfinished))


def has_live_worker() -> bool:
    return Worker.objects.alive().exists()


def has_old_levels() -> bool:
    """Return whether the latest rescore job is pending, running or failed."""
    job = get_latest_job(Job.Kind.RESCORE)
    return job is not None and job.status != WorkStatus.DONE


def get_library_activity(user: User) -> LibraryActivity:
    # Query the job before the analyses. A job adds its texts before it finishes, so in this order
    # at least one of the two queries finds the unfinished work.
    job = get_latest_job(Job.Kind.COLLECTION)
    # The queue is usually empty, and then one index lookup replaces a count of every row.
    has_unfinished = Analysis.objects.filter(status__in=UNFINISHED_STATUSES).exists()
    visible_analyses = Analysis.objects.filter(text__in=Text.objects.visible_to(user))
    counts = count_analyses(visible_analyses) if has_unfinished else QueueCounts()
    return LibraryActivity(
        download_job=job if job and _should_display_job(job) else None,
        pending_count=counts.unfinished_count,
        total_count=counts.total_count,
        has_old_levels=has_old_levels(),
        has_live_worker=has_live_worker(),
    )


def _should_display_job(job: Job) -> bool:
    is_recent = timezone.now() - job.requested_at < FAILURE_DISPLAY_DURATION
    return job.is_unfinished or (job.has_failed and is_recent)
