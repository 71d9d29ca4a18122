"""Requeues the work that a crash, a lost message or an upgrade left unfinished."""

from scoring.analysis.outdated import requeue_outdated_analyses
from scoring.inference.registry import enqueue_required_refits
from scoring.inference.scores import find_analyses_with_outdated_scores, iter_non_empty_partitions
from scoring.jobs.dispatch import (
    enqueue_analysis,
    enqueue_job,
    enqueue_job_task,
    enqueue_scoring,
)
from scoring.jobs.leases import filter_claimed_rows, release_expired_claims
from scoring.library.ligature_repair import repair_stored_ligatures
from scoring.models import Analysis, Job, ScoreRequest, WorkStatus
from scoring.models.jobs import UNFINISHED_STATUSES
from scoring.worker.score_requests import purge_expired_score_requests


def run_maintenance() -> None:
    """Release expired claims, purge expired score requests, and resend the pending tasks."""
    release_expired_claims()
    purge_expired_score_requests()
    enqueue_required_refits()  # A backup can be restored while the worker is running.
    _enqueue_pending_work()


def requeue_outdated_results() -> None:
    """Requeue the results of another pipeline or model, and refit the outdated active models.

    The existing scores remain until they are replaced.
    """
    enqueue_required_refits()
    repair_stored_ligatures()
    rescore_jobs = Job.objects.filter(kind=Job.Kind.RESCORE, status__in=UNFINISHED_STATUSES)
    for partition in iter_non_empty_partitions():
        requeue_outdated_analyses(partition)
        if find_analyses_with_outdated_scores(partition).exists() and not rescore_jobs.exists():
            enqueue_job(Job.Kind.RESCORE)
    _enqueue_pending_work()


def _enqueue_pending_work() -> None:
    """Resend the messages for all pending work if this worker is idle.

    A duplicate message is harmless, because its task finds no row to claim.
    """
    if (
        filter_claimed_rows(Analysis.objects.all()).exists()
        or filter_claimed_rows(Job.objects.all()).exists()
    ):
        return
    if Analysis.objects.filter(status=WorkStatus.PENDING).exists():
        enqueue_analysis()
    if ScoreRequest.objects.filter(texts__isnull=False).exists():
        enqueue_scoring()
    for job_id in Job.objects.filter(status=WorkStatus.PENDING).values_list("pk", flat=True):
        enqueue_job_task(job_id)
