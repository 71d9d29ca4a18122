"""Completes the refits of outdated active models, before a worker scores any text."""

import time
from collections.abc import Collection
from functools import partial

from annotation.partitions import LANGUAGES, SupportedLanguage
from scoring.inference.pipeline import install_models
from scoring.inference.registry import enqueue_required_refits
from scoring.jobs.dispatch import get_job_partition
from scoring.jobs.leases import release_expired_claims
from scoring.jobs.retry import retry_on_database_error
from scoring.worker.runner import run_job

# Each poll takes the write lock, which the worker that runs the refit also needs.
POLL_INTERVAL_SECONDS = 0.5


def complete_required_refits(languages: Collection[SupportedLanguage] = LANGUAGES.values()) -> bool:
    """Run the required refits of `languages`, or wait for the workers that have claimed them.

    Returns whether there were any. The caller must be a registered worker.
    """
    has_refits = False
    while jobs := retry_on_database_error(partial(enqueue_required_refits, languages)):
        has_refits = True
        for job in jobs:
            # Install before claiming, so that a failed download does not fail the job.
            install_models(get_job_partition(job).language.code)
            run_job(job.pk)
        time.sleep(POLL_INTERVAL_SECONDS)
        retry_on_database_error(release_expired_claims)
    return has_refits
