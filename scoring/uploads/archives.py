"""Replaces an uploaded ZIP with an item for each entry, so that the entries queue separately."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Sum

from annotation.ingestion.archives import MAX_UNCOMPRESSED_BYTES
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.files import MAX_UPLOAD_BYTES, TOO_MUCH_TEXT_MESSAGE, ArchiveEntry
from scoring.jobs.leases import filter_claimed_rows
from scoring.library.uploads import MAX_URGENT_TEXT_COUNT
from scoring.models import UploadItem, WorkStatus
from scoring.uploads.storage import ItemSource, stage_items


def expand_archive(archive_item: UploadItem, entries: Sequence[ArchiveEntry]) -> None:
    """Replace the claimed `archive_item` with an item for each of `entries`, atomically."""
    upload = archive_item.upload
    upload.items.filter(index=archive_item.index, is_staged=True).delete()  # an earlier attempt's
    items = [
        UploadItem(
            upload=upload,
            index=archive_item.index,
            kind=UploadItem.Kind.ARCHIVE_ENTRY,
            name=entry.name,
            byte_count=min(entry.byte_count, MAX_UPLOAD_BYTES),
            is_urgent=archive_item.is_urgent and len(entries) <= MAX_URGENT_TEXT_COUNT,
        )
        for entry in entries
    ]
    sources = [
        ItemSource(item, entry.load_data) for item, entry in zip(items, entries, strict=True)
    ]
    stage_items(upload.user_id, sources)
    staged_items = UploadItem.objects.filter(pk__in=[item.pk for item in items])
    archive_row = UploadItem.objects.filter(pk=archive_item.pk)
    with transaction.atomic():
        if filter_claimed_rows(archive_row).update(status=WorkStatus.DONE):
            staged_items.update(is_staged=False)
            archive_row.delete()
        else:
            staged_items.delete()


def check_archive_text_length(entry_item: UploadItem) -> None:
    """Raise `IngestionError` if the other entries of the archive have given too much text.

    An entry such as a .docx is itself compressed, so its size does not bound its text's length.
    """
    entry_items = entry_item.upload.items.filter(index=entry_item.index)
    totals = entry_items.aggregate(total_length=Sum("character_count", default=0))
    if totals["total_length"] > MAX_UNCOMPRESSED_BYTES:
        raise IngestionError(TOO_MUCH_TEXT_MESSAGE)
