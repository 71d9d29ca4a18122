"""Tests for making a text private, deleting it and restoring it."""

from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from annotation.models import Rating, Text
from annotation.ratings.exports import export_ratings
from scoring.library.purge import purge_deleted_texts
from scoring.training.dataset import get_training_readiness
from tests.support.editing import post_edit
from tests.support.factories import (
    CEFR_PARTITION,
    EASY_TEXT,
    MEDIUM_TEXT,
    add_scored_text,
    add_text,
    rate_text,
    search_titles,
)

PRIVATE_BODY = f"{MEDIUM_TEXT} Zanzibar."


def assert_hidden_from(client, text):
    paths = ["/", "/?q=zanzibar", "/?topic=sleep", "/library/texts.csv", "/library/suggestions/"]
    paths += ["/rate/", "/rate/mine/", "/texts/deleted/", "/moderation/", "/ratings/export/"]
    for path in paths:
        page = client.get(path).text
        assert not any(word in page for word in ("Zanzibar.", "Mock exam", "exam-tag")), path
    for suffix in ("", "similar/", "handout/", "edit/"):
        assert client.get(f"/texts/{text.pk}/{suffix}").status_code == 404
    for suffix in ("delete/", "restore/", "privacy/", "retry/"):
        assert client.post(f"/texts/{text.pk}/{suffix}").status_code == 404


def test_private_text_is_visible_only_to_owner(
    teacher_client, create_signed_in_client, admin_client
):
    text = add_scored_text(
        PRIVATE_BODY,
        title="Mock exam",
        tags="exam-tag",
        added_by=teacher_client.user,
        is_private=True,
    )
    assert (
        search_titles(teacher_client, q="zanzibar")
        == search_titles(teacher_client, topic="sleep")
        != []
    )
    assert "Zanzibar" not in teacher_client.get("/rate/").text
    similar_text = add_scored_text(f"{MEDIUM_TEXT} More.", publisher_difficulty=1)
    assert "Mock exam" in teacher_client.get(f"/texts/{similar_text.pk}/similar/").text
    for other_client in (create_signed_in_client("other"), admin_client):
        assert_hidden_from(other_client, text)
        assert "Mock exam" not in other_client.get(f"/texts/{similar_text.pk}/similar/").text


def test_making_text_private_removes_it_from_queues_histories_and_exports(
    teacher_client, create_signed_in_client, admin_client
):
    text = add_scored_text(
        PRIVATE_BODY, title="Mock exam", tags="exam-tag", added_by=teacher_client.user
    )
    rate_text(text, "teacher", 1)
    other_client = create_signed_in_client("other")
    for client in (other_client, admin_client):
        assert "Zanzibar" in client.get("/rate/").text
    other_client.post(
        f"/rate/{other_client.user.rater.assignments.get().pk}/answer/", {"answer": "broken"}
    )
    teacher_client.post(f"/texts/{text.pk}/privacy/", {"private": "yes"})
    for client in (other_client, admin_client):
        assert_hidden_from(client, text)
    assert get_training_readiness(CEFR_PARTITION)["rated"] == 0

    teacher_client.post(f"/texts/{text.pk}/privacy/", {"private": "no"})
    assert b"Zanzibar" in export_ratings("csv", anonymous=False)


def test_text_rated_by_others_cannot_be_made_private_and_admin_can_restore_it(
    teacher_client, admin_client
):
    text = add_text(added_by=teacher_client.user, title="Rated")
    rate_text(text, "other", 1)
    page = teacher_client.post(f"/texts/{text.pk}/privacy/", {"private": "yes"}, follow=True)
    assert "Colleagues have rated it" in page.text
    teacher_client.post(f"/texts/{text.pk}/delete/")
    assert "Restore Rated" in admin_client.get("/texts/deleted/").text


def test_restoring_duplicate_transfers_ratings_to_existing_text(teacher_client):
    text = add_text(added_by=teacher_client.user)
    rate_text(text, "one", 1)
    rate_text(text, "two", 1)
    teacher_client.post(f"/texts/{text.pk}/delete/")
    duplicate = add_text()
    rate_text(duplicate, "two", 3)
    assert teacher_client.post(f"/texts/{text.pk}/restore/").url == duplicate.get_absolute_url()
    duplicate.refresh_from_db()
    assert (
        duplicate.rating_count,
        duplicate.teacher_difficulty,
        duplicate.assignments.count(),
    ) == (2, 2, 2)
    assert list(teacher_client.get("/texts/deleted/").context["page"]) == []


