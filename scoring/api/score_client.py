"""Analyses texts synchronously through a worker, because only workers load the NLP models."""

import threading
import time
from collections.abc import Sequence
from typing import Any

from annotation.common.throttling import TooManyRequestsError
from annotation.ingestion.records import Record
from scoring.inference.predict import ScoreResult
from scoring.inference.vocabulary import SerializedEntry
from scoring.jobs.activity import has_live_worker
from scoring.jobs.dispatch import enqueue_scoring
from scoring.models import ScoreRequest
from scoring.models.jobs import SCORE_REQUEST_TIMEOUT

# The web server has this many extra threads, so that score requests cannot block page requests.
MAX_CONCURRENT_REQUEST_COUNT = 4
POLL_INTERVAL_SECONDS = 0.03
# The task is enqueued again after this many polls, because a queue message can be lost.
POLLS_PER_RESEND = 50

NO_WORKER_MESSAGE = "No worker is running, so texts cannot be analysed. Ask the admin to start one."
TIMEOUT_MESSAGE = (
    f"No worker responded within {SCORE_REQUEST_TIMEOUT.total_seconds():g} seconds. "
    "Try again shortly."
)
WORKER_FAILED_MESSAGE = "The analysis failed in the worker. See the worker's log for the cause."

_request_semaphore = threading.BoundedSemaphore(MAX_CONCURRENT_REQUEST_COUNT)


class ScoringUnavailableError(Exception):
    """No worker is running, or the worker failed or timed out."""


def score_records_via_worker(records: Sequence[Record], scale_key: str) -> list[ScoreResult]:
    """Score `records` on the scale `scale_key`, blocking until a worker returns the results."""
    results = _call_worker(ScoreRequest.Operation.SCORE, records, scale_key)
    return [
        ScoreResult._make([record.id, record.display_title, *result, record.count_removed_words()])
        for record, result in zip(records, results, strict=True)
    ]


def extract_vocabulary_via_worker(record: Record) -> list[SerializedEntry]:
    """Return the entries of `record`, blocking until a worker has extracted them."""
    (entries,) = _call_worker(ScoreRequest.Operation.VOCABULARY, [record])
    return list(entries)


def _call_worker(
    operation: ScoreRequest.Operation, records: Sequence[Record], scale_key: str = ""
) -> list[Any]:
    """Return the result of `operation` for each of `records`, as decoded JSON.

    Raises:
        ScoringUnavailableError: no worker returned results.
        TooManyRequestsError: `MAX_CONCURRENT_REQUEST_COUNT` requests are already in progress.
    """
    if not has_live_worker():
        raise ScoringUnavailableError(NO_WORKER_MESSAGE)
    if not _request_semaphore.acquire(blocking=False):
        raise TooManyRequestsError(
            f"{MAX_CONCURRENT_REQUEST_COUNT} score or vocabulary requests are already in progress.",
            1,
        )
    try:
        texts = [[record.text, record.language] for record in records]
        return _wait_for_results(
            ScoreRequest.objects.create(operation=operation, texts=texts, scale=scale_key)
        )
    finally:
        _request_semaphore.release()


def _wait_for_results(score_request: ScoreRequest) -> list[Any]:
    """Poll `score_request` until it has results, and delete it."""
    deadline = time.monotonic() + SCORE_REQUEST_TIMEOUT.total_seconds()
    queryset = ScoreRequest.objects.filter(pk=score_request.pk)
    poll_count = 0
    try:
        while time.monotonic() < deadline:
            if poll_count % POLLS_PER_RESEND == 0:
                enqueue_scoring()
            row = queryset.values_list("results", "has_failed").first()
            results, has_failed = row or (None, False)
            if results is not None:
                return list(results)
            if has_failed:
                raise ScoringUnavailableError(WORKER_FAILED_MESSAGE)
            if not has_live_worker():
                raise ScoringUnavailableError(NO_WORKER_MESSAGE)
            time.sleep(POLL_INTERVAL_SECONDS)
            poll_count += 1
        raise ScoringUnavailableError(TIMEOUT_MESSAGE)
    finally:
        queryset.delete()
