"""Tests that purged and replaced words do not remain in SQLite's files."""

import sqlite3
from datetime import timedelta
from importlib import import_module

import pytest
from django.db import connection, connections
from django.utils import timezone

from annotation.ingestion.records import Record
from annotation.models import Text, User
from scoring.library.editing import update_text
from scoring.library.purge import purge_deleted_texts
from scoring.search import full_text
from tests.support.factories import CEFR_PARTITION, HARD_TEXT, MEDIUM_TEXT, add_text, add_texts

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="Reads SQLite's files.")

SECRET_WORD = "zanzibarquokka"
# FTS5 omits the prefix that a term shares with the previous term.
SECRET_BYTES = b"ibarquokk"


@pytest.fixture
def count_occurrences(db, tmp_path):
    """Switch to a database file, and yield a function that counts `SECRET_BYTES` in its files."""
    path = tmp_path / "levelshelf.sqlite3"
    memory_connection = connections["default"]
    path.write_bytes(memory_connection.connection.serialize())
    file_connection = memory_connection.copy()
    file_connection.settings_dict["NAME"] = path
    connections["default"] = file_connection
    # The state of a database from a release that did not set the option.
    disable_secure_delete()
    yield lambda: sum(file.read_bytes().count(SECRET_BYTES) for file in tmp_path.iterdir())
    connections["default"] = memory_connection
    file_connection.close()


@pytest.fixture
def private_text(count_occurrences):
    user = User.objects.create_user("teacher", "correct horse", "teacher")
    text = add_text(f"{MEDIUM_TEXT} {SECRET_WORD}.", added_by=user, is_private=True)
    add_texts(2)
    assert count_occurrences() > 0
    return text


@pytest.fixture(params=["secure-delete", "optimize"])
def erase_method(request, monkeypatch):
    if request.param == "optimize":
        monkeypatch.setattr(full_text, "FTS5_SECURE_DELETE_VERSION", (99,))


def disable_secure_delete():
    if sqlite3.sqlite_version_info >= (3, 42):
        sql = "INSERT INTO scoring_keywords (scoring_keywords, rank) VALUES (%s, %s)"
        connection.cursor().execute(sql, ["secure-delete", 0])


def test_purge_erases_words_of_expired_text(private_text, count_occurrences, erase_method):
    Text.objects.filter(pk=private_text.pk).update(deleted_at=timezone.now() - timedelta(days=31))
    purge_deleted_texts()
    assert count_occurrences() == 0


def test_purge_erases_previous_words_of_edited_text(private_text, count_occurrences, erase_method):
    update_text(private_text.pk, Record(HARD_TEXT), CEFR_PARTITION, private_text.added_by)
    purge_deleted_texts()
    assert count_occurrences() == 0


def test_migration_erases_words_purged_by_earlier_release(private_text, count_occurrences):
    connection.cursor().execute("PRAGMA secure_delete = OFF")
    connection.cursor().execute(full_text.DELETE_SQL, [private_text.pk])
    private_text.delete()
    purge_deleted_texts()
    assert count_occurrences() > 0

    migration = import_module("scoring.migrations.0013_erase_deleted_words")
    migration.erase_deleted_words(None, connection.schema_editor())
    purge_deleted_texts()
    assert count_occurrences() == 0
    assert len(full_text.find_matching_ids(full_text.parse_query("number", "en"))) == 2