def test_private_upload_of_duplicate_makes_only_own_text_private(
    teacher_client, create_signed_in_client
):
    text = add_text(added_by=teacher_client.user)
    fields = {"text": EASY_TEXT, "is_private": "on"}
    assert (
        "It is not private"
        in create_signed_in_client("other").post("/texts/new/", fields, follow=True).text
    )
    teacher_client.post("/texts/new/", fields)
    text.refresh_from_db()
    assert text.private_to == teacher_client.user


def test_duplicate_from_another_user_does_not_change_metadata(
    teacher_client, create_signed_in_client
):
    text = add_text(added_by=teacher_client.user)
    add_text(added_by=create_signed_in_client("other").user, licence="CC0", tags="mine")
    assert (Text.objects.get().licence, text.tags.count()) == ("", 0)


def test_submitting_delete_twice_deletes_once(teacher_client):
    text = add_text(added_by=teacher_client.user, title="Draft")
    teacher_client.post(f"/texts/{text.pk}/delete/")
    response = teacher_client.post(f"/texts/{text.pk}/delete/", follow=True)
    assert (response.status_code, response.text.count("Deleted “Draft”")) == (200, 1)


def test_duplicate_upload_does_not_reveal_private_text(teacher_client, create_signed_in_client):
    private_text = add_text(PRIVATE_BODY, added_by=teacher_client.user, is_private=True)
    page = create_signed_in_client("other").post("/texts/new/", {"text": PRIVATE_BODY}, follow=True)
    assert page.context["text"] != private_text
    assert "already" not in page.text
    response = teacher_client.post(
        f"/texts/{private_text.pk}/privacy/", {"private": "no"}, follow=True
    )
    assert "Not changed" in response.text


def test_private_duplicate_does_not_add_metadata_to_shared_text(teacher_client):
    shared_text = add_text()
    assert (
        add_text(added_by=teacher_client.user, is_private=True, tags="exam", author="Me")
        == shared_text
    )
    assert (shared_text.tags.count(), Text.objects.get().author) == (0, "")


def test_only_owner_or_admin_can_change_shared_text(
    teacher_client, create_signed_in_client, admin_client
):
    text = add_text(added_by=teacher_client.user)
    assert post_edit(create_signed_in_client("other"), text, title="Mine").status_code == 404
    assert create_signed_in_client("other").post(f"/texts/{text.pk}/delete/").status_code == 404
    assert admin_client.post(f"/texts/{text.pk}/privacy/", {"private": "yes"}).status_code == 404
    assert post_edit(admin_client, text, title="Better").context["text"].title == "Better"


@pytest.mark.parametrize(("age_days", "is_restorable"), [(29, True), (31, False)])
def test_deleted_text_can_be_restored_within_retention_period(
    teacher_client, create_signed_in_client, age_days, is_restorable
):
    text = add_scored_text(PRIVATE_BODY, title="Mock exam", added_by=teacher_client.user)
    rate_text(text, "other", 3)
    assert "Mock exam" in teacher_client.post(f"/texts/{text.pk}/delete/", follow=True).text
    assert search_titles(teacher_client) == []
    assert_hidden_from(create_signed_in_client("other"), text)

    Text.objects.update(deleted_at=timezone.now() - timedelta(days=age_days))
    purge_deleted_texts()
    teacher_client.post(f"/texts/{text.pk}/restore/")
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM scoring_keywords")  # the full-text index
        assert cursor.fetchone()[0] == Rating.objects.count() == int(is_restorable)
    assert search_titles(teacher_client, q="zanzibar") == (["Mock exam"] if is_restorable else [])


def test_only_admin_can_restore_text_deleted_by_admin(teacher_client, admin_client):
    text = add_text(title="Unsuitable", added_by=teacher_client.user)
    admin_client.post(f"/texts/{text.pk}/delete/")
    assert "Unsuitable" not in teacher_client.get("/texts/deleted/").text
    assert teacher_client.post(f"/texts/{text.pk}/restore/").status_code == 404
    assert search_titles(teacher_client) == []

    admin_client.post(f"/texts/{text.pk}/restore/")
    assert search_titles(teacher_client, mine="on") == ["Unsuitable"]
    assert teacher_client.get(f"/texts/{text.pk}/edit/").status_code == 200
