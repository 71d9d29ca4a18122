"""Tests for the page that edits a text."""

import textwrap
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import lxml.html
import pytest
from django.db import connection

from annotation.models import Assignment, Flag, Rating, Text
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.models import TopicEmbedding
from scoring.search.full_text import remove_texts_from_index
from tests.support.editing import post_edit
from tests.support.factories import (
    CEFR_PARTITION,
    EASY_TEXT,
    HARD_TEXT,
    MEDIUM_TEXT,
    add_scored_text,
    add_text,
    rate_text,
    search_titles,
)

PRIVATE_BODY = f"{MEDIUM_TEXT} Zanzibar."


def read_edit_form(response):
    """Return the fields that a browser would submit from the edit page in `response`."""
    return lxml.html.fromstring(response.text).xpath("//main//form")[-1].form_values()


def open_edit_page(client, text):
    """Return a function that submits the edit page as it is now, with some fields changed."""
    path = f"/texts/{text.pk}/edit/"
    fields = dict(read_edit_form(client.get(path)))
    return lambda **changes: client.post(path, {**fields, **changes})


def flag_text(text, client, reason="broken"):
    assignment = Assignment.objects.create(rater=client.user.rater, text=text, status="flagged")
    return Flag.objects.create(assignment=assignment, reason=reason)


def test_editing_typography_of_rated_text_keeps_the_text(teacher_client):
    text = add_text(f"{EASY_TEXT} We're well.", added_by=teacher_client.user)
    rate_text(text, "other", 1)
    assert post_edit(teacher_client, text, text=f"{EASY_TEXT}\nWe’re well.").context["text"] == text


@pytest.mark.parametrize("ending", ["It's $5.", "Its £5."])
def test_change_that_checksum_ignores_creates_version_of_rated_text(teacher_client, ending):
    original = add_text(f"{EASY_TEXT} Its $5.", added_by=teacher_client.user)
    rate_text(original, "other", 1)
    version = post_edit(teacher_client, original, text=f"{EASY_TEXT} {ending}").context["text"]
    assert version.body == f"{EASY_TEXT} {ending}"
    rated_text = Rating.objects.get().text
    assert (rated_text.body, rated_text.checksum) == (original.body, original.checksum)

    assert post_edit(teacher_client, version, title="New").context["text"].title == "New"
    assert [add_text(original.body), add_text(version.body)] == [original, version]
    assert "already in the library" in post_edit(teacher_client, original, text=version.body).text


def test_edit_stores_typed_line_breaks_and_marks(teacher_client):
    text = add_text(added_by=teacher_client.user)
    body = "\n".join(
        [*textwrap.wrap(" ".join(MEDIUM_TEXT.split()), 70), "> a well-", "known reply"]
    )
    open_edit_page(teacher_client, text)(text=body.replace("\n", "\r\n"))
    assert Text.objects.get().body == body


def test_stale_edit_keeps_changes_to_other_fields(teacher_client, admin_client):
    text = add_text(added_by=teacher_client.user, tags="old")
    submit_stale_page = open_edit_page(admin_client, text)
    open_edit_page(teacher_client, text)(text=HARD_TEXT, author="Anna")
    assert submit_stale_page(tags="new").status_code == 302
    text.refresh_from_db()
    assert (text.body, text.author, text.tags.get().name) == (HARD_TEXT, "Anna", "new")


@pytest.mark.parametrize(("field", "attribute"), [("text", "body"), ("title", "title")])
def test_conflicting_edit_is_rejected_with_its_input_and_can_be_resubmitted(
    teacher_client, admin_client, field, attribute
):
    text = add_text(added_by=teacher_client.user)
    submit_stale_page = open_edit_page(admin_client, text)
    open_edit_page(teacher_client, text)(**{field: "First edit"}, author="Anna")
    response = submit_stale_page(**{field: "Second edit"}, tags="mine")
    assert (response.status_code, "First edit" in response.text) == (409, True)
    assert getattr(Text.objects.get(), attribute) == "First edit"

    admin_client.post(f"/texts/{text.pk}/edit/", dict(read_edit_form(response)))
    text.refresh_from_db()
    assert getattr(text, attribute) == "Second edit"
    assert (text.author, text.tags.get().name) == ("Anna", "mine")


def test_submitting_edit_twice_is_not_a_conflict(teacher_client):
    text = add_text(added_by=teacher_client.user)
    submit_page = open_edit_page(teacher_client, text)
    assert [submit_page(text=HARD_TEXT).status_code for _ in range(2)] == [302, 302]
    assert Text.objects.get().revision == 2


@pytest.mark.skipif(connection.vendor == "sqlite", reason="The test database is in memory.")
@pytest.mark.django_db(transaction=True)
def test_only_one_of_two_concurrent_edits_is_saved(teacher_client, admin_client):
    text = add_text(added_by=teacher_client.user)
    pages = [open_edit_page(client, text) for client in (teacher_client, admin_client)]
    barrier = Barrier(2)

    def submit_edit(submit_page, body):
        try:
            barrier.wait()
            return submit_page(text=body).status_code, body
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        bodies_by_status = dict(pool.map(submit_edit, pages, [MEDIUM_TEXT, HARD_TEXT]))
    remove_texts_from_index([text.pk])  # The flush after the test skips the full-text table.
    assert bodies_by_status.keys() == {302, 409}
    assert Text.objects.get().body == bodies_by_status[302]


