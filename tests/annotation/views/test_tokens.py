"""Tests for creating, using and revoking API tokens."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest
from django.db import connection

from annotation.models import ApiToken, User
from annotation.models.tokens import MAX_API_TOKEN_COUNT
from tests.support.api_client import ApiClient


def test_token_secret_is_displayed_once_and_stored_as_hash(teacher_client, client):
    response = teacher_client.post("/tokens/", {"name": "Moodle"})
    secret = response.context["secret"]
    assert secret in response.text
    assert secret not in teacher_client.get("/tokens/").text
    assert secret[4:] not in str([list(ApiToken.objects.values()), dict(teacher_client.session)])
    assert client.get("/api/v1/texts", headers={"Authorization": f"Bearer {secret}"}).json()["page"]
    assert "last used" in teacher_client.get("/tokens/").text


def test_revoke_token_invalidates_only_that_token(teacher_client):
    revoked_client, valid_client = ApiClient(teacher_client.user), ApiClient(teacher_client.user)
    teacher_client.post(f"/tokens/{ApiToken.objects.earliest('pk').pk}/revoke/")
    assert (revoked_client.get("texts").status_code, valid_client.get("texts").status_code) == (
        401,
        200,
    )


def test_token_of_deactivated_user_is_rejected(teacher_client):
    api_client = ApiClient(teacher_client.user)
    User.objects.update(is_active=False)
    assert api_client.get("texts").status_code == 401


def test_token_does_not_authenticate_html_pages(teacher_client):
    assert ApiClient(teacher_client.user).client.get("/tokens/").url.startswith("/sign-in/")


def test_token_count_is_limited_per_user(teacher_client):
    for _ in range(MAX_API_TOKEN_COUNT + 1):
        response = teacher_client.post("/tokens/", {"name": "again"})
    assert "Revoke one first" in response.text
    assert ApiToken.objects.count() == MAX_API_TOKEN_COUNT


def get_form_data(client):
    form = client.get("/tokens/").context["form"]
    return {"name": "Moodle", "idempotency_key": form["idempotency_key"].value()}


def submit_token_form(client, data):
    return client.post("/tokens/", data).context["secret"]


def test_repeated_submission_issues_one_token(teacher_client):
    data = get_form_data(teacher_client)
    secret = submit_token_form(teacher_client, data)
    assert submit_token_form(teacher_client, data) == secret
    assert ApiToken.objects.find_by_secret(secret) == ApiToken.objects.get()
    assert submit_token_form(teacher_client, get_form_data(teacher_client)) != secret


def test_repeated_submission_does_not_restore_revoked_token(teacher_client):
    data = get_form_data(teacher_client)
    secret = submit_token_form(teacher_client, data)
    teacher_client.post(f"/tokens/{ApiToken.objects.get().pk}/revoke/")
    submit_token_form(teacher_client, data)
    assert ApiToken.objects.find_by_secret(secret) is None


@pytest.mark.skipif(connection.vendor != "postgresql", reason="requires row locks")
@pytest.mark.django_db(transaction=True)
def test_concurrent_submissions_issue_one_token():
    user = User.objects.create_user("teacher", None)
    barrier = Barrier(4)

    def issue_token(_):
        with closing(connection):
            connection.ensure_connection()
            barrier.wait()
            return ApiToken.objects.issue_token(user, "Moodle", "key")

    with ThreadPoolExecutor(barrier.parties) as executor:
        assert len(set(executor.map(issue_token, range(barrier.parties)))) == 1
