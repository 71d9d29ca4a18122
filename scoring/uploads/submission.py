"""Stores a submitted form as an `Upload` for the workers, and cancels one."""

import hashlib
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial
from pathlib import PurePath

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from annotation.common.form_fields import read_upload
from annotation.ingestion.files import MAX_UPLOAD_BYTES, TABLE_READERS
from annotation.ingestion.records import Record
from annotation.models import User
from scoring.library.uploads import MAX_URGENT_TEXT_COUNT
from scoring.models import Upload, UploadItem, WorkStatus
from scoring.uploads.records import serialize_records
from scoring.uploads.storage import ItemSource, lock_user_uploads, stage_items

MAX_URGENT_UPLOAD_BYTES = 5 * 2**20
# A larger file may be a PDF of a hundred pages, which the user's tiny files should not wait for.
MAX_TINY_ITEM_BYTES = 100 * 2**10
# A table or a ZIP of a few megabytes holds thousands of texts.
MAX_URGENT_TABLE_BYTES = 100 * 2**10
REPEAT_DETECTION_PERIOD = timedelta(minutes=10)
CANCELLED_MESSAGE = "You chose not to add it."


def make_file_source(
    file: UploadedFile[bytes], kind: UploadItem.Kind = UploadItem.Kind.FILE
) -> ItemSource:
    """Return the source for `file`. Its item fails if `file` exceeds `MAX_UPLOAD_BYTES`."""
    byte_count = min(file.size or 0, MAX_UPLOAD_BYTES)
    item = UploadItem(kind=kind, name=file.name or "", byte_count=byte_count)
    return ItemSource(item, partial(read_upload, file))


def make_records_source(name: str, records: Sequence[Record]) -> ItemSource:
    data = serialize_records(records)
    item = UploadItem(kind=UploadItem.Kind.RECORDS, name=name, byte_count=len(data))
    return ItemSource(item, lambda: data)


def make_url_source(url: str) -> ItemSource:
    return ItemSource(UploadItem(kind=UploadItem.Kind.URL, name=url))


def submit_upload(
    user: User,
    sources: Sequence[ItemSource],
    options: Mapping[str, object],
    form_rendered_at: datetime | None = None,
) -> Upload:
    """Store `sources` durably, and queue either all of them or none.

    If the form of `form_rendered_at` was just submitted with the same content, as by a double
    click, return the earlier upload. Raises `QuotaExceededError`.
    """
    upload = Upload.objects.create(user=user, options=options)
    digest = hashlib.sha256(repr((form_rendered_at, options)).encode())

    def load_and_hash(source: ItemSource) -> bytes:
        data = source.load_data()
        digest.update(repr((source.item.name, source.item.text_id, len(data))).encode())
        digest.update(data)
        return data

    for index, (item, _) in enumerate(sources):
        item.upload, item.index = upload, index
    try:
        stage_items(
            user.pk, [ItemSource(source.item, partial(load_and_hash, source)) for source in sources]
        )
        return _commit_upload(upload, digest.hexdigest() if form_rendered_at else "")
    except Exception:
        upload.delete()
        raise


def cancel_upload(upload: Upload) -> None:
    """Fail the items of `upload` that have added no text yet. A worker loses its claim on them."""
    items = upload.items.unfinished().filter(adding_started_at=None)
    items.update(status=WorkStatus.FAILED, error=CANCELLED_MESSAGE)


def _is_urgent(upload: Upload) -> bool:
    """Return whether the items of `upload` are few and small enough for the interactive queue.

    The user's unfinished urgent items count too, but larger ones do not demote a tiny upload.
    """
    items = list(upload.items.all())
    byte_count = sum(item.byte_count for item in items)
    earlier_items = UploadItem.objects.unfinished().filter(
        upload__user=upload.user_id, is_urgent=True
    )
    if byte_count <= MAX_TINY_ITEM_BYTES:
        earlier_items = earlier_items.filter(byte_count__lte=MAX_TINY_ITEM_BYTES)
    return (
        len(items) + earlier_items.count() <= MAX_URGENT_TEXT_COUNT
        and byte_count <= MAX_URGENT_UPLOAD_BYTES
        and not any(
            item.byte_count > MAX_URGENT_TABLE_BYTES
            for item in items
            if item.kind != UploadItem.Kind.FILE
            or PurePath(item.name).suffix.lower() in TABLE_READERS
        )
    )


@transaction.atomic
def _commit_upload(upload: Upload, fingerprint: str) -> Upload:
    """Queue and return `upload`, or delete it and return a recent one with `fingerprint`."""
    lock_user_uploads(upload.user_id)
    recent_uploads = Upload.objects.filter(
        user=upload.user_id, created_at__gte=timezone.now() - REPEAT_DETECTION_PERIOD
    )
    # After a failure, the same submission is a deliberate retry.
    matches = recent_uploads.filter(fingerprint=fingerprint).exclude(
        items__status=WorkStatus.FAILED
    )
    if fingerprint and (earlier_upload := matches.first()):
        upload.delete()
        return earlier_upload
    upload.fingerprint = fingerprint
    upload.save(update_fields=["fingerprint"])
    upload.items.update(is_staged=False, is_urgent=_is_urgent(upload))
    return upload
