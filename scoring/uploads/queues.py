"""Claims upload items from the interactive queue and from the bulk queue."""

from django.db.models import Q, QuerySet

from scoring.jobs.fairness import FairScheduler
from scoring.jobs.leases import claim_rows, filter_claimed_rows
from scoring.jobs.retry import retry_on_database_error
from scoring.jobs.timeouts import enforce_timeout
from scoring.models import UploadItem, WorkStatus
from scoring.uploads.processing import process_item
from scoring.uploads.submission import MAX_TINY_ITEM_BYTES

ITEM_TIMEOUT_SECONDS = 1800
# A retried item is bulk work, because it may have killed its process. The bulk subprocess runs one
# item at a time, so another crash affects no other work.
IS_INTERACTIVE = Q(is_urgent=True, attempt_count=0)
IS_TINY = Q(byte_count__lte=MAX_TINY_ITEM_BYTES)

_bulk_scheduler = FairScheduler()


def claim_interactive_item() -> int | None:
    """Claim the oldest interactive item that may start, and return its id.

    In this process, a user may have one tiny item and one larger item running. Threads share a
    worker name, so they must not call this concurrently.
    """
    items = _get_pending_items().filter(IS_INTERACTIVE)
    # The queue is usually empty, and this query takes much less time to build than the full one.
    if not retry_on_database_error(items.exists):
        return None
    for size_class in (IS_TINY, ~IS_TINY):
        running_items = filter_claimed_rows(UploadItem.objects.filter(size_class))
        items = items.exclude(size_class, upload__user__in=running_items.values("upload__user"))
    return _claim_first_item(items)


def has_bulk_items() -> bool:
    return _get_pending_items().exclude(IS_INTERACTIVE).exists()


def process_next_bulk_item() -> bool:
    """Process the oldest bulk item of the least served user, and return whether any was pending."""
    items = _get_pending_items().exclude(IS_INTERACTIVE)
    user_ids = retry_on_database_error(
        lambda: set(items.values_list("upload__user", flat=True).distinct())
    )
    if not user_ids:
        return False
    user_id = _bulk_scheduler.rank_users(user_ids)[0]
    if item_id := _claim_first_item(items.filter(upload__user=user_id)):
        with _bulk_scheduler.charge_user(user_id), enforce_timeout(ITEM_TIMEOUT_SECONDS):
            process_item(item_id)
    return True


def _get_pending_items() -> QuerySet[UploadItem]:
    return UploadItem.objects.committed().filter(status=WorkStatus.PENDING)


def _claim_first_item(items: QuerySet[UploadItem]) -> int | None:
    """Claim the first of `items`. Return its id, or None if there is none or the claim is lost."""
    item_id = retry_on_database_error(items.order_by("pk").values_list("pk", flat=True).first)
    if item_id is None:
        return None
    row = UploadItem.objects.filter(pk=item_id)
    return item_id if retry_on_database_error(lambda: claim_rows(row).exists()) else None
