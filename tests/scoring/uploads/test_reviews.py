"""Tests for results that wait for the uploader's decision."""

import pytest

from annotation.ingestion.records import Record
from annotation.models import Text
from scoring.models import UploadChunk, UploadItem
from scoring.uploads import reviews, storage
from scoring.uploads.review_request import Review
from tests.support.uploads import post_upload, read_pending_uploads

# Any URL with one integer argument can stand in for the page of a review.
REVIEW = Review("handout", "Check the text", {"pages": 1}, {"page-1": b"picture"})


@pytest.fixture(autouse=True)
def require_review(monkeypatch):
    monkeypatch.setattr(reviews, "REVIEW_BUILDERS", [lambda file_result: REVIEW])


@pytest.fixture
def item(teacher_client):
    post_upload(teacher_client, {"a.txt": b"Draft."}, title="Mine", is_private="on")
    read_pending_uploads()
    return UploadItem.objects.awaiting_review(teacher_client.user, "handout").get()


def test_review_replaces_source_and_is_private(item, teacher_client, admin_client):
    assert not Text.objects.exists()
    assert (storage.read_source(item), storage.read_attachment(item, "page-1")) == (b"", b"picture")
    assert teacher_client.get(item.upload.get_absolute_url()).url == item.review_url
    assert not UploadItem.objects.awaiting_review(admin_client.user, "handout").exists()


def test_accept_review_adds_first_decision_with_form_options(item, teacher_client):
    reviews.accept_review(item, [Record("Corrected.", title="Fox")])
    reviews.accept_review(item, [Record("Repeated.")])
    reviews.discard_review(item)
    read_pending_uploads()
    text = Text.objects.get()
    assert (text.body, text.title, text.private_to) == ("Corrected.", "Fox", teacher_client.user)
    assert not UploadChunk.objects.exists()


def test_discard_review_deletes_attachments(item):
    reviews.discard_review(item)
    assert UploadItem.objects.get(status="failed").review_data == {}
    assert not UploadChunk.objects.exists()


def test_review_over_quota_fails_item(teacher_client, monkeypatch):
    monkeypatch.setattr(storage, "MAX_STORED_BYTES_PER_USER", 10)
    post_upload(teacher_client, {"a.txt": b"Draft."})
    read_pending_uploads()
    assert UploadItem.objects.get(review_url_name="").error == storage.QUOTA_MESSAGE
