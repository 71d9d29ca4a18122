"""Tests for the endpoints that create, fetch and search texts.

"shelf" is the API's name for the key of a `Partition`.
"""

import pytest

from annotation.library.visibility import delete_text
from annotation.models import LevelExposure, Text
from scoring.analysis.batches import analyse_unfinished_texts
from tests.support.api_client import ApiClient
from tests.support.factories import (
    EASY_TEXT,
    HARD_TEXT,
    WORKSHEET_TEXT,
    add_scored_text,
    add_text,
    add_texts,
    rate_text,
)

RUSSIAN_TEXT = "Мама мыла раму, а папа читал газету. Потом вся семья пошла гулять в парк. " * 3


def get_result_ids(response):
    return [result["id"] for result in response.json()["results"]]


@pytest.mark.parametrize(
    ("keep_apparatus", "passage", "left_out"),
    [(False, EASY_TEXT, {"name-line": 2, "questions": 9}), (True, WORKSHEET_TEXT, {})],
    ids=["passage", "whole"],
)
def test_create_text_reports_apparatus(api_client, keep_apparatus, passage, left_out):
    result = api_client.post("texts", text=WORKSHEET_TEXT, keep_apparatus=keep_apparatus).json()
    assert (result["text"], result["left_out"]) == (passage, left_out)
    assert result["whole_text"] == WORKSHEET_TEXT


def test_create_text_is_pending_until_analysed(api_client):
    response = api_client.post(
        "texts", text=HARD_TEXT, title="Hard", author="Anon", tags=["Exam", "b2"]
    )
    created_text = response.json()
    assert (response.status_code, created_text["status"], created_text["level"]) == (
        201,
        "pending",
        None,
    )
    assert Text.objects.get().analysis.is_urgent
    analyse_unfinished_texts()
    report = api_client.get(f"texts/{created_text['id']}").json()
    assert (report["status"], report["level_given_by"]) == ("done", "model")
    assert (report["text"], report["author"], report["tags"]) == (HARD_TEXT, "Anon", ["b2", "exam"])
    assert report["estimate"]["low"] < report["value"] < report["estimate"]["high"]
    assert report["estimate"]["sublevel"] in ("low", "mid", "high")
    quote = report["reasons"][0]["quotes"][0]
    assert report["text"][quote["start"] : quote["end"]].startswith(quote["excerpt"].split()[0])
    grammar_point = report["grammar"][0]
    assert grammar_point["count"] > 0
    assert get_result_ids(api_client.get("texts", grammar=grammar_point["key"])) == [
        created_text["id"]
    ]


def test_create_text_returns_existing_text_for_duplicate(api_client):
    existing_text = add_text(EASY_TEXT, title="First")
    response = api_client.post("texts", text=f" {EASY_TEXT}\r\n", title="Second")
    assert response.status_code == 200
    assert (
        response.json().items()
        >= {"id": existing_text.pk, "title": "First", "duplicate": True}.items()
    )


def test_get_text_prefers_teacher_level_and_records_exposure(api_client):
    text = add_scored_text(EASY_TEXT)
    rate_text(text, "colleague", 6)
    report = api_client.get(f"texts/{text.pk}").json()
    assert (report["level"], report["level_given_by"]) == ("Advanced", "teachers")
    assert report["estimate"]["level"] != "Advanced"
    assert LevelExposure.objects.filter(text=text, rater=api_client.user.rater).exists()


def test_get_text_returns_reason_for_unscored_text(api_client):
    report = api_client.get(f"texts/{add_scored_text('Welcome!').pk}").json()
    assert (report["level"], report["estimate"]) == (None, None)
    assert "short" in report["reason"]


def test_private_text_is_visible_only_to_owner(api_client, admin_client):
    text_id = api_client.post("texts", text=EASY_TEXT, private=True).json()["id"]
    assert get_result_ids(api_client.get("texts")) == [text_id]
    admin_api_client = ApiClient(admin_client.user)
    assert admin_api_client.get(f"texts/{text_id}").status_code == 404
    assert admin_api_client.get("texts").json()["total"] == 0
    assert admin_api_client.post("texts", text=EASY_TEXT).json()["duplicate"] is False


def test_private_duplicate_changes_visibility_only_of_own_text(api_client, admin_client):
    api_client.post("texts", text=EASY_TEXT)
    add_text(HARD_TEXT, added_by=admin_client.user)
    duplicates = [
        api_client.post("texts", text=text, private=True).json() for text in (EASY_TEXT, HARD_TEXT)
    ]
    assert [(result["duplicate"], result["private"]) for result in duplicates] == [
        (True, True),
        (True, False),
    ]


def test_get_text_returns_404_for_deleted_text(api_client):
    text = add_text()
    delete_text(text)
    assert api_client.get(f"texts/{text.pk}").json() == {
        "detail": "id: no text with this id was found."
    }


def test_create_text_assigns_russian_text_to_russian_partition(api_client):
    add_text()
    created_text = api_client.post("texts", text=RUSSIAN_TEXT).json()
    assert (created_text["language"], created_text["scale"]) == ("ru", "ru-grade")
    assert get_result_ids(api_client.get("texts", shelf=created_text["shelf"], q="газета")) == [
        created_text["id"]
    ]
    assert created_text["id"] not in get_result_ids(api_client.get("texts"))
    assert api_client.get("texts", shelf=created_text["shelf"], topic="семья").status_code == 422
    assert api_client.post("texts", text=RUSSIAN_TEXT, scale="esl").status_code == 422


def test_search_counts_all_levels_and_lists_requested_level(api_client):
    easy_text, hard_text = add_text(EASY_TEXT), add_text(HARD_TEXT)
    rate_text(easy_text, "colleague", 1)
    rate_text(hard_text, "colleague", 5)
    response = api_client.get("texts", level="Advanced", rated="true", mine="0")
    assert get_result_ids(response) == [hard_text.pk]
    assert {name: count for name, count in response.json()["counts"].items() if count} == {
        "Beginner": 1,
        "Advanced": 1,
    }


def test_search_pagination_returns_each_match_once(api_client):
    texts = add_texts(5)
    page_responses = [
        api_client.get("texts", per_page=2, page=page_number) for page_number in (1, 2, 3, 4)
    ]
    assert [pk for response in page_responses for pk in get_result_ids(response)] == [
        text.pk for text in reversed(texts)
    ]
    assert page_responses[0].json()["pages"] == 3


@pytest.mark.parametrize("keywords", ["", "mother's"])
def test_search_passage_is_plain_text(api_client, keywords):
    body = "My mother's <b>fish</b> &amp; chips."
    add_text(body)
    assert api_client.get("texts", q=keywords).json()["results"][0]["passage"] == body
