"""Tests for the stored content of uploads: chunks, quotas and deletion."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.models import Text
from scoring.models import Upload, UploadChunk, UploadItem
from scoring.uploads import storage
from scoring.uploads.queues import claim_interactive_item, has_bulk_items
from tests.support.factories import EASY_TEXT
from tests.support.uploads import post_upload, read_pending_uploads

FILES = {"a.txt": EASY_TEXT.encode()}


def test_content_is_stored_in_chunks_and_deleted_once_read(teacher_client, monkeypatch):
    monkeypatch.setattr(storage, "CHUNK_BYTES", 50)
    post_upload(teacher_client, FILES | {"broken.docx": b"x"})
    assert UploadChunk.objects.count() > 2
    assert not Text.objects.exists()
    read_pending_uploads()
    assert Text.objects.get().body == EASY_TEXT
    assert not UploadChunk.objects.exists()


@pytest.mark.parametrize(
    ("limit_name", "limit"),
    [("MAX_STORED_BYTES_PER_USER", len(FILES["a.txt"])), ("MAX_STORED_ITEM_COUNT_PER_USER", 1)],
)
def test_quota_limits_unread_files_of_each_user(
    teacher_client, admin_client, monkeypatch, limit_name, limit
):
    monkeypatch.setattr(storage, limit_name, limit)
    post_upload(teacher_client, FILES)
    assert "waiting at once" in post_upload(teacher_client, FILES).text
    assert Upload.objects.count() == 1
    assert post_upload(admin_client, FILES).status_code == 302
    read_pending_uploads()
    assert post_upload(teacher_client, FILES).status_code == 302


def test_interrupted_upload_is_never_read_and_is_purged(teacher_client, monkeypatch):
    def simulate_kill(*arguments):
        raise SystemExit

    monkeypatch.setattr("scoring.uploads.submission._commit_upload", simulate_kill)
    with pytest.raises(SystemExit):
        post_upload(teacher_client, FILES)
    assert (claim_interactive_item(), has_bulk_items()) == (None, False)
    assert not Upload.objects.owned_by(teacher_client.user).exists()
    storage.purge_uploads()
    assert UploadChunk.objects.exists()
    Upload.objects.update(created_at=timezone.now() - storage.STAGING_TIMEOUT)
    storage.purge_uploads()
    assert not UploadChunk.objects.exists()


def test_purge_deletes_expired_results_but_not_unread_files(teacher_client):
    post_upload(teacher_client, FILES)
    read_pending_uploads()
    post_upload(teacher_client, {"unread.txt": b"Hello."})
    Upload.objects.update(created_at=timezone.now() - timedelta(days=8))
    storage.purge_uploads()
    assert UploadItem.objects.get().name == "unread.txt"
    assert Text.objects.exists()
