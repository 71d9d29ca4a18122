"""Tests for adding texts from pasted input, files and URLs."""

import re

import pytest

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.records import Record
from annotation.models import Rating, Text
from benchmarks.harness import documents
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.models import Analysis
from tests.support.factories import EASY_TEXT, HARD_TEXT, MEDIUM_TEXT, SAMPLE_TEXTS, add_text
from tests.support.uploads import submit_texts


def test_pasted_text_is_stored_with_pending_analysis(teacher_client):
    page = teacher_client.post("/texts/new/", {"text": EASY_TEXT}, follow=True)
    assert "No worker is running" in page.text
    assert (Text.objects.get().added_by, Analysis.objects.get().status) == (
        teacher_client.user,
        "pending",
    )


def test_duplicate_with_different_typography_redirects_to_existing_text(teacher_client):
    original = add_text("It’s a “big” day.")
    page = submit_texts(teacher_client, {"day.txt": b'It\'s a "big"\r\nday.'})
    assert page.context["text"] == original
    assert "already in the library" in page.text


@pytest.mark.parametrize(
    ("name", "size_bytes", "expected_message"),
    [("a.pages", 9, "Save it as"), ("a.txt", 26 * 2**20, "25 MB")],
)
def test_rejected_file_shows_error_and_preserves_title(
    teacher_client, name, size_bytes, expected_message
):
    page = submit_texts(teacher_client, {name: b"a" * size_bytes}, title="My title").text
    assert expected_message in page
    assert "My title" in page
    assert not Text.objects.exists()


def test_docx_duplicate_of_pasted_text_redirects_to_existing_text(teacher_client):
    original = submit_texts(teacher_client, text=MEDIUM_TEXT).context["text"]
    assert (
        submit_texts(teacher_client, {"again.docx": documents.make_docx(MEDIUM_TEXT)}).context[
            "text"
        ]
        == original
    )
    assert Text.objects.count() == 1


def test_only_near_duplicates_share_group(teacher_client):
    for body in (
        HARD_TEXT,
        MEDIUM_TEXT,
        f"A new heading\n\n{HARD_TEXT.replace(' the ', ' a ', 2)}",
    ):
        submit_texts(teacher_client, text=body)
    groups = Text.objects.order_by("pk").values_list("group", flat=True)
    original_group, unrelated_group, duplicate_group = groups
    assert original_group == duplicate_group != unrelated_group == ""


def test_upload_reports_result_per_file_and_isolates_failures(teacher_client):
    archive = documents.make_zip(
        {"web.html": documents.make_html(SAMPLE_TEXTS[4]), "old.doc": b"x"}
    )
    files = {
        "good.pdf": documents.make_pdf(MEDIUM_TEXT),
        "broken.pdf": b"%PDF-1.4 nothing",
        "empty.txt": b"",
        "bundle.zip": archive,
        "table.csv": b"title,text,level\nOne,First text.,B1\nTwo,Second text.,B2\n",
    }
    page = submit_texts(teacher_client, files, tags="Unit 3", title="Not for all of them")
    failed_names = {row.item.name for row in page.context["rows"] if row.item.error}
    assert failed_names == {"broken.pdf", "empty.txt", "bundle.zip/old.doc"}
    assert Text.objects.filter(tags__name="unit 3").count() == Text.objects.count() == 4
    assert not Text.objects.filter(title="Not for all of them").exists()
    assert "not taken as ratings" in page.text
    assert not Rating.objects.exists()
    analyse_unfinished_texts()
    assert "Estimated by the model" in teacher_client.get("/texts/brought/", follow=True).text


def test_upload_stores_form_metadata(teacher_client):
    metadata = {"title": "Cats", "author": "Year 7", "url": "School paper", "licence": "CC BY"}
    text = submit_texts(
        teacher_client, text=EASY_TEXT, tags="Pets; #animals, pets", **metadata
    ).context["text"]
    assert {name: getattr(text, name) for name in metadata} == metadata
    assert [tag.name for tag in text.tags.all()] == ["animals", "pets"]


def test_url_upload_adds_article_or_shows_error(teacher_client, monkeypatch):
    def read_url_stub(url):
        if "gone" in url:
            raise IngestionError("There is no page here.")
        return Record(EASY_TEXT, title="From the web", url=url)

    monkeypatch.setattr("scoring.uploads.processing.read_url", read_url_stub)
    assert (
        "There is no page here."
        in submit_texts(teacher_client, address="https://news.test/gone").text
    )
    assert submit_texts(teacher_client, address="https://news.test/a").context["text"].safe_url


def test_rejected_pasted_text_is_preserved_in_form(teacher_client):
    page = submit_texts(teacher_client, {"good.txt": EASY_TEXT.encode()}, text="word " * 200_001)
    assert "over the limit" in page.text
    assert page.context["form"]["text"].value().startswith("word word")


def test_text_in_unsupported_language_shows_rejection_reason(teacher_client):
    french_text = "Le chat de ma voisine dort toute la journée sur le mur du jardin. " * 4
    text = submit_texts(teacher_client, text=french_text).context["text"]
    analyse_unfinished_texts()
    page = teacher_client.get(text.get_absolute_url())
    assert "does not seem to be in English" in page.text
    assert page.context["summary"].assigned_levels == []


def get_form_token(client):
    return re.search(r'name="form_token" value="(.+?)"', client.get("/texts/new/").text)[1]


def test_repeated_submission_is_not_reported_as_duplicate(teacher_client):
    form_token = get_form_token(teacher_client)
    for _ in range(2):
        page = submit_texts(teacher_client, text=EASY_TEXT, form_token=form_token)
        assert page.context["text"] == Text.objects.get()
        assert "already in the library" not in page.text
    page = submit_texts(teacher_client, text=EASY_TEXT, form_token=get_form_token(teacher_client))
    assert "already in the library" in page.text


def test_repeated_submission_of_files_has_same_results(teacher_client):
    form_token = get_form_token(teacher_client)
    files = dict.fromkeys(["a.txt", "copy.txt"], EASY_TEXT.encode())
    for _ in range(2):
        rows = submit_texts(teacher_client, files, form_token=form_token).context["rows"]
        assert [row.item.duplicate_count for row in rows] == [0, 1]


@pytest.mark.parametrize(("username", "is_restored"), [("teacher", True), ("admin", False)])
def test_text_submitted_after_session_ended_is_restored_for_its_author(
    teacher_client, admin_client, username, is_restored
):
    fields = {"text": "My exam", "is_private": "on", "form_token": get_form_token(teacher_client)}
    teacher_client.logout()
    sign_in_page = submit_texts(teacher_client, **fields)
    assert "what you typed will be there" in sign_in_page.text
    page = teacher_client.post(
        sign_in_page.redirect_chain[-1][0],
        {"username": username, "password": "correct horse"},
        follow=True,
    )
    assert ("My exam" in page.text) == is_restored
    assert bool(page.context["form"]["is_private"].value()) == is_restored
    assert "My exam" not in teacher_client.get("/texts/new/").text
    assert not Text.objects.exists()


@pytest.mark.django_db
def test_anonymous_submission_without_valid_form_token_is_not_stored(client):
    submit_texts(client, text="My exam", form_token="invalid")
    assert dict(client.session) == {}


def test_book_is_added_by_chapter(teacher_client):
    book = f"Chapter 1\n\n{MEDIUM_TEXT}\n\nChapter 2\n\n{HARD_TEXT}".encode()
    page = submit_texts(teacher_client, {"Tales.txt": book}, by_chapter="on")
    assert "2 new texts" in page.text
    assert Text.objects.filter(title="Tales (2/2): Chapter 2").exists()
