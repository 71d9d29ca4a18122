"""Holds the result of reading a file until its uploader has decided what to add."""

import json
from collections.abc import Callable, Sequence

from django.db import transaction

from annotation.ingestion.files import FileResult
from annotation.ingestion.records import Record
from scoring.jobs.leases import filter_claimed_rows
from scoring.library.uploads import MAX_URGENT_TEXT_COUNT
from scoring.models import UploadItem, WorkStatus
from scoring.uploads.ocr_reviews import build_ocr_review
from scoring.uploads.records import serialize_records
from scoring.uploads.review_request import Review
from scoring.uploads.storage import (
    SOURCE_ATTACHMENT_NAME,
    check_quota,
    replace_content,
)
from scoring.uploads.submission import CANCELLED_MESSAGE

# Each returns a `Review` if the result must not be added without one.
REVIEW_BUILDERS: tuple[Callable[[FileResult], Review | None], ...] = (build_ocr_review,)


def build_review(file_result: FileResult) -> Review | None:
    """Return the first review that `REVIEW_BUILDERS` require for `file_result`, if any."""
    return next(filter(None, (build(file_result) for build in REVIEW_BUILDERS)), None)


@transaction.atomic
def request_review(item: UploadItem, review: Review) -> None:
    """Replace the source of the claimed `item` with `review`. Raises `QuotaExceededError`."""
    if filter_claimed_rows(UploadItem.objects.filter(pk=item.pk)).update(
        status=WorkStatus.DONE,
        byte_count=len(json.dumps(review.data)) + sum(map(len, review.attachments.values())),
        review_url_name=review.url_name,
        review_prompt=review.prompt,
        review_data=review.data,
    ):
        check_quota(item.upload.user_id)
        replace_content(item, review.attachments)


@transaction.atomic
def accept_review(item: UploadItem, records: Sequence[Record]) -> None:
    """Queue `records` as the content of `item`, unless its review has already ended."""
    data = serialize_records(records)
    if _end_review(
        item,
        status=WorkStatus.PENDING,
        kind=UploadItem.Kind.RECORDS,
        attempt_count=0,
        byte_count=len(data),
        is_urgent=len(records) <= MAX_URGENT_TEXT_COUNT,
    ):
        replace_content(item, {SOURCE_ATTACHMENT_NAME: data})


@transaction.atomic
def discard_review(item: UploadItem) -> None:
    """End the review of `item` without adding a text, unless it has already ended."""
    if _end_review(item, status=WorkStatus.FAILED, error=CANCELLED_MESSAGE):
        replace_content(item, {})


def _end_review(item: UploadItem, **values: object) -> bool:
    """Clear the review of `item` and set the field `values`. Return whether it had a review."""
    rows = UploadItem.objects.filter(pk=item.pk).exclude(review_url_name="")
    return bool(rows.update(review_url_name="", review_prompt="", review_data={}, **values))
