"""Tests for the page that shows an upload's progress."""

from scoring.uploads.processing import process_item
from scoring.uploads.queues import claim_interactive_item
from tests.support.factories import EASY_TEXT, HARD_TEXT
from tests.support.uploads import post_upload, read_pending_uploads, submit_texts


def test_results_show_state_of_each_file_and_can_be_reopened(
    teacher_client, create_signed_in_client
):
    files = {"<b>.txt": EASY_TEXT.encode(), "2.txt": b"Two.", "3.txt": b"Three."}
    path = post_upload(teacher_client, files).url
    process_item(claim_interactive_item())
    claim_interactive_item()
    new_client = create_signed_in_client("teacher")
    form_page = new_client.get("/texts/new/").text
    assert path in form_page
    assert "2 still to read" in form_page
    page = new_client.get(path).text
    for expected_text in ("Waiting for a level", "Reading…", "Waiting to be read", "hx-trigger"):
        assert expected_text in page
    assert "<b>" not in page


def test_single_file_leads_to_report_once_read(teacher_client):
    path = post_upload(teacher_client, {"a.txt": EASY_TEXT.encode()}).url
    assert "No worker is running" in teacher_client.get(path).text
    read_pending_uploads()
    assert teacher_client.get(path, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert teacher_client.get(path, follow=True).context["text"].body == EASY_TEXT


def test_pasted_text_is_listed_with_files(teacher_client):
    page = submit_texts(teacher_client, {"a.txt": EASY_TEXT.encode()}, text=HARD_TEXT, title="One")
    assert [row.text.body for row in page.context["rows"]] == [HARD_TEXT, EASY_TEXT]
    assert "One" not in {row.text.title for row in page.context["rows"]}


def test_failed_file_restores_form_only_for_its_uploader(teacher_client, admin_client):
    page = submit_texts(teacher_client, {"exam.pages": b"x"}, is_private="on")
    assert page.context["form"]["is_private"].value()
    assert "exam.pages" not in admin_client.get(page.redirect_chain[-1][0]).text
