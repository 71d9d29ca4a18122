"""The Celery tasks. Each one reads its work from the database, after any required refit."""

from celery import shared_task

from scoring.analysis.scheduling import analyse_next_batch
from scoring.jobs.dispatch import (
    ANALYSIS_TASK_NAME,
    JOB_TASK_NAME,
    SCORING_TASK_NAME,
    enqueue_analysis,
)
from scoring.jobs.retry import retry_on_database_error
from scoring.jobs.timeouts import enforce_timeout
from scoring.worker import runner
from scoring.worker.maintenance import requeue_outdated_results
from scoring.worker.refits import complete_required_refits
from scoring.worker.score_requests import process_score_requests

# Much longer than `SCORE_REQUEST_TIMEOUT`, after which the API client stops waiting.
SCORING_TIMEOUT_SECONDS = 300


@shared_task(name=ANALYSIS_TASK_NAME)
def analyse_pending_texts() -> None:
    """Process the pending score requests, analyse one batch, and enqueue this task again.

    Running one batch per task prevents a large import from blocking other tasks.
    """
    _complete_refits()
    retry_on_database_error(_process_score_requests_with_timeout)
    if retry_on_database_error(analyse_next_batch):
        enqueue_analysis()


@shared_task(name=SCORING_TASK_NAME)
def score_pending_requests() -> None:
    _complete_refits()
    retry_on_database_error(_process_score_requests_with_timeout)


@shared_task(name=JOB_TASK_NAME)
def run_job(job_id: int) -> None:
    _complete_refits()
    runner.run_job(job_id)


def _complete_refits() -> None:
    if complete_required_refits():
        # After a restore, the library has outdated analyses that no worker start-up has requeued.
        retry_on_database_error(requeue_outdated_results)


def _process_score_requests_with_timeout() -> None:
    with enforce_timeout(SCORING_TIMEOUT_SECONDS):
        process_score_requests()
