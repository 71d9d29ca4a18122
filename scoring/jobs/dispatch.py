"""Enqueues analyses, score requests and jobs, and looks up the enqueued jobs.

Training, refit and study jobs apply to one `Partition`: one language on one difficulty axis.
"""

import logging
import threading
from collections.abc import Callable
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.fields.json import KeyTransform

from annotation.models import Text
from annotation.partitions import PARTITIONS, Partition
from annotation.ratings.defaults import apply_most_common_scale
from annotation.scales import SCALES
from scoring.models import Analysis, Job, ModelVersion, WorkStatus

logger = logging.getLogger(__name__)

# The Celery task names, which are stored in queued broker messages.
ANALYSIS_TASK_NAME = "analyse_waiting"
JOB_TASK_NAME = "run_job"
SCORING_TASK_NAME = "score_waiting"
SEND_TIMEOUT_SECONDS = 0.2
MAX_SENDER_THREAD_COUNT = 16

# The stored keys of `Job.options`. "shelf" is the stored name for a partition.
PARTITION_OPTION = "shelf"
SCALE_OPTION = "scale"
VERSION_OPTION = "version"

_sender_semaphore = threading.BoundedSemaphore(MAX_SENDER_THREAD_COUNT)


def enqueue_partition_job(partition: Partition, kind: Job.Kind) -> None:
    """Enqueue a job of `kind` for `partition`, on the scale that most of its ratings use."""
    options = {
        PARTITION_OPTION: partition.key,
        SCALE_OPTION: apply_most_common_scale(partition).scale.key,
    }
    enqueue_job(kind, **options)


def enqueue_refit_job(version: ModelVersion) -> Job:
    """Enqueue a job that refits `version` on its own scale, and activates the result."""
    options = {
        PARTITION_OPTION: version.partition,
        SCALE_OPTION: version.scale,
        VERSION_OPTION: version.pk,
    }
    return enqueue_job(Job.Kind.REFIT, **options)


def find_failed_refit_job(version: ModelVersion) -> Job | None:
    """Return the latest refit job of `version` if it has failed, or else None."""
    jobs = Job.objects.alias(version_id=KeyTransform(VERSION_OPTION, "options"))
    job = jobs.filter(kind=Job.Kind.REFIT, version_id=version.pk).order_by("pk").last()
    return job if job and job.has_failed else None


def get_job_partition(job: Job) -> Partition:
    """Return the partition, with its scale, that is stored in `job.options`."""
    language = PARTITIONS[job.options[PARTITION_OPTION]].language
    return Partition(language, SCALES[job.options[SCALE_OPTION]])


def get_partition_jobs(partition: Partition, kind: Job.Kind) -> QuerySet[Job]:
    """Return the jobs of `kind` for `partition`, oldest first, with `result` deferred."""
    jobs = Job.objects.alias(partition_key=KeyTransform(PARTITION_OPTION, "options"))
    return jobs.filter(partition_key=partition.key, kind=kind).defer("result").order_by("pk")


def enqueue_analysis() -> None:
    """Send the analysis task when the current transaction commits."""
    transaction.on_commit(partial(_send_task, ANALYSIS_TASK_NAME), robust=True)


def requeue_analyses(analyses: QuerySet[Analysis], *, is_urgent: bool) -> int:
    """Reset `analyses` to pending with no attempts, wake a worker, and return their count.

    A worker that holds one of them loses its claim, so it cannot save a stale result.
    """
    requeued_count = analyses.update(
        status=WorkStatus.PENDING,
        attempt_count=0,
        is_urgent=is_urgent,
        is_deferred=False,
        requested_by=None,
    )
    if requeued_count:
        enqueue_analysis()
    return requeued_count


def requeue_text_if_failed(text: Text) -> None:
    """Requeue the analysis of `text` as urgent if it has failed."""
    requeue_analyses(Analysis.objects.filter(text=text, status=WorkStatus.FAILED), is_urgent=True)


def requeue_failed_analyses() -> int:
    """Requeue every failed analysis as non-urgent, and return their count."""
    return requeue_analyses(Analysis.objects.filter(status=WorkStatus.FAILED), is_urgent=False)


def enqueue_scoring() -> None:
    """Send the task that processes score requests when the current transaction commits."""
    transaction.on_commit(partial(_send_task, SCORING_TASK_NAME), robust=True)


@transaction.atomic
def enqueue_job(kind: Job.Kind, **options: object) -> Job:
    """Create and enqueue a job, or reuse a pending one with the same `kind` and `options`."""
    pending_job = Job.objects.filter(kind=kind, options=options, status=WorkStatus.PENDING).first()
    job = pending_job or Job.objects.create(kind=kind, options=options)
    enqueue_job_task(job.pk)
    return job


def enqueue_job_task(job_id: int) -> None:
    """Send the task that runs job `job_id` when the current transaction commits."""
    transaction.on_commit(partial(_send_task, JOB_TASK_NAME, job_id), robust=True)


def get_latest_job(*kinds: Job.Kind) -> Job | None:
    """Return the newest job of any of `kinds`, with `result` deferred."""
    return Job.objects.filter(kind__in=kinds).defer("result").order_by("pk").last()


def _send_task(task_name: str, *arguments: int) -> None:
    """Send a Celery message in a thread, and wait at most `SEND_TIMEOUT_SECONDS` for it.

    A lost message is harmless: an idle worker resends the messages for all pending work.
    """
    # Imported here, so that a command that queues no work does not load Celery.
    from scoring.jobs.celery_app import app  # noqa: PLC0415

    send_message = partial(app.send_task, task_name, arguments, ignore_result=True)
    if _sender_semaphore.acquire(blocking=False):
        sender_thread = threading.Thread(target=_publish_message, args=(send_message,), daemon=True)
        sender_thread.start()
        sender_thread.join(SEND_TIMEOUT_SECONDS)


def _publish_message(send_message: Callable[[], object]) -> None:
    try:
        send_message()
    except Exception as error:
        logger.warning("The broker is unreachable (%s). The work stays pending.", error)
    finally:
        _sender_semaphore.release()
