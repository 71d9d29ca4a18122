"""Tests for the lockout after failed sign-ins."""

from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.http import HttpResponse
from django.test import Client

from annotation.accounts.links import build_password_reset_path
from annotation.accounts.lockout import set_known_browser_cookie
from annotation.models import User

PASSWORD = "correct horse"
SIGNED_IN_STATUS = 302
LOCKED_OUT_STATUS = 429


@pytest.fixture(autouse=True)
def users(db):
    return [User.objects.create_user(username, PASSWORD) for username in ("Ann Lee", "Bob")]


def post_sign_in(username, password=PASSWORD, client=None, **extra):
    return (client or Client()).post(
        "/sign-in/", {"username": username, "password": password}, **extra
    )


def fail_sign_in_five_times(username, client=None):
    """Post a wrong password with five spellings of `username`. Return the last response."""
    for spelling in (
        username,
        username.upper(),
        username.lower(),
        f" {username}",
        username.replace(" ", "  "),
    ):
        response = post_sign_in(spelling, "a guess", client)
    return response


def test_lockout_counts_five_failures_across_username_spellings(client):
    response = fail_sign_in_five_times("Ann Lee")
    assert (response.status_code, response["Retry-After"]) == (LOCKED_OUT_STATUS, "900")
    assert "Too many wrong passwords" in response.text
    assert post_sign_in("ANN lee").status_code == LOCKED_OUT_STATUS


def test_lockout_does_not_affect_other_users_at_same_ip():
    fail_sign_in_five_times("Ann Lee")
    assert post_sign_in("Bob").status_code == SIGNED_IN_STATUS


def test_lockout_is_per_ip_and_ignores_forwarded_header():
    fail_sign_in_five_times("Ann Lee")
    assert (
        post_sign_in("Ann Lee", HTTP_X_FORWARDED_FOR="192.0.2.1").status_code == LOCKED_OUT_STATUS
    )
    assert post_sign_in("Ann Lee", REMOTE_ADDR="192.0.2.1").status_code == SIGNED_IN_STATUS


def test_known_browser_is_not_locked_out_by_other_browsers(client):
    post_sign_in("Ann Lee", client=client)
    client.post("/sign-out/")
    fail_sign_in_five_times("Ann Lee")
    assert post_sign_in("Ann Lee", client=client).status_code == SIGNED_IN_STATUS
    assert post_sign_in("Ann Lee").status_code == LOCKED_OUT_STATUS


def test_known_browser_is_locked_out_after_five_failures(client):
    post_sign_in("Ann Lee", client=client)
    assert fail_sign_in_five_times("Ann Lee", client).status_code == LOCKED_OUT_STATUS


def test_known_browser_cookie_of_other_user_does_not_bypass_lockout(client):
    ann_client = Client()
    post_sign_in("Ann Lee", client=ann_client)
    post_sign_in("Bob", client=client)
    (ann_cookie_name,) = [key for key in ann_client.cookies if "known" in key]
    (bob_cookie_name,) = [key for key in client.cookies if "known" in key]
    client.cookies[ann_cookie_name] = client.cookies[bob_cookie_name].value
    fail_sign_in_five_times("Ann Lee")
    assert post_sign_in("Ann Lee", client=client).status_code == LOCKED_OUT_STATUS


def test_lockout_is_not_extended_by_further_failures():
    fail_sign_in_five_times("Bob")
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=10))
    fail_sign_in_five_times("Bob")
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=6))
    assert post_sign_in("Bob").status_code == SIGNED_IN_STATUS


def test_password_reset_clears_lockout(client, users):
    fail_sign_in_five_times("Ann Lee")
    form_url = client.get(build_password_reset_path(users[0])).url
    client.post(form_url, {"new_password1": "a new password", "new_password2": "a new password"})
    assert client.get("/").status_code == 200
    assert post_sign_in("Ann Lee", "a new password").status_code == SIGNED_IN_STATUS


@pytest.mark.parametrize("username", ["my own password", "\ufdfa" * 80, "a\0b"])
def test_failed_credentials_are_not_stored_or_logged(username, caplog):
    assert post_sign_in(username, "a guess").status_code == 200
    recorded_output = str(list(AccessAttempt.objects.values())) + caplog.text
    assert username not in recorded_output
    assert "a guess" not in recorded_output


def test_known_browser_cookie_name_is_stable(settings):
    settings.SECRET_KEY = "test-key"
    response = HttpResponse()
    set_known_browser_cookie(response, User(username="Bob"))
    assert list(response.cookies) == ["levelshelf_known_53e954dca28e925d3c80"]
