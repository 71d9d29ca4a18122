"""Tests for the API's error responses."""

import pytest
from django.db import OperationalError

from annotation.models import ApiToken, Text
from scoring.api import views
from tests.support.api_client import API_ROOT

INVALID_BODIES = {
    "not JSON": (b"{", 400),
    "not UTF-8": (b'{"text": "\xff"}', 400),
    "nested too deep": (b"[" * 100_000, 400),
    "5,000 digits": (b'{"text": "a", "id": ' + b"9" * 5000 + b"}", 400),
    "huge id": (b'{"text": "a", "id": ' + b"9" * 30 + b"}", 422),
    "not an object": (b"[1]", 422),
    "no text": (b'{"title": "a"}', 422),
    "NaN": (b'{"text": NaN}', 422),
    "NUL": (rb'{"text": "a\u0000b"}', 422),
    "NUL in a title": (rb'{"text": "a", "title": "\u0000"}', 422),
    "lone surrogate": (rb'{"text": "a\ud800"}', 422),
    "lone surrogate in a title": (rb'{"text": "a", "title": "\udc00"}', 422),
    "lone surrogate in a name": (rb'{"text": "a", "\ud800": 1}', 422),
    "misspelt field": (b'{"text": "a", "privat": true}', 422),
    "unknown language": (b'{"text": "a", "language": "fr"}', 422),
    "too many characters": (b'{"text": "' + b"a" * 2_000_001 + b'"}', 422),
    "over 25 MB": (b" " * (25 * 2**20 + 1), 413),
}


@pytest.mark.parametrize("path", ["score", "texts"])
@pytest.mark.parametrize("case_name", INVALID_BODIES)
def test_invalid_body_returns_short_error_detail(api_client, path, case_name):
    body, expected_status = INVALID_BODIES[case_name]
    response = api_client.post(path, body)
    assert response.status_code == expected_status
    assert 10 < len(response.json()["detail"]) < 300
    assert not Text.objects.exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("q", "a\0"),
        ("tag", "\0"),
        ("level", "Z9"),
        ("grammar", "none"),
        ("shelf", "fr"),
        ("page", "9" * 30),
        ("per_page", 101),
        ("min_words", -1),
    ],
)
def test_invalid_query_parameter_is_named_in_detail(api_client, name, value):
    response = api_client.get("texts", **{name: value})
    assert response.status_code == 422
    assert response.json()["detail"].startswith(f"{name}: ")


@pytest.mark.parametrize("path", ["texts/" + "9" * 30, "texts/-1", "texts/%00", "nothing", ""])
def test_unknown_url_returns_json_404(api_client, path):
    response = api_client.get(path)
    assert response.status_code == 404
    assert response.json()["detail"]


def test_unsupported_method_returns_json_error(api_client):
    assert api_client.get("score").json() == {"detail": "Method GET is not allowed. Use POST."}


@pytest.mark.parametrize(
    ("error_class", "expected_status"), [(OperationalError, 503), (KeyError, 500)]
)
def test_server_error_returns_json_without_exception_message(
    api_client, monkeypatch, error_class, expected_status
):
    def raise_error(*args):
        raise error_class("a secret")

    monkeypatch.setattr(views, "load_search_results", raise_error)
    response = api_client.get("texts")
    assert response.status_code == expected_status
    assert "secret" not in response.json()["detail"]


def test_session_cookie_does_not_authenticate(teacher_client):
    response = teacher_client.get(f"{API_ROOT}texts")
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize("header", ["Bearer", "Bearer wrong", "Bearer é\0", "Basic YTpi"])
def test_invalid_token_returns_401(api_client, header):
    response = api_client.client.get(f"{API_ROOT}texts", headers={"Authorization": header})
    assert response.status_code == 401


def test_token_digest_does_not_authenticate(api_client):
    headers = {"Authorization": f"Bearer {ApiToken.objects.get().digest}"}
    assert api_client.client.get(f"{API_ROOT}texts", headers=headers).status_code == 401
