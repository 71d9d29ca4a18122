"""Tests that error pages name a full disk and preserve the submitted input."""

import errno
from contextlib import contextmanager
from unittest.mock import Mock

import pytest
from django.db import OperationalError, connection
from django.test import Client
from psycopg.errors import DiskFull

from annotation.models import School, Text
from tests.support.api_client import ApiClient
from tests.support.factories import EASY_TEXT

LONG_TEXT = " ".join([EASY_TEXT] * 2000)
requires_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="uses max_page_count")


@contextmanager
def limit_database_size():
    """Prevent the SQLite database from growing, as a full disk does."""
    School.get_current()
    with connection.cursor() as cursor:
        (original_limit,) = cursor.execute("PRAGMA max_page_count").fetchone()
        cursor.execute("VACUUM")  # Removes the free pages that earlier tests left.
        cursor.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the current size.
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA max_page_count = {original_limit}")


@pytest.fixture
def client(teacher_client):
    teacher_client.raise_request_exception = False
    return teacher_client


@requires_sqlite
@pytest.mark.django_db(transaction=True)
def test_full_disk_is_reported_and_form_can_be_resubmitted(client):
    api_client = ApiClient(client.user)
    with limit_database_size():
        page = client.post("/texts/new/", {"text": LONG_TEXT, "is_private": "on"})
        api_response = api_client.post("texts", {"text": LONG_TEXT})
    assert page.status_code == 507
    assert "disk is full" in page.text
    assert f"{LONG_TEXT[-40:]}</textarea>" in page.text
    assert "disk is full" in api_response.json()["detail"]
    assert not Text.objects.exists()

    client.post("/texts/new/", dict(page.context["submitted_fields"]))
    assert Text.objects.get().private_to == client.user


@pytest.mark.parametrize(
    ("error", "expected_status"),
    [(OSError(errno.ENOSPC, "No space"), 507), (DiskFull(), 507), (KeyError(), 500)],
)
def test_server_error_preserves_escaped_input(client, monkeypatch, error, expected_status):
    monkeypatch.setattr(School, "get_current", Mock(side_effect=error))
    page = client.post("/texts/new/", {"text": "My <b> draft"})
    assert page.status_code == expected_status
    assert "My &lt;b&gt; draft" in page.text


def test_failed_session_save_on_full_disk_is_reported(client, monkeypatch):
    error = OperationalError()
    error.__cause__ = DiskFull()
    monkeypatch.setattr("django.contrib.sessions.models.Session.save", Mock(side_effect=error))
    monkeypatch.setattr("django.conf.settings.SESSION_SAVE_EVERY_REQUEST", True)
    assert client.get("/tokens/").status_code == 507


def test_server_error_does_not_echo_password(client, monkeypatch):
    monkeypatch.setattr("annotation.models.User.check_password", Mock(side_effect=KeyError))
    page = client.post("/sign-in/", {"username": "teacher", "password": "correct horse"})
    assert page.status_code == 500
    assert "correct horse" not in page.text


@pytest.mark.django_db
def test_csrf_failure_shows_input_without_retry_button():
    page = Client(enforce_csrf_checks=True).post("/texts/new/", {"text": "My draft"})
    assert page.status_code == 403
    assert "My draft" in page.text
    assert "<button" not in page.text
