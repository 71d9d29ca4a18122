"""Tests for reading upload items: crashes, retries, cancellation and archives."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Rating, RatingImport, Text
from benchmarks.harness.documents import make_zip
from scoring.jobs.leases import release_expired_claims
from scoring.library import add_texts
from scoring.models import UploadChunk, UploadItem
from scoring.uploads import archives, processing
from scoring.uploads.queues import claim_interactive_item, has_bulk_items, process_next_bulk_item
from scoring.uploads.storage import purge_uploads
from tests.support.factories import EASY_TEXT, HARD_TEXT
from tests.support.uploads import post_upload, read_pending_uploads

FILES = {"a.txt": EASY_TEXT.encode()}
ARCHIVE = {"a.zip": make_zip({"1.txt": EASY_TEXT, "2.txt": HARD_TEXT})}


def kill_worker_after(monkeypatch, module, function_name):
    """Read until `function_name` has returned once, then expire the worker's lease."""
    function = getattr(module, function_name)

    def call_and_exit(*args, **kwargs):
        function(*args, **kwargs)
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):  # noqa: PT012
        patch.setattr(module, function_name, call_and_exit)
        read_pending_uploads()
    release_expired_claims()


def test_retry_after_crash_adds_text_once_and_reports_it_as_new(teacher_client, monkeypatch):
    post_upload(teacher_client, FILES)
    kill_worker_after(monkeypatch, processing, "add_uploaded_records")
    read_pending_uploads()
    item = UploadItem.objects.get()
    assert (item.text, item.new_text_count, item.duplicate_count) == (Text.objects.get(), 1, 0)


def test_file_that_kills_worker_moves_to_bulk_queue_and_fails(teacher_client, monkeypatch):
    post_upload(teacher_client, FILES)
    kill_worker_after(monkeypatch, processing, "read_file")
    assert (claim_interactive_item(), has_bulk_items()) == (None, True)
    for _ in range(2):
        kill_worker_after(monkeypatch, processing, "read_file")
    assert "stopped or hung each time" in UploadItem.objects.get(status="failed").error
    purge_uploads()
    assert not UploadChunk.objects.exists()


def test_unexpected_error_fails_item_without_details(teacher_client, monkeypatch):
    monkeypatch.setattr(processing, "read_file", None)
    post_upload(teacher_client, FILES)
    read_pending_uploads()
    assert UploadItem.objects.get().error == processing.UNEXPECTED_ERROR_MESSAGE


def test_item_cancelled_while_being_read_adds_nothing(teacher_client, monkeypatch):
    results_path = post_upload(teacher_client, FILES).url

    def cancel_upload(file_result):
        teacher_client.post(f"{results_path}cancel/")

    monkeypatch.setattr(processing, "build_review", cancel_upload)
    read_pending_uploads()
    assert UploadItem.objects.get().has_failed
    assert not Text.objects.exists()


def test_archive_is_expanded_once_despite_crash(teacher_client, monkeypatch):
    post_upload(teacher_client, ARCHIVE)
    kill_worker_after(monkeypatch, archives, "stage_items")
    process_next_bulk_item()
    assert sorted(UploadItem.objects.values_list("name", "status", "is_staged")) == [
        ("a.zip/1.txt", "pending", False),
        ("a.zip/2.txt", "pending", False),
    ]


def test_staged_entries_of_failed_archive_are_purged(teacher_client, monkeypatch):
    post_upload(teacher_client, ARCHIVE)
    for _ in range(3):
        kill_worker_after(monkeypatch, archives, "stage_items")
    purge_uploads()
    assert UploadItem.objects.get().name == "a.zip"
    assert not UploadChunk.objects.exists()


def test_archive_entries_fail_after_text_limit(teacher_client, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNCOMPRESSED_BYTES", 10)
    post_upload(teacher_client, ARCHIVE)
    read_pending_uploads()
    assert Text.objects.get().body == EASY_TEXT
    assert "too much text" in UploadItem.objects.get(status="failed").error


@pytest.fixture
def queue_ratings(admin_client, monkeypatch):
    """Return a function that submits a table as a large file, and returns its results' path."""
    monkeypatch.setattr("scoring.views.imports.MAX_URGENT_TABLE_BYTES", 0)

    def post_table(content):
        fields = {"file": SimpleUploadedFile("a.csv", content), "scale": "cefr", "rater": "Ann"}
        return admin_client.post("/ratings/import/", fields).url

    return post_table


def test_interrupted_ratings_import_resumes_as_one_import(queue_ratings, admin_client, monkeypatch):
    monkeypatch.setattr(add_texts, "CHARACTERS_PER_TRANSACTION", 1)
    results_path = queue_ratings(b"text,value\nOne.,2\nTwo.,3\n,4")
    kill_worker_after(monkeypatch, add_texts, "pause_for_other_writers")
    assert Rating.objects.count() == 1
    read_pending_uploads()
    assert sorted(Rating.objects.values_list("rater__name", "value")) == [("Ann", 2), ("Ann", 3)]
    assert RatingImport.objects.get().ratings.count() == 2
    assert "Skipped 1 with no text" in admin_client.get(results_path).text


def test_invalid_ratings_file_shows_error_and_adds_nothing(queue_ratings, admin_client):
    results_path = queue_ratings(b"text,level\nOne.,B1\nTwo.,B7")
    read_pending_uploads()
    assert "row 3: “B7”" in admin_client.get(results_path).text
    assert not Text.objects.exists()
