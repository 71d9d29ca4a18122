"""Tests for the blind rating views."""

import re

import pytest
from django.test import Client
from django.utils.html import escape

from annotation.ingestion.records import Record
from annotation.library.visibility import delete_text, make_text_private
from annotation.models import Flag, Rating, Text
from annotation.ratings.answers import ANSWER_CHANGED_MESSAGE, TEXT_CHANGED_MESSAGE
from annotation.views.pending_answers import MAX_PENDING_ANSWER_COUNT, SESSION_KEY
from scoring.library.editing import update_text
from tests.support.factories import (
    CEFR_PARTITION,
    HARD_TEXT,
    RUSSIAN_TEXT,
    add_scored_text,
    add_text,
    add_texts,
    rate_text,
)
from tests.support.rating import get_next_assignment, open_answer_form, submit_answer


def replace_wording(text, editor):
    update_text(text.pk, Record(HARD_TEXT), CEFR_PARTITION, editor)


def get_current_level_names():
    return [rating.level.name for rating in Rating.objects.current()]


def test_rating_page_is_independent_of_metadata_scores_and_other_ratings(teacher_client):
    def render_rating_page():
        return re.sub(r'token" value="\w+"', "", teacher_client.get("/rate/").text)

    text = add_scored_text(title="Easy reader", author="A publisher", publisher_difficulty=3)
    initial_html = render_rating_page()
    rate_text(text, "colleague", 6)
    text.score.delete()

    assert render_rating_page() == initial_html
    assert "I have a cat" in initial_html
    assert not re.search(f"Easy reader|A publisher|/texts/{text.pk}", initial_html)


def test_pending_assignment_persists_across_sessions_and_back_shows_previous(
    create_signed_in_client,
):
    add_texts(30)
    first_client, second_client = (
        create_signed_in_client("teacher"),
        create_signed_in_client("teacher"),
    )
    for _ in range(3):
        third_assignment = get_next_assignment(first_client)
        submit_answer(first_client, third_assignment, "Intermediate")
    fourth_assignment = get_next_assignment(first_client)

    assert (
        get_next_assignment(first_client) == get_next_assignment(second_client) == fourth_assignment
    )
    response = second_client.get(f"/rate/{fourth_assignment.pk}/back/", follow=True)
    assert response.context["history"].assignment == third_assignment


def test_submit_answer_is_idempotent(teacher_client):
    add_texts(2)
    submit = open_answer_form(teacher_client, "/rate/")
    for _ in range(2):
        assert submit("Elementary", seconds="12.5", note="A typo").url == "/rate/"
    assert list(Rating.objects.values_list("value", "duration_seconds", "is_blind")) == [
        (10, 12.5, True)
    ]


def test_correction_replaces_rating_and_preserves_history(teacher_client):
    add_texts(1)
    assignment = get_next_assignment(teacher_client)
    submit_answer(teacher_client, assignment, "Elementary")
    submit = open_answer_form(teacher_client, "/rate/back/")
    assert [submit("Advanced").url for _ in range(2)] == ["/rate/", "/rate/"]
    assert [rating.value for rating in Rating.objects.current()] == [90]
    assert "was Elementary" in teacher_client.get("/rate/mine/").text


def test_rating_after_viewing_report_is_not_blind(teacher_client):
    teacher_client.get(add_scored_text().get_absolute_url())
    submit_answer(teacher_client, get_next_assignment(teacher_client), "Beginner")
    assert not Rating.objects.get().is_blind


def test_skip_and_flag_complete_assignment_without_rating(teacher_client):
    add_texts(2)
    submit_answer(teacher_client, get_next_assignment(teacher_client), "skip")
    submit_answer(
        teacher_client, get_next_assignment(teacher_client), "unsuitable", note="Too violent"
    )
    assert "You have seen every text" in teacher_client.get("/rate/").text
    assert (Rating.objects.count(), Flag.objects.get().note) == (0, "Too violent")


