"""Refits the outdated active models before a command uses them, with or without a server."""

from collections.abc import Callable, Collection

from annotation.partitions import SupportedLanguage
from scoring.inference.registry import (
    enqueue_required_refits,
    find_outdated_partitions,
    get_active_model,
)
from scoring.jobs.dispatch import get_latest_job
from scoring.jobs.heartbeat import register_worker
from scoring.jobs.retry import retry_on_database_error
from scoring.models import Job
from scoring.training.refit_notices import build_refit_notice


def refit_outdated_models(
    languages: Collection[SupportedLanguage], notify: Callable[[str], object]
) -> None:
    """Refit the outdated active models of `languages`. `notify` receives each outcome."""
    partitions = retry_on_database_error(lambda: find_outdated_partitions(languages))
    if not partitions:
        return
    if enqueue_required_refits(languages):
        # Imported here, because the job handlers would add to the start-up time of `score`.
        from scoring.worker.refits import complete_required_refits  # noqa: PLC0415
        from scoring.worker.runner import run_job  # noqa: PLC0415

        notify("Refitting the school’s model for this release. This happens once.")
        with register_worker():
            complete_required_refits(languages)
            if rescore_job := get_latest_job(Job.Kind.RESCORE):
                run_job(rescore_job.pk)
    for partition in partitions:
        if notice := build_refit_notice(get_active_model(partition)):
            notify(notice.message)
