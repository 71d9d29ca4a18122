"""Selects a worker's next batch: urgent texts first, and then fairly between users.

Parsing cannot be interrupted, so a worker defers a long text to its low-priority subprocess.
"""

from collections import defaultdict
from collections.abc import Iterator

from django.core.exceptions import ImproperlyConfigured
from django.db.models import QuerySet

from scoring.analysis.batches import WORKER_BATCH_WORD_COUNT, analyse_batch
from scoring.jobs.fairness import FairScheduler, UserId
from scoring.models import Analysis, WorkStatus

# Longer texts are deferred. The limit is higher for an urgent text, because the subprocess takes
# seconds to load its models.
MAX_BULK_WORD_COUNT = 4000
MAX_URGENT_WORD_COUNT = 10_000
DEFERRAL_LOOKAHEAD_COUNT = 20

_schedulers_by_urgency: dict[bool, FairScheduler] = defaultdict(FairScheduler)


def has_deferred_texts() -> bool:
    return Analysis.objects.filter(status=WorkStatus.PENDING, is_deferred=True).exists()


def analyse_next_batch(*, is_deferred: bool = False) -> bool:
    """Analyse one batch of the deferred texts or of the others. Return whether any was pending.

    Raises ImproperlyConfigured if only texts whose analyser cannot be loaded are pending.
    """
    configuration_error = None
    for is_urgent, user_id in _iter_queues(is_deferred):
        analyses = Analysis.objects.filter(
            is_deferred=is_deferred, is_urgent=is_urgent, requested_by=user_id
        )
        if not is_deferred:
            max_word_count = MAX_URGENT_WORD_COUNT if is_urgent else MAX_BULK_WORD_COUNT
            if _defer_long_texts(analyses, max_word_count):
                return True
            analyses = analyses.filter(text__word_count__lte=max_word_count)
        try:
            with _schedulers_by_urgency[is_urgent].charge_user(user_id):
                if analyse_batch(analyses, WORKER_BATCH_WORD_COUNT):
                    return True
        except ImproperlyConfigured as error:
            configuration_error = error
    if configuration_error:
        raise configuration_error
    return False


def _iter_queues(is_deferred: bool) -> Iterator[tuple[bool, UserId]]:
    """Yield the urgency and the user id of each non-empty queue, in order of priority."""
    for is_urgent in (True, False):
        pending_analyses = Analysis.objects.filter(
            status=WorkStatus.PENDING, is_deferred=is_deferred, is_urgent=is_urgent
        )
        user_ids = set(pending_analyses.values_list("requested_by", flat=True).distinct())
        for user_id in _schedulers_by_urgency[is_urgent].rank_users(user_ids):
            yield is_urgent, user_id


def _defer_long_texts(analyses: QuerySet[Analysis], max_word_count: int) -> int:
    """Defer the next pending `analyses` that exceed `max_word_count`, and return their count."""
    pending_analyses = analyses.filter(status=WorkStatus.PENDING)
    rows = pending_analyses.order_by("text").values_list("pk", "text__word_count")
    text_ids = [
        text_id
        for text_id, word_count in rows[:DEFERRAL_LOOKAHEAD_COUNT]
        if word_count > max_word_count
    ]
    return pending_analyses.filter(pk__in=text_ids).update(is_deferred=True) if text_ids else 0
