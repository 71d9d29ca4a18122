"""Summarizes the workers, jobs and failed analyses for the admin's jobs page."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, F
from django.db.models.functions import Now

from annotation.models import Text, User
from annotation.partitions import ENGLISH_PARTITION
from scoring.jobs.dispatch import get_job_partition
from scoring.jobs.status import count_analyses
from scoring.models import Analysis, Job, UploadItem, Worker, WorkStatus

JOB_DISPLAY_LIMIT = 10
FAILURE_DISPLAY_LIMIT = 25


@dataclass(frozen=True)
class WorkerRow:
    name: str
    heartbeat_age: timedelta  # measured with the database's clock, which all hosts share
    text_count: int
    file_count: int
    jobs: list[Job]


@dataclass(frozen=True)
class JobRow:
    job: Job
    can_retry: bool

    @property
    def partition_name(self) -> str:
        match self.job.kind:
            case Job.Kind.RESCORE:
                return "All shelves"
            case Job.Kind.COLLECTION:
                return ENGLISH_PARTITION.name
            case _:
                return get_job_partition(self.job).name


@dataclass(frozen=True)
class QueueOverview:
    workers: list[WorkerRow]
    jobs: list[JobRow]
    unread_file_count: int
    pending_count: int
    running_count: int
    failed_count: int
    failures: list[dict[str, object]]  # only the texts that are visible to the admin

    @property
    def unlisted_failure_count(self) -> int:
        return max(0, self.failed_count - len(self.failures))

    @property
    def is_busy(self) -> bool:
        return bool(
            self.unread_file_count
            or self.pending_count
            or self.running_count
            or any(row.job.is_unfinished for row in self.jobs)
        )


def get_queue_overview(admin: User) -> QueueOverview:
    """Return the state of the queue, listing only the failed texts that `admin` may see."""
    running_analyses = Analysis.objects.filter(status=WorkStatus.RUNNING)
    text_counts_by_worker = dict(running_analyses.values_list("claimed_by").annotate(Count("pk")))
    counts = count_analyses(Analysis.objects.all())
    return QueueOverview(
        workers=_get_worker_rows(text_counts_by_worker),
        jobs=_get_recent_job_rows(),
        unread_file_count=UploadItem.objects.committed().unfinished().count(),
        pending_count=counts.pending_count,
        running_count=counts.running_count,
        failed_count=counts.failed_count,
        failures=_get_failed_texts(admin),
    )


def _get_worker_rows(text_counts_by_worker: dict[str, int]) -> list[WorkerRow]:
    running_jobs = list(Job.objects.filter(status=WorkStatus.RUNNING).defer("result"))
    running_items = UploadItem.objects.filter(status=WorkStatus.RUNNING)
    file_counts_by_worker = dict(running_items.values_list("claimed_by").annotate(Count("pk")))
    live_workers = Worker.objects.alive().order_by("name").values_list("name", Now() - F("seen_at"))
    return [
        WorkerRow(
            name.rsplit(":", 1)[0],
            heartbeat_age,
            text_counts_by_worker.get(name, 0),
            file_counts_by_worker.get(name, 0),
            [job for job in running_jobs if job.claimed_by == name],
        )
        for name, heartbeat_age in live_workers
    ]


def _get_recent_job_rows() -> list[JobRow]:
    rows: list[JobRow] = []
    for job in Job.objects.defer("result").order_by("-pk")[:JOB_DISPLAY_LIMIT]:
        has_newer_run = any(
            (row.job.kind, row.job.options) == (job.kind, job.options) for row in rows
        )
        rows.append(JobRow(job, can_retry=job.has_failed and not has_newer_run))
    return rows


def _get_failed_texts(admin: User) -> list[dict[str, object]]:
    """Return the failed texts visible to `admin`. An error message may quote a private text."""
    failed_texts = Text.objects.visible_to(admin).filter(analysis__status=WorkStatus.FAILED)
    ordered_texts = failed_texts.order_by("-analysis__is_urgent", "analysis__text")
    rows = ordered_texts.values("pk", "title", reason=F("analysis__error"))
    return [dict(row) for row in rows[:FAILURE_DISPLAY_LIMIT]]
