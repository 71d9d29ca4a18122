"""Claims work items for this worker, and releases the claims of expired workers."""

import os
import secrets
import socket

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from scoring.models import Analysis, Job, UploadItem, Worker, WorkStatus
from scoring.models.jobs import LEASE_DURATION, MAX_ATTEMPT_COUNT, Claimable

# The random suffix distinguishes processes with the same pid, as in a restarted container.
CURRENT_WORKER_NAME = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(2)}"
WORKER_LOST_MESSAGE = (
    "The worker stopped or hung each time it tried this, perhaps for lack of memory."
)
MAX_ERROR_LENGTH = 500
CLAIMABLE_MODELS = (Analysis, Job, UploadItem)


def claim_rows[Row: Claimable](rows: QuerySet[Row]) -> QuerySet[Row]:
    """Claim the pending rows among `rows`, and return all of `rows` that this worker holds."""
    rows.filter(status=WorkStatus.PENDING).update(
        status=WorkStatus.RUNNING,
        claimed_by=CURRENT_WORKER_NAME,
        attempt_count=F("attempt_count") + 1,
    )
    return filter_claimed_rows(rows)


def filter_claimed_rows[Row: Claimable](rows: QuerySet[Row]) -> QuerySet[Row]:
    """Return the rows among `rows` that this worker has claimed."""
    return rows.filter(status=WorkStatus.RUNNING, claimed_by=CURRENT_WORKER_NAME)


def retry_or_fail_rows[Row: Claimable](rows: QuerySet[Row], error_message: str) -> None:
    """Fail the `rows` at `MAX_ATTEMPT_COUNT` with `error_message`; requeue the rest."""
    rows.filter(attempt_count__gte=MAX_ATTEMPT_COUNT).update(
        status=WorkStatus.FAILED, error=error_message
    )
    rows.filter(status=WorkStatus.RUNNING).update(status=WorkStatus.PENDING)


def format_error(error: Exception) -> str:
    """Format `error` as at most `MAX_ERROR_LENGTH` printable characters."""
    return replace_unprintable_characters(f"{type(error).__name__}: {error}"[:MAX_ERROR_LENGTH])


def replace_unprintable_characters(message: str) -> str:
    """Return `message` with a space for each unprintable character other than a newline.

    The databases cannot store NUL characters or lone surrogates.
    """
    return "".join(
        character if character.isprintable() or character == "\n" else " " for character in message
    )


def release_claims[Row: Claimable](rows: QuerySet[Row]) -> None:
    """Reset this worker's claimed `rows` to pending, without counting the attempt."""
    filter_claimed_rows(rows).update(
        status=WorkStatus.PENDING, attempt_count=F("attempt_count") - 1
    )


@transaction.atomic
def renew_lease() -> None:
    """Record a heartbeat for this worker, using the database's clock."""
    _renew_leases_after_outage()
    Worker.objects.update_or_create(name=CURRENT_WORKER_NAME, defaults={"seen_at": Now()})


@transaction.atomic
def release_expired_claims() -> None:
    """Delete the workers whose lease has expired, and requeue or fail their claimed rows."""
    _renew_leases_after_outage()
    live_worker_names = Worker.objects.alive().values("name")
    Worker.objects.exclude(name__in=live_worker_names).delete()
    for model in CLAIMABLE_MODELS:
        rows = model.objects.all()
        retry_or_fail_rows(
            rows.filter(status=WorkStatus.RUNNING).exclude(claimed_by__in=live_worker_names),
            WORKER_LOST_MESSAGE,
        )


def _renew_leases_after_outage() -> None:
    """Reset every worker's `seen_at` if this worker's is older than `LEASE_DURATION / 2`.

    Such a gap indicates a database outage, so the other workers need time to reconnect.
    """
    if Worker.objects.filter(
        name=CURRENT_WORKER_NAME, seen_at__lt=Now() - LEASE_DURATION / 2
    ).exists():
        Worker.objects.update(seen_at=Now())
