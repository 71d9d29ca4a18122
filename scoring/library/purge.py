"""Permanently deletes expired texts, and erases deleted content from SQLite's files."""

from django.db import connection, transaction

from annotation.library.visibility import get_expired_texts
from annotation.models import School, Text
from scoring.search.full_text import remove_texts_from_index

PURGE_BATCH_SIZE = 100


def purge_deleted_texts() -> None:
    """Permanently delete the soft-deleted texts whose retention period has expired."""
    while get_expired_texts().exists():
        with transaction.atomic():
            School.get_for_update()  # Excludes a concurrent restore.
            text_ids = list(get_expired_texts().values_list("pk", flat=True)[:PURGE_BATCH_SIZE])
            remove_texts_from_index(text_ids)
            Text.objects.filter(pk__in=text_ids).delete()
    if connection.vendor == "sqlite":
        # Unconditional, because the log also holds the previous wording of edited texts.
        transaction.on_commit(_truncate_write_ahead_log)


def _truncate_write_ahead_log() -> None:
    """Checkpoint and empty SQLite's WAL file, unless another connection is using it."""
    with connection.cursor() as cursor:
        (timeout_ms,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        # The checkpoint would block all writers while it waited for a slow reader.
        cursor.execute("PRAGMA busy_timeout = 0")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {timeout_ms}")
