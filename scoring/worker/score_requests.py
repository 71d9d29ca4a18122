"""Processes the score requests that `scoring.api.score_client` creates."""

import logging
from typing import Any

from django.db.models.functions import Now

from annotation.ingestion.records import Record
from annotation.scales import SCALES
from scoring.inference.predict import score_records
from scoring.inference.vocabulary import extract_vocabulary
from scoring.models import ScoreRequest
from scoring.models.jobs import SCORE_REQUEST_TIMEOUT

logger = logging.getLogger(__name__)


def process_score_requests() -> None:
    """Process every unclaimed request. A failed one is not retried: its client can resend it."""
    for request_id in list(ScoreRequest.objects.order_by("pk").values_list("pk", flat=True)):
        request_row = ScoreRequest.objects.filter(pk=request_id)
        unclaimed_row = request_row.filter(texts__isnull=False)
        request = unclaimed_row.first()
        # Erasing `texts` claims the request: the update succeeds for only one worker.
        if request is None or not unclaimed_row.update(texts=None):
            continue
        try:
            results = _compute_results(request)
        except Exception:
            logger.exception("Could not process the texts of request_id=%s.", request_id)
            request_row.update(has_failed=True)
        else:
            request_row.update(results=results)


def purge_expired_score_requests() -> None:
    """Delete the requests older than `SCORE_REQUEST_TIMEOUT`, orphaned by a killed web server."""
    ScoreRequest.objects.filter(created_at__lt=Now() - SCORE_REQUEST_TIMEOUT).delete()


def _compute_results(request: ScoreRequest) -> list[Any]:
    records = [Record(text, language=language) for text, language in request.texts or ()]
    if request.operation == ScoreRequest.Operation.VOCABULARY:
        return list(extract_vocabulary(records))
    results = score_records(records, SCALES.get(request.scale), logger.warning)
    # Omit `id` and `title`, because the title may contain the first words of the text. The client
    # already has `removed_word_counts`.
    return [result[2:-1] for result in results]