@pytest.mark.parametrize("action", ["delete", "privacy"])
def test_edit_of_unavailable_text_keeps_input_and_reveals_nothing(
    teacher_client, admin_client, action
):
    text = add_text(added_by=teacher_client.user)
    submit_stale_page = open_edit_page(admin_client, text)
    post_edit(teacher_client, text, title="Mock exam")
    teacher_client.post(f"/texts/{text.pk}/{action}/", {"private": "yes"})
    response = submit_stale_page(text="My correction")
    assert (response.status_code, Text.objects.get().body) == (404, EASY_TEXT)
    assert dict(read_edit_form(response))["text"].strip() == "My correction"
    assert "Mock exam" not in response.text


def test_correcting_flagged_rated_text_replaces_it_in_rating_queue(teacher_client, admin_client):
    original = add_text(added_by=teacher_client.user)
    rate_text(original, "other", 1)
    flag_text(original, admin_client)
    version = post_edit(teacher_client, original, text=HARD_TEXT).context["text"]
    assert list(Text.objects.open_in(CEFR_PARTITION)) == [version]
    assert not admin_client.get("/moderation/").context["flags"]


@pytest.mark.parametrize(
    ("body", "is_original_open"),
    [(f"{EASY_TEXT} Bye.", False), (HARD_TEXT, True)],
    ids=["correction", "rewrite"],
)
def test_unflagged_text_is_closed_for_rating_only_by_a_correction(
    teacher_client, body, is_original_open
):
    original = add_text(added_by=teacher_client.user)
    rate_text(original, "other", 1)
    post_edit(teacher_client, original, text=body)
    assert Text.objects.get(pk=original.pk).open_for_rating == is_original_open


def test_correcting_unrated_text_resolves_only_broken_flags(teacher_client, admin_client):
    text = add_text(added_by=teacher_client.user)
    flag_text(text, teacher_client)
    unsuitable_flag = flag_text(text, admin_client, "unsuitable")
    post_edit(teacher_client, text, text=HARD_TEXT)
    assert list(Flag.objects.filter(resolution="")) == [unsuitable_flag]


def test_editing_title_recomputes_topic_embedding(teacher_client):
    text = add_scored_text(added_by=teacher_client.user)
    initial_vector = bytes(TopicEmbedding.objects.get().vector)
    post_edit(teacher_client, text, title="Volcanoes of Iceland")
    analyse_unfinished_texts()
    assert bytes(TopicEmbedding.objects.get().vector) != initial_vector


def test_rejected_text_is_not_assigned_until_corrected(teacher_client):
    french_text = "Le chat de ma voisine dort toute la journée sur le mur du jardin. " * 4
    text = add_scored_text(french_text, added_by=teacher_client.user)
    assert teacher_client.get("/rate/").context["assignments"] == []
    post_edit(teacher_client, text, text=EASY_TEXT)
    assert len(teacher_client.get("/rate/").context["assignments"]) == 1


def test_editing_unrated_text_rescores_and_reindexes_it(teacher_client):
    text = add_scored_text(f"{EASY_TEXT} Zanzibar.", title="Mine", added_by=teacher_client.user)
    initial_difficulty = text.score.difficulty
    assert (
        post_edit(teacher_client, text, text=f"{HARD_TEXT} Quokka.")
        .context["summary"]
        .assigned_levels
        == []
    )
    analyse_unfinished_texts()
    assert Text.objects.get().score.difficulty > initial_difficulty + 2
    assert [search_titles(teacher_client, q=word) for word in ("zanzibar", "quokka")] == [
        [],
        ["Mine"],
    ]


def test_editing_body_invalidates_pending_assignments(teacher_client, create_signed_in_client):
    text, other_client = add_text(added_by=teacher_client.user), create_signed_in_client("other")
    other_client.get("/rate/")
    assignment = Assignment.objects.get()
    post_edit(teacher_client, text, text=HARD_TEXT)
    response = other_client.post(f"/rate/{assignment.pk}/answer/", {"answer": "A1"}, follow=True)
    assert "the text was edited" in response.text
    assert not Rating.objects.exists()


def test_editing_rated_body_creates_version_and_preserves_ratings_on_original(teacher_client):
    original = add_text(added_by=teacher_client.user)
    rate_text(original, "other", 1)
    version = post_edit(teacher_client, original, text=HARD_TEXT).context["text"]
    original.refresh_from_db()
    assert (Rating.objects.get().text.body, version.body) == (EASY_TEXT, HARD_TEXT)
    assert (version.teacher_difficulty, version.group) == (None, original.group)


def test_editing_rated_text_metadata_preserves_ratings_and_score(teacher_client):
    text = add_scored_text(added_by=teacher_client.user, tags="old")
    rate_text(text, "other", 1)
    edited_text = post_edit(teacher_client, text, title="Quokka", tags="new").context["text"]
    assert (edited_text, edited_text.rating_count, edited_text.score) == (text, 1, text.score)
    assert search_titles(teacher_client, q="quokka", tag="new") == ["Quokka"]
    assert search_titles(teacher_client, tag="old") == []


def test_edit_that_creates_duplicate_is_rejected(teacher_client):
    add_text(HARD_TEXT)
    text = add_scored_text(added_by=teacher_client.user)
    assert "already in the library" in post_edit(teacher_client, text, text=HARD_TEXT).text
    assert Text.objects.filter(pk=text.pk, body=EASY_TEXT, score__isnull=False).exists()
