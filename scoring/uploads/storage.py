"""Stores the content of upload items in chunks, within a quota for each user.

Content is written in short transactions while its item is staged, so that a large upload does not
block SQLite's other writers, and an interrupted one is never read.
"""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, Sum
from django.utils import timezone

from annotation.ingestion.errors import IngestionError
from annotation.models import User
from scoring.engine.core.batches import iter_batches
from scoring.jobs.leases import replace_unprintable_characters
from scoring.library.add_texts import pause_for_other_writers
from scoring.models import Upload, UploadChunk, UploadItem, WorkStatus
from scoring.models.jobs import UNFINISHED_STATUSES

CHUNK_BYTES = 4 * 2**20
MAX_STORED_BYTES_PER_USER = 500 * 2**20
MAX_STORED_ITEM_COUNT_PER_USER = 20_000
RETENTION_PERIOD = timedelta(days=7)
STAGING_TIMEOUT = timedelta(minutes=30)
QUOTA_MESSAGE = (
    f"You can have up to {MAX_STORED_BYTES_PER_USER >> 20} MB, or "
    f"{MAX_STORED_ITEM_COUNT_PER_USER:,} files, waiting at once. "
    "Let your earlier uploads finish, or cancel them, and then add this again."
)
SOURCE_ATTACHMENT_NAME = ""

# Without it, concurrent uploads would take SQLite's write lock during each other's pauses.
_chunk_write_lock = threading.Lock()


class QuotaExceededError(IngestionError):
    """The user has too much stored content."""


class ItemSource(NamedTuple):
    """An unsaved item, and the function that returns its content or raises `IngestionError`."""

    item: UploadItem
    load_data: Callable[[], bytes] = bytes


def lock_user_uploads(user_id: int) -> None:
    """Serialize the changes to the uploads of `user_id` until the current transaction ends."""
    User.objects.select_for_update(no_key=True).only("pk").get(pk=user_id)


def check_quota(user_id: int) -> None:
    """Raise `QuotaExceededError` if the stored items of `user_id` exceed a limit.

    Call it in the transaction that adds to them, so that the error rolls the addition back.
    """
    lock_user_uploads(user_id)
    has_content = Q(status__in=UNFINISHED_STATUSES) | ~Q(review_url_name="")
    totals = UploadItem.objects.filter(has_content, upload__user=user_id).aggregate(
        item_count=Count("pk"), total_bytes=Sum("byte_count", default=0)
    )
    if (
        totals["total_bytes"] > MAX_STORED_BYTES_PER_USER
        or totals["item_count"] > MAX_STORED_ITEM_COUNT_PER_USER
    ):
        raise QuotaExceededError(QUOTA_MESSAGE)


def stage_items(user_id: int, sources: Sequence[ItemSource]) -> None:
    """Save the items of `sources` as staged, with their content. A load error fails its item."""
    with transaction.atomic():
        UploadItem.objects.bulk_create(source.item for source in sources)
        check_quota(user_id)
    batches = iter_batches(_iter_source_chunks(sources), CHUNK_BYTES, lambda chunk: len(chunk.data))
    for chunks in batches:
        with _chunk_write_lock:
            UploadChunk.objects.bulk_create(chunks)
            if sum(len(chunk.data) for chunk in chunks) >= CHUNK_BYTES:
                pause_for_other_writers()


def replace_content(item: UploadItem, attachments: Mapping[str, bytes]) -> None:
    """Replace the chunks of `item` with `attachments`, by name. Call inside a transaction."""
    item.chunks.all().delete()
    for attachment_name, data in attachments.items():
        UploadChunk.objects.bulk_create(_iter_chunks(item, attachment_name, data))


def read_attachment(item: UploadItem, attachment_name: str) -> bytes:
    """Return the attachment `attachment_name` of `item`, or b"" if there is none."""
    chunks = item.chunks.filter(attachment_name=attachment_name).order_by("pk")
    return b"".join(chunks.values_list("data", flat=True))


def read_source(item: UploadItem) -> bytes:
    return read_attachment(item, SOURCE_ATTACHMENT_NAME)


def purge_uploads() -> None:
    """Delete the content of failed items, and the interrupted and the expired uploads."""
    failed_chunks = UploadChunk.objects.filter(item__status=WorkStatus.FAILED)
    # One transaction for each chunk: a cancelled upload may hold hundreds of megabytes.
    for chunk_id in list(failed_chunks.values_list("pk", flat=True)):
        UploadChunk.objects.filter(pk=chunk_id).delete()
    failed_archives = UploadItem.objects.committed().filter(
        upload=OuterRef("upload"), index=OuterRef("index"), status=WorkStatus.FAILED
    )
    UploadItem.objects.filter(Exists(failed_archives), is_staged=True).delete()
    now = timezone.now()
    old_uploads = Upload.objects.filter(created_at__lt=now - STAGING_TIMEOUT)
    old_uploads.exclude(items__is_staged=False).delete()
    expired_uploads = Upload.objects.filter(created_at__lt=now - RETENTION_PERIOD)
    expired_uploads.exclude(items__status__in=UNFINISHED_STATUSES).delete()


def _iter_source_chunks(sources: Sequence[ItemSource]) -> Iterator[UploadChunk]:
    for item, load_data in sources:
        try:
            yield from _iter_chunks(item, SOURCE_ATTACHMENT_NAME, load_data())
        except IngestionError as error:
            item.status, item.error = WorkStatus.FAILED, replace_unprintable_characters(str(error))
            item.save(update_fields=["status", "error"])


def _iter_chunks(item: UploadItem, attachment_name: str, data: bytes) -> Iterator[UploadChunk]:
    for start in range(0, len(data), CHUNK_BYTES):
        chunk_data = data[start : start + CHUNK_BYTES]
        yield UploadChunk(item=item, attachment_name=attachment_name, data=chunk_data)