def test_assignment_of_other_rater_returns_404(teacher_client, create_signed_in_client):
    add_texts(1)
    assignment = get_next_assignment(teacher_client)
    submit_answer(teacher_client, assignment, "Beginner")
    colleague_client = create_signed_in_client("colleague")
    assert colleague_client.get(f"/rate/{assignment.pk}/").status_code == 404
    assert submit_answer(colleague_client, assignment, "Advanced").status_code == 404


def test_pending_answer_is_saved_only_for_assignment_owner(teacher_client, create_signed_in_client):
    add_texts(1)
    assignment = get_next_assignment(teacher_client)
    create_signed_in_client("colleague")
    for username, expected_rating_count in [("colleague", 0), ("teacher", 1)]:
        client = Client()
        submit_answer(client, assignment, "Advanced")
        client.post("/sign-in/", {"username": username, "password": "correct horse"})
        assert Rating.objects.count() == expected_rating_count


def test_submit_answer_rejects_unknown_level(teacher_client):
    add_texts(1)
    assert (
        submit_answer(teacher_client, get_next_assignment(teacher_client), "Impossible").status_code
        == 400
    )


@pytest.mark.parametrize(("answer", "expected_rating_count"), [("Elementary", 1), ("skip", 0)])
def test_note_creates_flag_when_rating_or_skipping(
    teacher_client, admin_client, answer, expected_rating_count
):
    add_texts(2)
    submit_answer(
        teacher_client, get_next_assignment(teacher_client), answer, note="A typo in line 2"
    )
    submit_answer(teacher_client, get_next_assignment(teacher_client), "skip", note=" ")
    assert (Rating.objects.count(), Flag.objects.count()) == (expected_rating_count, 1)
    assert "A note from teacher: “A typo in line 2”" in admin_client.get("/moderation/").text


def test_submit_answer_returns_404_for_text_made_private(teacher_client, create_signed_in_client):
    text = add_text(added_by=create_signed_in_client("owner").user)
    assignment = get_next_assignment(teacher_client)
    make_text_private(text)
    assert submit_answer(teacher_client, assignment, "Advanced").status_code == 404
    assert not Rating.objects.exists()


def test_pending_answers_are_limited_to_most_recent(db, client):
    for assignment_id in range(1, MAX_PENDING_ANSWER_COUNT + 6):
        client.post(f"/rate/{assignment_id}/answer/", {"answer": "skip"})
    assert len(client.session[SESSION_KEY]) == MAX_PENDING_ANSWER_COUNT
    assert str(MAX_PENDING_ANSWER_COUNT + 5) in client.session[SESSION_KEY]


def test_later_note_does_not_reopen_withdrawn_text(teacher_client, admin_client):
    (text,) = add_texts(1)
    assignment = get_next_assignment(teacher_client)
    submit_answer(teacher_client, assignment, "broken")
    admin_client.post(f"/moderation/flags/{Flag.objects.get().pk}/", {"withdraw": ""})
    open_answer_form(teacher_client, "/rate/back/")("skip", note="See line 2.")
    admin_client.post("/settings/collections/", {"collection": "", "open": "yes"})
    text.refresh_from_db()
    assert not text.open_for_rating


@pytest.mark.parametrize(("min_cached_count", "expected_total"), [(2, 2), (3, 3)])
def test_progress_total_is_cached_only_for_large_library(
    teacher_client, monkeypatch, min_cached_count, expected_total
):
    monkeypatch.setattr("annotation.ratings.history.MIN_CACHED_TEXT_COUNT", min_cached_count)
    add_texts(2)
    teacher_client.get("/rate/")
    add_texts(1)
    assert teacher_client.get("/rate/").context["progress"].total_count == expected_total


