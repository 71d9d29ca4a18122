"""Reads a claimed upload item, adds its texts, and records its result."""

import logging
from dataclasses import asdict, replace
from functools import partial

from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.files import FileResult, capture_result, list_archive_entries, read_file
from annotation.ingestion.sources.web import read_url
from scoring.jobs.leases import (
    filter_claimed_rows,
    replace_unprintable_characters,
    retry_or_fail_rows,
)
from scoring.jobs.retry import is_transient_error, retry_on_database_error
from scoring.library.uploads import TextOptions, add_uploaded_records
from scoring.models import UploadItem, WorkStatus
from scoring.uploads.archives import check_archive_text_length, expand_archive
from scoring.uploads.rating_imports import store_ratings, validate_ratings_item
from scoring.uploads.records import deserialize_records
from scoring.uploads.reviews import build_review, request_review
from scoring.uploads.storage import read_source, replace_content

logger = logging.getLogger(__name__)

UNEXPECTED_ERROR_MESSAGE = "Something went wrong on our side. This has been logged for your admin."


def process_item(item_id: int) -> None:
    """Process the item `item_id`, which this worker has claimed, to its end.

    Every step is idempotent, so the item is restarted after a transient database error.
    """
    retry_on_database_error(partial(_process_claimed_item, item_id))


def _process_claimed_item(item_id: int) -> None:
    claimed_row = filter_claimed_rows(UploadItem.objects.filter(pk=item_id))
    item = claimed_row.select_related("upload__user").first()
    if item is None:
        return
    try:
        _read_or_fail_item(item)
    except Exception as error:
        if is_transient_error(error):
            raise
        logger.exception("Could not process upload item_id=%s.", item_id)
        retry_or_fail_rows(claimed_row, UNEXPECTED_ERROR_MESSAGE)


def _read_or_fail_item(item: UploadItem) -> None:
    try:
        _read_item(item)
    except IngestionError as error:
        message = replace_unprintable_characters(str(error))
        _finish_item(item, status=WorkStatus.FAILED, error=message)


def _read_item(item: UploadItem) -> None:
    match item.kind:
        case UploadItem.Kind.RECORDS:
            _add_texts(item, FileResult(item.name, deserialize_records(read_source(item))))
        case UploadItem.Kind.RATINGS:
            _import_ratings(item)
        case UploadItem.Kind.URL:
            _review_or_add(item, capture_result(item.name, lambda: [read_url(item.name)]))
        case _:
            if item.kind == UploadItem.Kind.ARCHIVE_ENTRY:
                check_archive_text_length(item)
            data = read_source(item)
            if entries := list_archive_entries(item.name, data):
                expand_archive(item, entries)
            else:
                by_chapter = TextOptions(**item.upload.options).by_chapter
                (file_result,) = read_file(item.name, data, by_chapter=by_chapter)
                _review_or_add(item, file_result)


def _review_or_add(item: UploadItem, file_result: FileResult) -> None:
    if review := build_review(file_result):
        request_review(item, review)
    else:
        _add_texts(item, file_result)


def _add_texts(item: UploadItem, file_result: FileResult) -> None:
    if file_result.error:
        raise IngestionError(file_result.error)
    if not _start_adding(item):
        return
    options = TextOptions(**item.upload.options)
    has_other_items = item.upload.items.committed().exclude(pk=item.pk).exists()
    # Reviewed records have the title that the user confirmed.
    if has_other_items or item.kind == UploadItem.Kind.RECORDS:
        options = replace(options, title="")
    result = add_uploaded_records(
        file_result.records,
        item.upload.user,
        options,
        is_urgent=item.is_urgent,
        new_since=item.adding_started_at,
    )
    _finish_item(item, status=WorkStatus.DONE, **asdict(result))


def _import_ratings(item: UploadItem) -> None:
    form = validate_ratings_item(item)
    if _start_adding(item):
        result = store_ratings(form, item.upload.user, resume_since=item.adding_started_at)
        warnings = form.cleaned_data["warnings"]
        _finish_item(item, status=WorkStatus.DONE, summary=str(result), warnings=warnings)


def _start_adding(item: UploadItem) -> bool:
    """Store `adding_started_at` if it is unset. Return False if this worker has lost its claim.

    The attribute of `item` is unchanged, so it is None during the first attempt.
    """
    claimed_row = filter_claimed_rows(UploadItem.objects.filter(pk=item.pk))
    start_time = Coalesce("adding_started_at", Value(timezone.now()))
    return bool(claimed_row.update(adding_started_at=start_time))


@transaction.atomic
def _finish_item(item: UploadItem, **values: object) -> None:
    """Set the field `values` and delete the content of `item`, if this worker still holds it."""
    if filter_claimed_rows(UploadItem.objects.filter(pk=item.pk)).update(**values):
        replace_content(item, {})
