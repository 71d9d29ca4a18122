"""Tests for recognizing a site's own anonymous export."""

import pytest

from annotation.models import Rating, Text
from annotation.ratings.exports import export_ratings
from annotation.ratings.pseudonyms import generate_pseudonyms
from tests.support.factories import (
    add_rated_versions,
    add_texts,
    import_content,
    rate_text,
    write_jsonl,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def texts():
    texts = add_texts(4)
    for value, text in enumerate(texts, start=1):
        rate_text(text, "one", value)
        rate_text(text, "two", value + 1)
    return texts


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "jsonl"])
def test_own_anonymous_export_adds_no_ratings(texts, file_format):
    exported = export_ratings(file_format, anonymous=True)
    rate_text(texts[0], "one", 6)
    _, warnings = import_content(exported, f"a.{file_format}")
    assert Rating.objects.count() == 9
    assert "Skipped 8 from an anonymous export of this site" in warnings[0]


def test_own_export_is_recognized_after_pseudonyms_change(texts):
    exported, previous_pseudonyms = export_ratings("csv", anonymous=True), generate_pseudonyms()
    Rating.objects.filter(text=texts[0]).delete()
    assert generate_pseudonyms() != previous_pseudonyms
    import_content(exported)
    assert Rating.objects.count() == 6


def test_own_export_does_not_publish_text_that_is_now_private(texts, teacher_client):
    exported = export_ratings("csv", anonymous=True)
    Text.objects.filter(pk=texts[0].pk).update(private_to=teacher_client.user)
    import_content(exported)
    assert Text.objects.shared().count() == 3


@pytest.mark.parametrize(("values", "is_name_local"), [((6, 6, 6, 6), True), ((1, 2, 3, 6), False)])
def test_export_of_another_site_is_imported(texts, tmp_path, values, is_name_local):
    name = min(generate_pseudonyms().values()) if is_name_local else "Teacher 1"
    rows = [
        {"text": text.body, "value": value, "rater": name}
        for text, value in zip(texts, values, strict=True)
    ]
    import_content(write_jsonl(tmp_path / "a.jsonl", rows).read_bytes(), "a.jsonl")
    assert Rating.objects.filter(rater__name=name).count() == 4


def test_own_export_is_recognized_for_text_stored_under_wording_checksum():
    add_rated_versions()
    import_content(export_ratings("csv", anonymous=True))
    assert Rating.objects.count() == 2
