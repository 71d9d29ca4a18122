"""Tests for the storage, display and overruling of a text's apparatus."""

import json
from http import HTTPStatus

import lxml.html
import pytest

from annotation.ingestion.records import make_record
from annotation.models import Rating, Text, TextSource
from annotation.ratings.exports import export_ratings
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.library.add_texts import add_records
from scoring.library.uploads import APPARATUS_NOT_STORED_WARNING, TextOptions, add_uploaded_records
from tests.support.editing import post_edit
from tests.support.factories import (
    EASY_TEXT,
    RUSSIAN_TEXT,
    WORKSHEET_TEXT,
    add_text,
    import_content,
    rate_text,
)

QUESTION = "Who is <b>Zanzibar</b>?"


def add_worksheet(user):
    result = add_records([make_record({"text": WORKSHEET_TEXT})], added_by=user)
    return Text.objects.get(pk=result.text_ids[0])


def open_apparatus_page(client, text):
    """Return a function that submits the page as it is now, with the given checkboxes checked."""
    page = lxml.html.fromstring(client.get(f"/texts/{text.pk}/passage/").text)
    (digest,), keys = (page.xpath(f"//input[@name='{name}']/@value") for name in ("digest", "keep"))
    return lambda *indexes: client.post(
        f"/texts/{text.pk}/passage/save/",
        {"digest": digest, "keep": [keys[index] for index in indexes]},
    )


@pytest.fixture
def worksheet(teacher_client):
    return add_worksheet(teacher_client.user)


def test_only_passage_is_counted_shown_and_printed(teacher_client, worksheet):
    analyse_unfinished_texts()
    report, handout = (
        teacher_client.get(f"/texts/{worksheet.pk}/{path}").text for path in ("", "handout/")
    )
    assert (worksheet.body, worksheet.word_count) == (EASY_TEXT, len(EASY_TEXT.split()))
    assert "Left out: name line, questions." in report
    assert "Zanzibar" not in report + handout


def test_colleague_sees_escaped_apparatus_without_checkboxes(worksheet, create_signed_in_client):
    response = create_signed_in_client("colleague").get(f"/texts/{worksheet.pk}/passage/")
    page = lxml.html.fromstring(response.text)
    assert QUESTION in page.xpath("//blockquote")[1].text_content()
    assert not page.xpath("//input[@name='keep']")


def test_overruling_changes_passage_and_is_reversible(teacher_client, worksheet):
    open_apparatus_page(teacher_client, worksheet)(1)
    worksheet.refresh_from_db()
    assert (worksheet.body, worksheet.revision) == (WORKSHEET_TEXT.partition("\n\n")[2], 2)
    open_apparatus_page(teacher_client, worksheet)()
    assert Text.objects.get().body == EASY_TEXT


def test_stale_form_is_refused_with_its_input(teacher_client, worksheet):
    submit_stale_form = open_apparatus_page(teacher_client, worksheet)
    open_apparatus_page(teacher_client, worksheet)(0)
    response = submit_stale_form(1)
    checkboxes = lxml.html.fromstring(response.text).xpath("//input[@name='keep']")
    assert response.status_code == HTTPStatus.CONFLICT
    assert [checkbox.checked for checkbox in checkboxes] == [False, True]
    assert QUESTION not in Text.objects.get().body


def test_overruling_rated_text_adds_one_version(teacher_client, worksheet):
    rate_text(worksheet, "other", 1)
    submit_form = open_apparatus_page(teacher_client, worksheet)
    urls = [submit_form(0, 1).url for _ in range(2)]
    version = Text.objects.exclude(pk=worksheet.pk).get()
    assert urls == [version.get_absolute_url()] * 2
    assert (Rating.objects.get().text.body, version.body) == (EASY_TEXT, WORKSHEET_TEXT)


def test_other_uploader_gets_copy_with_original_source(
    teacher_client, worksheet, create_signed_in_client
):
    colleague = create_signed_in_client("colleague").user
    add_worksheet(colleague)
    open_apparatus_page(teacher_client, worksheet)(0, 1)
    copy = Text.objects.get(added_by=colleague)
    assert (copy.body, copy.source.body) == (EASY_TEXT, WORKSHEET_TEXT)
    assert not any(is_kept for *_, is_kept in copy.source.spans)


def test_edit_page_edits_whole_text(teacher_client, worksheet):
    assert "Zanzibar" in teacher_client.get(f"/texts/{worksheet.pk}/edit/").text
    rate_text(worksheet, "other", 1)
    post_edit(teacher_client, worksheet, text=f"{WORKSHEET_TEXT}\n3. Why?")
    assert Text.objects.get().body == EASY_TEXT
    assert TextSource.objects.get().body.endswith("3. Why?")


def test_editing_title_keeps_source(teacher_client, worksheet):
    post_edit(teacher_client, worksheet, title="New", text=WORKSHEET_TEXT)
    text = Text.objects.get()
    assert (text.title, text.revision, text.source.body) == ("New", 1, WORKSHEET_TEXT)


def test_replacing_english_with_russian_changes_partition(teacher_client, worksheet):
    post_edit(teacher_client, worksheet, text=RUSSIAN_TEXT)
    assert Text.objects.get().language.code == "ru"
    assert not TextSource.objects.exists()


def test_text_stored_whole_keeps_its_wording_and_receives_imports(teacher_client):
    text = add_text(WORKSHEET_TEXT, added_by=teacher_client.user)
    assert add_worksheet(teacher_client.user) == text
    import_content(json.dumps({"text": WORKSHEET_TEXT, "level": "A1"}).encode(), "a.jsonl")
    post_edit(teacher_client, text, title="New")
    stored_text = Text.objects.get()
    assert (stored_text.body, stored_text.checksum) == (WORKSHEET_TEXT, text.checksum)
    assert stored_text.ratings.count() == 1


def test_apparatus_can_be_removed_from_text_stored_whole(teacher_client):
    text = add_text(WORKSHEET_TEXT, added_by=teacher_client.user)
    open_apparatus_page(teacher_client, text)()
    assert Text.objects.get().body == EASY_TEXT


@pytest.mark.parametrize(
    ("extra_line", "expected_warnings"), [("", []), ("\n3. Why?", [APPARATUS_NOT_STORED_WARNING])]
)
def test_duplicate_passage_with_other_apparatus_warns(worksheet, extra_line, expected_warnings):
    records = [make_record({"text": WORKSHEET_TEXT + extra_line})]
    result = add_uploaded_records(records, worksheet.added_by, TextOptions())
    assert (result.text_id, result.warnings) == (worksheet.pk, expected_warnings)


def test_private_text_of_another_user_is_not_matched(teacher_client, admin_client):
    add_text(WORKSHEET_TEXT, added_by=admin_client.user, is_private=True)
    assert add_worksheet(teacher_client.user).body == EASY_TEXT


def test_exported_text_is_imported_with_its_rated_wording(db):
    rate_text(add_text(WORKSHEET_TEXT), "other", 1)
    assert make_record(json.loads(export_ratings("jsonl", anonymous=False))).text == WORKSHEET_TEXT
