"""Tests for the word list page and the word correction endpoint."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import WordCorrection, WordList

PAGE_URL = "/settings/words/"
CORRECTION_URL = "/words/correct/"


def upload_list(client, content, **fields):
    upload = SimpleUploadedFile("unit.csv", content.encode())
    return client.post(PAGE_URL, {"file": upload, **fields}, follow=True)


def resubmit_upload(client, page, **fields):
    """POST the hidden fields of the upload form on `page`, without a file."""
    form_html = page.text.partition('enctype="multipart/form-data"')[2].partition("</form>")[0]
    hidden_fields = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form_html))
    return client.post(PAGE_URL, hidden_fields | fields, follow=True)


def get_stored_lists():
    return {(row.partition, row.name): row.difficulties for row in WordList.objects.all()}


def test_cefr_subdivisions_count_as_their_level(admin_client):
    upload_list(admin_client, "cat,Pre-A1\ndog,A2.2\nfox,B1+\nowl,B2/C1")
    assert WordList.objects.get().difficulties == {"cat": 1, "dog": 2, "fox": 3, "owl": 4}


def test_unknown_level_is_rejected(admin_client):
    page = upload_list(admin_client, "word,level\ncat,Z9")
    assert "“Z9”, beside “cat”, is not a level." in page.text
    assert not get_stored_lists()


@pytest.mark.parametrize(("level_name", "expected_key"), [("A2", "ru-cefr"), ("2", "ru-grade")])
def test_russian_list_is_saved_to_russian_partition(admin_client, level_name, expected_key):
    page = upload_list(admin_client, f"слово,уровень\nёлка,{level_name}")
    assert get_stored_lists() == {(expected_key, "unit.csv"): {"ёлка": 2}}
    assert "<strong>unit.csv</strong>" in page.text


def test_russian_list_without_levels_prompts_for_a_grade(admin_client):
    page = upload_list(admin_client, "ёлка\nгород", level="Beginner")
    assert not get_stored_lists()
    assert 'value="Grade 3"' in page.text
    resubmit_upload(admin_client, page, level="Grade 3")
    assert get_stored_lists() == {("ru-grade", "unit.csv"): {"ёлка": 3, "город": 3}}


@pytest.mark.parametrize(
    ("on_conflict", "expected_lists"),
    [
        ("replace", {"unit.csv": {"dog": 2}}),
        ("keep", {"unit.csv": {"cat": 1}, "unit.csv (2)": {"dog": 2}}),
    ],
)
def test_duplicate_name_requires_confirmation(admin_client, on_conflict, expected_lists):
    upload_list(admin_client, "cat,A1")
    page = upload_list(admin_client, "dog,A2")
    assert "already has a list called “unit.csv”" in page.text
    assert WordList.objects.get().difficulties == {"cat": 1}
    resubmit_upload(admin_client, page, on_conflict=on_conflict)
    assert dict(WordList.objects.values_list("name", "difficulties")) == expected_lists


def test_invalid_signed_upload_prompts_for_the_file(admin_client):
    assert "Choose the file again" in admin_client.post(PAGE_URL, {"signed_upload": "x"}).text


def test_teacher_sets_correction_and_admin_deletes_it(teacher_client, admin_client):
    fields = {"shelf": "en-cefr", "word": "<b>castle", "next": "/texts/1/"}
    response = teacher_client.post(CORRECTION_URL, fields | {"level": "Advanced"})
    assert response.url == "/texts/1/"
    page = admin_client.get(PAGE_URL)
    assert "<strong>&lt;b&gt;castle</strong>" in page.text
    assert f"{teacher_client.user}, " in page.text
    admin_client.post(CORRECTION_URL, fields)
    assert not WordCorrection.objects.exists()


def test_correction_is_confirmed_in_the_spelling_of_the_text(teacher_client):
    fields = {"shelf": "en-cefr", "word": "colour", "spelling": "color", "level": "Advanced"}
    page = teacher_client.post(CORRECTION_URL, fields, follow=True)
    assert "“color” is now Advanced" in page.text
    assert WordCorrection.objects.get().key == "colour"


@pytest.mark.parametrize(
    "invalid_fields", [{"word": "(n.)"}, {"word": "a" * 101}, {"level": "Grade 3"}]
)
def test_invalid_correction_is_rejected(teacher_client, invalid_fields):
    fields = {
        "shelf": "en-cefr",
        "word": "castle",
        "level": "Advanced",
        "next": "//example.invalid",
    }
    page = teacher_client.post(CORRECTION_URL, fields | invalid_fields, follow=True)
    assert page.redirect_chain == [("/", 302)]
    assert "Nothing was changed." in page.text
    assert not WordCorrection.objects.exists()
