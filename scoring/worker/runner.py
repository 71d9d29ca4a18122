"""Runs a job, and records its progress and its result or error."""

import logging
import time
from collections.abc import Callable
from functools import partial

from django.db import transaction

from annotation.ingestion.errors import IngestionError
from scoring.engine.core.progress import ProgressCallback
from scoring.engine.ml.dataset import TooFewExamplesError
from scoring.inference.scores import rescore_library
from scoring.jobs.dispatch import get_job_partition
from scoring.jobs.leases import claim_rows, filter_claimed_rows, format_error, release_claims
from scoring.jobs.retry import is_transient_error, retry_on_database_error
from scoring.library.onestopenglish import download_collection
from scoring.models import Job, WorkStatus
from scoring.training.rated_analyses import IncompleteAnalysesError
from scoring.training.study.results import delete_previous_studies

logger = logging.getLogger(__name__)

PROGRESS_INTERVAL_SECONDS = 0.25


def _run_training(job: Job, report_progress: ProgressCallback) -> int:
    """Train a candidate model on the partition of `job`, and return its version's primary key."""
    # Imported here, because the training libraries use 100 MB and most workers never train.
    from scoring.training.retrain import train_candidate  # noqa: PLC0415

    return train_candidate(get_job_partition(job), report_progress).pk


def _run_refit(job: Job, report_progress: ProgressCallback) -> None:
    # Imported here, for the same reason as in `_run_training`.
    from scoring.training.refit import refit_version  # noqa: PLC0415

    refit_version(job, report_progress)


def _run_study(job: Job, report_progress: ProgressCallback) -> object:
    """Run `scoring.training.study` on the partition of `job`, and return its result."""
    # Imported here, because the module loads scikit-learn and matplotlib.
    from scoring.training.study.runner import run_study  # noqa: PLC0415

    return run_study(get_job_partition(job), report_progress)


# Every handler is idempotent, and its return value is stored in `Job.result`.
JOB_HANDLERS: dict[str, Callable[[Job, ProgressCallback], object]] = {
    Job.Kind.TRAIN: _run_training,
    Job.Kind.REFIT: _run_refit,
    Job.Kind.RESCORE: lambda job, report_progress: rescore_library(report_progress),
    Job.Kind.COLLECTION: lambda job, report_progress: download_collection(report_progress),
    Job.Kind.STUDY: _run_study,
}


def run_job(job_id: int) -> None:
    """Run job `job_id` if it can be claimed, restarting it after a transient database error."""
    retry_on_database_error(
        partial(_claim_and_run_job, job_id),
        before_retry=partial(release_claims, Job.objects.filter(pk=job_id)),
    )


def _claim_and_run_job(job_id: int) -> None:
    job = claim_rows(Job.objects.filter(pk=job_id)).first()
    if job is None:
        return
    claimed_job = filter_claimed_rows(Job.objects.filter(pk=job_id))
    last_report_time = 0.0

    def report_progress(completed_count: int, total_count: int) -> None:
        nonlocal last_report_time
        if time.monotonic() - last_report_time > PROGRESS_INTERVAL_SECONDS:
            claimed_job.update(completed_count=completed_count, total_count=total_count)
            last_report_time = time.monotonic()

    try:
        result = JOB_HANDLERS[job.kind](job, report_progress)
        with transaction.atomic():
            is_saved = claimed_job.update(status=WorkStatus.DONE, result=result)
            if is_saved and job.kind == Job.Kind.STUDY:
                delete_previous_studies(job)
    except (IncompleteAnalysesError, IngestionError, TooFewExamplesError) as error:
        claimed_job.update(status=WorkStatus.FAILED, error=str(error))
    except Exception as error:
        if is_transient_error(error):
            raise
        logger.exception("Job failed: job_id=%s, kind=%s.", job_id, job.kind)
        claimed_job.update(status=WorkStatus.FAILED, error=format_error(error))
