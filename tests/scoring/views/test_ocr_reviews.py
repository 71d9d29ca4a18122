"""Tests for checking OCR text before it is added. OCR itself is replaced by a stub."""

from base64 import b64encode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.ingestion.extracted_text import ExtractedText
from annotation.ingestion.ocr_result import DoubtfulWord, OcrResult
from annotation.models import Text
from scoring.models import UploadChunk, UploadItem
from tests.support.factories import EASY_TEXT
from tests.support.uploads import read_pending_uploads, submit_texts

JPEG = b"\xff\xd8\xff preview"
RECOGNIZED_TEXT = f"{EASY_TEXT} The <b>rivqer was cold.\n\nName: __________ Date: __________"
CORRECTED_TEXT = f"{EASY_TEXT} The river was cold."


@pytest.fixture
def client(create_signed_in_client):
    return create_signed_in_client("Tess", "teacher")


@pytest.fixture
def review_page(client, monkeypatch):
    ocr = OcrResult([DoubtfulWord("<b>rivqer", "The", "was")], {2: b64encode(JPEG).decode()})
    monkeypatch.setattr(
        "annotation.ingestion.readers.ocr.reader.read_image",
        lambda data: ExtractedText(RECOGNIZED_TEXT, warning="Page 1 was not read.", ocr=ocr),
    )
    return submit_texts(client, {"Fox.jpg": JPEG}, title="The fox", is_private="on")


@pytest.fixture
def review_url(review_page):
    return UploadItem.objects.get().review_url


def test_upload_shows_whole_text_and_preview_and_adds_nothing(client, review_page, review_url):
    html = review_page.text
    assert "<mark>&lt;b&gt;rivqer</mark>" in html
    assert "Name: ____" in html
    assert "Page 1 was not read." in html
    assert 'value="The fox"' in html
    assert client.get(f"{review_url}pages/2/").content == JPEG
    assert client.get(f"{review_url}pages/1/").status_code == 404
    assert not Text.objects.exists()


def test_accepting_adds_corrected_text_and_deletes_previews(client, review_url):
    client.post(review_url, {"title": "The river", "text": CORRECTED_TEXT})
    assert client.get(f"{review_url}pages/2/").status_code == 404
    read_pending_uploads()
    text = Text.objects.get()
    assert (text.title, text.body, text.private_to) == ("The river", CORRECTED_TEXT, client.user)
    assert not UploadChunk.objects.exists()


def test_empty_text_keeps_review_open(client, review_url):
    assert "There is no text here" in client.post(review_url, {"text": " "}).text
    assert UploadItem.objects.get().review_url == review_url


def test_discarding_deletes_previews_and_stale_submission_keeps_input(client, review_url):
    client.post(f"{review_url}discard/")
    assert not UploadChunk.objects.exists()
    response = client.post(review_url, {"text": CORRECTED_TEXT})
    assert response.status_code == 409
    assert "The river was cold." in response.text
    read_pending_uploads()
    assert not Text.objects.exists()


def test_ratings_import_rejects_photo(admin_client):
    response = admin_client.post("/ratings/import/", {"file": SimpleUploadedFile("a.JPG", JPEG)})
    assert "holds no ratings" in response.text