def test_rating_of_deleted_text_counts_after_restore(teacher_client, admin_client):
    (text,) = add_texts(1)
    assignment = get_next_assignment(teacher_client)
    admin_client.post(f"/texts/{text.pk}/delete/")
    submit_answer(teacher_client, assignment, "Advanced")
    admin_client.post(f"/texts/{text.pk}/restore/")
    text.refresh_from_db()
    assert text.rating_count == 1


@pytest.mark.parametrize("first_answer", [None, "skip", "broken"])
def test_answer_to_replaced_wording_is_refused_with_note_kept(teacher_client, first_answer):
    text = add_text()
    submit = open_answer_form(teacher_client, "/rate/")
    if first_answer:
        submit(first_answer)
        submit = open_answer_form(teacher_client, "/rate/back/")
    replace_wording(text, teacher_client.user)

    response = submit("Beginner", note="A typo", follow=True)

    assert not Rating.objects.exists()
    for expected in (TEXT_CHANGED_MESSAGE, escape(HARD_TEXT[:40]), ">A typo</textarea>"):
        assert expected in response.text
    open_answer_form(teacher_client, response.request["PATH_INFO"])("Advanced")
    assert Rating.objects.get().text_revision == Text.objects.get().revision == 2


def test_stale_answer_to_deleted_text_returns_404(teacher_client):
    text = add_text()
    submit = open_answer_form(teacher_client, "/rate/")
    replace_wording(text, teacher_client.user)
    delete_text(text)
    assert submit("Beginner").status_code == 404


def test_pending_answer_to_replaced_wording_is_refused_at_sign_in(teacher_client):
    text = add_text()
    submit = open_answer_form(teacher_client, "/rate/")
    teacher_client.logout()
    sign_in_url = submit("Beginner", note="A typo").url
    replace_wording(text, teacher_client.user)

    credentials = {"username": "teacher", "password": "correct horse"}
    html = teacher_client.post(sign_in_url, credentials, follow=True).text

    assert not Rating.objects.exists()
    assert TEXT_CHANGED_MESSAGE in html
    assert ">A typo</textarea>" in html


def test_pending_answer_to_private_text_is_reported_as_not_saved(teacher_client, admin_client):
    text = add_text(added_by=admin_client.user)
    submit = open_answer_form(teacher_client, "/rate/")
    teacher_client.logout()
    sign_in_url = submit("Beginner").url
    make_text_private(text)
    credentials = {"username": "teacher", "password": "correct horse"}
    assert "was not saved" in teacher_client.post(sign_in_url, credentials, follow=True).text


@pytest.mark.parametrize("stale_answer", ["Advanced", "skip", "broken"])
@pytest.mark.parametrize("path", ["/rate/", "/rate/back/"])
def test_stale_page_does_not_overwrite_answer_from_other_device(
    create_signed_in_client, path, stale_answer
):
    add_text()
    laptop, phone = create_signed_in_client("teacher"), create_signed_in_client("teacher")
    if path == "/rate/back/":
        open_answer_form(laptop, "/rate/")("Elementary")
    submit_on_laptop = open_answer_form(laptop, path)
    open_answer_form(phone, path)("Beginner")

    assert ANSWER_CHANGED_MESSAGE in submit_on_laptop(stale_answer, follow=True).text
    assert (get_current_level_names(), Flag.objects.count()) == (["Beginner"], 0)


def test_rating_page_displays_each_refused_script_answer_once(teacher_client):
    texts = add_texts(2)
    assignments = teacher_client.get("/rate/").context["assignments"]
    for text in texts:
        rate_text(text, "teacher", 1)
    for assignment in assignments:
        response = teacher_client.post(
            f"/rate/{assignment.pk}/answer/",
            {"answer": "Advanced"},
            headers={"X-Return-Assignments": "1"},
        )
        assert response.status_code == 409

    for assignment in assignments:
        response = teacher_client.get("/rate/", follow=True)
        assert response.context["history"].assignment == assignment
        assert ANSWER_CHANGED_MESSAGE in response.text
    assert teacher_client.get("/rate/").status_code == 200


