"""Tests for the page that imports ratings."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Rating, RatingImport, Text
from tests.support.factories import RUSSIAN_TEXT, add_text, rate_text


def import_ratings(admin_client, content, scale="cefr", rater=""):
    fields = {"file": SimpleUploadedFile("marks.csv", content), "scale": scale, "rater": rater}
    return admin_client.post("/ratings/import/", fields, follow=True).text


def test_import_ratings_saves_ratings(admin_client):
    assert "ratings: 2" in import_ratings(
        admin_client, b"text;value;rater\nHello.;2,5;one\nHello.;3;two"
    )
    assert sorted(Rating.objects.values_list("value", flat=True)) == [2.5, 3]


def test_import_ratings_adds_nothing_if_any_row_is_invalid(admin_client):
    assert "row 3: “B7”" in import_ratings(admin_client, b"text,level\nHello.,B1\nGoodbye.,B7")
    assert not Text.objects.exists()


def test_import_ratings_reports_rows_without_text(admin_client):
    assert "Skipped 1 with no text: row 3" in import_ratings(
        admin_client, b"text,value\nHello.,2\n,99"
    )


def test_import_ratings_warns_about_cefr_values_on_esl_scale(admin_client):
    assert "all Elementary" in import_ratings(
        admin_client, b"text,value\nHello.,2\nGoodbye.,5", scale="esl"
    )


def test_import_ratings_shows_dashboard_of_imported_partition(admin_client):
    add_text()
    assert "Grade 4" in import_ratings(
        admin_client, f'text,value\n"{RUSSIAN_TEXT}",4'.encode(), scale="ru-grade"
    )


def test_import_ratings_with_same_filename_requires_rater_to_replace_ratings(admin_client):
    def get_current_ratings():
        return dict(Rating.objects.current().values_list("rater__name", "value"))

    import_ratings(admin_client, b"text,value\nHello.,2")
    assert "Replaced: 0" in import_ratings(admin_client, b"text,value\nHello.,2")
    assert "another teacher’s file" in import_ratings(admin_client, b"text,value\nHello.,4")
    assert get_current_ratings() == {"marks.csv": 2}
    import_ratings(admin_client, b"text,value\nHello.,4", rater="colleague")
    import_ratings(admin_client, b"text,value\nHello.,3", rater="marks.csv")
    assert get_current_ratings() == {"marks.csv": 3, "colleague": 4}


def test_import_ratings_infers_scale_by_default_or_refuses(admin_client):
    assert not admin_client.get("/ratings/import/").context["form"]["scale"].value()
    assert "is not clear" in import_ratings(admin_client, b"text,value\nOne.,2\nTwo.,9", scale="")
    assert not Text.objects.exists()
    assert "read as CEFR" in import_ratings(admin_client, b"text,value\nOne.,1\nTwo.,6", scale="")
    assert sorted(Rating.objects.values_list("difficulty", flat=True)) == [1, 6]


def test_import_ratings_skips_every_row_of_private_text(admin_client):
    content = b"text,value,Is private?\nSecret.,2,TRUE\nSecret.,3,\nOpen.,2,no"
    assert "Skipped 2 marked private" in import_ratings(admin_client, content)
    assert Text.objects.get().body == "Open."


@pytest.mark.parametrize(
    ("fields", "expected_bodies"),
    [({}, {"Old.", "New.", "Rated."}), ({"delete_texts": "on"}, {"Old.", "Rated."})],
)
def test_undo_import_deletes_added_texts_only_on_request(admin_client, fields, expected_bodies):
    add_text("Old.")
    import_ratings(admin_client, b"text,value\nOld.,2\nNew.,3\nRated.,4")
    rate_text(Text.objects.get(body="Rated."), "teacher", 5)
    url = f"/ratings/import/{RatingImport.objects.get().pk}/undo/"
    assert url in admin_client.get("/ratings/import/").text
    assert "2 new texts" in admin_client.get(url).text
    assert Rating.objects.count() == 4

    page = admin_client.post(url, fields, follow=True).text
    assert "undone on" in page
    assert url not in page
    assert Rating.objects.get().value == 5
    assert set(Text.objects.shared().values_list("body", flat=True)) == expected_bodies
