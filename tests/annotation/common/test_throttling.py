"""Tests for per-user rate limits."""

import pytest

from annotation.common import throttling
from annotation.models import Assignment, Rating, Text
from tests.support.api_client import ApiClient
from tests.support.factories import EASY_TEXT, add_texts


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Freeze the time 15 seconds into a window. Tests advance it by adding to `clock[0]`."""
    now = [6015]
    monkeypatch.setattr(throttling, "time", lambda: now[0])
    return now


def exhaust_limit(limit, user):
    for _ in range(limit.max_requests_per_minute):
        limit.consume(user)


@pytest.mark.parametrize(
    ("limit", "path"),
    [
        (throttling.EXPORT_RATE_LIMIT, "/library/texts.csv"),
        (throttling.EXPORT_RATE_LIMIT, "/ratings/export/"),
        (throttling.EXPORT_RATE_LIMIT, "/study/features.csv"),
        (throttling.TOPIC_SEARCH_RATE_LIMIT, "/?topic=sleep"),
    ],
)
def test_rate_limit_applies_per_user_and_per_minute(
    admin_client, create_signed_in_client, clock, limit, path
):
    exhaust_limit(limit, admin_client.user)
    response = admin_client.get(path)
    assert (response.status_code, response["Retry-After"]) == (429, "45")
    assert "Try again in 45 seconds" in response.text
    assert admin_client.get("/?q=sleep").status_code == 200
    assert create_signed_in_client("colleague", "admin").get(path).status_code == 200
    clock[0] += 45
    assert admin_client.get(path).status_code == 200


@pytest.mark.parametrize("limit", [throttling.ADD_TEXT_RATE_LIMIT, throttling.URL_FETCH_RATE_LIMIT])
def test_rate_limited_form_preserves_submitted_text(teacher_client, limit):
    exhaust_limit(limit, teacher_client.user)
    response = teacher_client.post(
        "/texts/new/", {"text": "Unsaved draft", "address": "not an address"}
    )
    assert (response.status_code, response["Retry-After"]) == (429, "45")
    assert "Unsaved draft</textarea>" in response.text
    assert not Text.objects.exists()


def test_api_rate_limit_is_shared_by_all_tokens_of_user(teacher_client):
    exhaust_limit(throttling.API_RATE_LIMIT, teacher_client.user)
    response = ApiClient(teacher_client.user).get("texts")
    assert (response.status_code, response["Retry-After"]) == (429, "45")
    assert response.json()["detail"].startswith("The limit is 1,200 API calls a minute.")


def test_api_enforces_add_text_and_topic_search_limits(teacher_client):
    api_client = ApiClient(teacher_client.user)
    exhaust_limit(throttling.ADD_TEXT_RATE_LIMIT, teacher_client.user)
    exhaust_limit(throttling.TOPIC_SEARCH_RATE_LIMIT, teacher_client.user)
    assert api_client.post("texts", text=EASY_TEXT).status_code == 429
    assert api_client.get("texts", topic="sleep").status_code == 429


def test_rating_succeeds_with_all_limits_exhausted(teacher_client):
    add_texts(1)
    for limit in vars(throttling).values():
        if isinstance(limit, throttling.RateLimit):
            exhaust_limit(limit, teacher_client.user)
    teacher_client.get("/rate/")
    teacher_client.post(f"/rate/{Assignment.objects.get().pk}/answer/", {"answer": "Beginner"})
    assert Rating.objects.count() == 1