@pytest.mark.parametrize(("answer", "expected_badge"), [("skip", "Skipped"), ("broken", "Flagged")])
def test_skip_or_flag_withdraws_rating_until_rated_again(teacher_client, answer, expected_badge):
    add_text()
    open_answer_form(teacher_client, "/rate/")("Elementary")
    open_answer_form(teacher_client, "/rate/back/")(answer)

    assert (get_current_level_names(), Text.objects.get().teacher_difficulty) == ([], None)
    assert re.search(
        f"(?s){expected_badge}.*was Elementary", teacher_client.get("/rate/mine/").text
    )
    open_answer_form(teacher_client, "/rate/back/")("Elementary")
    assert get_current_level_names() == ["Elementary"]


def test_flag_note_is_kept_when_flagging_again(teacher_client):
    add_text()
    open_answer_form(teacher_client, "/rate/")("broken", note="Line 2 is <missing>")
    open_answer_form(teacher_client, "/rate/back/")("unsuitable")
    assert Flag.objects.values_list("reason", "note").get() == ("unsuitable", "Line 2 is <missing>")


@pytest.mark.parametrize(
    ("answer", "fields", "expected_notes"),
    [
        ("Beginner", {}, []),
        ("skip", {}, []),
        ("Beginner", {"note": ""}, []),
        ("Beginner", {"note": "Only a typo"}, ["Only a typo"]),
    ],
)
def test_level_or_skip_retracts_flag_unless_note_is_new(
    teacher_client, admin_client, answer, fields, expected_notes
):
    add_text()
    open_answer_form(teacher_client, "/rate/")("broken", note="Unreadable")
    open_answer_form(teacher_client, "/rate/back/")(answer, **fields)
    flags = admin_client.get("/moderation/").context["flags"]
    assert [flag.note for flag in flags] == expected_notes


@pytest.mark.parametrize("resolution", ["", Flag.Resolution.DISMISSED])
def test_correcting_level_preserves_note_and_its_resolution(teacher_client, resolution):
    add_text()
    open_answer_form(teacher_client, "/rate/")("Beginner", note="A typo")
    Flag.objects.update(resolution=resolution)
    open_answer_form(teacher_client, "/rate/back/")("Advanced")
    assert Flag.objects.values_list("note", "resolution").get() == ("A typo", resolution)


def test_correction_returns_to_same_list_page(teacher_client, monkeypatch):
    monkeypatch.setattr("annotation.views.rating.ASSIGNMENTS_PER_PAGE", 1)
    for text in add_texts(2):
        rate_text(text, "teacher", 1)
    html = teacher_client.get("/rate/mine/?page=2").text
    path = re.search(r'href="([^"]+)">Read again', html)[1]
    assert open_answer_form(teacher_client, path)("Advanced").url == "/rate/mine/?page=2"


def test_back_stays_within_partition(admin_client):
    add_texts(2)
    add_text(RUSSIAN_TEXT, language="ru")
    english_assignment = get_next_assignment(admin_client)
    submit_answer(admin_client, english_assignment, "skip")
    russian_assignment = admin_client.get("/rate/?shelf=ru-grade").context["assignments"][0]
    assert admin_client.get(f"/rate/{russian_assignment.pk}/back/").url == "/rate/"

    submit_answer(admin_client, russian_assignment, "skip")
    response = admin_client.get("/rate/back/", {"shelf": CEFR_PARTITION.key})
    assert response.url == f"/rate/{english_assignment.pk}/"


@pytest.mark.parametrize("english_text_count", [0, 1])
def test_rating_page_names_language_that_user_may_not_rate(
    teacher_client, admin_client, english_text_count
):
    add_texts(english_text_count)
    add_text(RUSSIAN_TEXT, language="ru")
    assert "has Russian texts, but your account" in teacher_client.get("/rate/").text
    assert "but your account" not in admin_client.get("/rate/").text
