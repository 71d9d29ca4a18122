"""Tests that every write keeps the search index entries and their counts current."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from importlib import import_module
from math import inf, nextafter
from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from django.utils import timezone

from annotation.ingestion.records import Record
from annotation.library.visibility import (
    DuplicateTextError,
    delete_text,
    make_text_private,
    restore_text,
    share_text,
)
from annotation.models import Text
from annotation.partitions import ENGLISH_PARTITION
from annotation.ratings.consensus import refit_severities, set_moderated_difficulty
from annotation.ratings.labels import Label
from annotation.scales import CEFR, SCALES
from benchmarks.harness.installation import wait_until
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.inference.scores import rescore_library
from scoring.library.add_texts import add_records
from scoring.library.editing import update_text
from scoring.library.purge import purge_deleted_texts
from scoring.models import Score, SearchIndexCount, SearchIndexEntry
from scoring.models.search import BIN_EDGES, get_bin_level, get_level_bin
from scoring.search.full_text import remove_texts_from_index
from tests.scoring.search.index_assertions import assert_index_is_current, read_entries
from tests.support.factories import (
    EASY_TEXT,
    HARD_TEXT,
    MEDIUM_TEXT,
    RUSSIAN_TEXT,
    add_scored_text,
    add_text,
    rate_text,
    search_titles,
)

MIGRATION = import_module("scoring.migrations.0010_search_index")

postgresql_only = pytest.mark.skipif(
    connection.vendor == "sqlite", reason="SQLite allows only one writer at a time."
)


def perform_application_writes(user):
    """Perform each application operation that changes a `SearchIndexEntry`, and yield its name."""
    text = add_text(added_by=user)
    yield "add"
    analyse_unfinished_texts()
    yield "analyse"
    Score.objects.update(model_fingerprint="outdated", difficulty=99)
    yield "store an outdated score"
    rescore_library()
    yield "rescore"
    update_text(text.pk, Record(EASY_TEXT, licence="CC BY"), ENGLISH_PARTITION, user)
    yield "edit metadata"
    update_text(text.pk, Record(HARD_TEXT), ENGLISH_PARTITION, user)
    yield "edit body"
    make_text_private(text)
    yield "make private"
    share_text(text)
    yield "share"
    add_text(HARD_TEXT, publisher_difficulty=2)
    yield "fill missing metadata fields from a duplicate"
    rate_text(text, "one", 3)
    yield "rate"
    add_records([Record(HARD_TEXT)], [Label("two", CEFR, 6, is_blind=True)])
    yield "import a rating"
    other_text = add_text(MEDIUM_TEXT)
    for rater, value in (("one", 1), ("two", 6)):
        rate_text(other_text, rater, value)
    rate_text(add_text(), "two", 4)
    yield "add and rate"
    refit_severities()
    yield "refit severities"
    set_moderated_difficulty(text, 1)
    yield "moderate"
    update_text(text.pk, Record(f"{HARD_TEXT} Another sentence."), ENGLISH_PARTITION, user)
    yield "edit a rated text"
    delete_text(text)
    yield "delete"
    restore_text(text)
    yield "restore"
    delete_text(text)
    add_text(HARD_TEXT)
    yield "delete and add again"
    with pytest.raises(DuplicateTextError):
        restore_text(text)
    yield "transfer ratings"
    Text.objects.filter(pk=other_text.pk).update(deleted_at=timezone.now() - timedelta(days=99))
    purge_deleted_texts()
    yield "purge"
    add_text(RUSSIAN_TEXT, added_by=user, is_private=True)
    yield "add a private text to another partition"


def test_every_application_write_refreshes_the_index(teacher_client):
    previous_entries = []
    for write_name in perform_application_writes(teacher_client.user):
        entries = assert_index_is_current()
        assert entries != previous_entries, write_name
        previous_entries = entries


@pytest.mark.parametrize(
    "write",
    [
        lambda text: Text.objects.update(partition="ru-grade"),
        lambda text: Text.objects.filter(licence="").update(licence="CC0", group="a"),
        lambda text: Text.objects.bulk_update([Text(pk=text.pk, licence="CC0")], ["licence"]),
        lambda text: Text.objects.create(word_count=1),
        lambda text: Text.objects.all().delete(),
        lambda text: text.delete(),
        lambda text: text.added_by.texts.update(word_count=1, publisher_difficulty=6),
        lambda text: text.added_by.delete(),
        lambda text: Score(text=text, difficulty=6).save(),
        lambda text: Score.objects.all().delete(),
        lambda text: text.score.delete(),
    ],
)
def test_every_orm_write_refreshes_the_index(teacher_client, write):
    text = add_text(added_by=teacher_client.user)
    Score.objects.create(text=text, difficulty=2)
    previous_entries = read_entries()
    write(text)
    assert assert_index_is_current() != previous_entries


def test_search_reflects_each_write_immediately(teacher_client):
    text = add_scored_text(title="Cat")
    assert search_titles(teacher_client, level="Advanced") == []
    Score.objects.update(difficulty=5)
    assert search_titles(teacher_client, level="Advanced") == ["Cat"]
    rate_text(text, "one", 1)
    assert search_titles(teacher_client, level="Beginner", rated="on") == ["Cat"]
    Text.objects.all().delete()
    assert teacher_client.get("/").context["search"].total_count == 0


def test_stale_entry_does_not_expose_a_private_text(teacher_client, admin_client):
    add_text(added_by=admin_client.user, is_private=True)
    SearchIndexEntry.objects.update(private_to=None)
    assert search_titles(teacher_client) == []


def test_migration_fills_the_same_entries_as_a_rebuild(teacher_client):
    list(perform_application_writes(teacher_client.user))
    analyse_unfinished_texts(text__partition=ENGLISH_PARTITION.key)
    SearchIndexEntry.objects.all().delete()
    SearchIndexCount.objects.all().delete()
    with connection.cursor() as cursor:
        schema_editor = SimpleNamespace(connection=connection, execute=cursor.execute)
        MIGRATION.fill_entries(None, schema_editor)
    assert assert_index_is_current()


def test_bin_edges_equal_those_of_the_stored_entries():
    """If a scale changes, add a migration that recomputes `level_bin`.

    Then compare `BIN_EDGES` with the `BIN_EDGES` of that migration.
    """
    assert list(MIGRATION.BIN_EDGES) == BIN_EDGES


@pytest.mark.parametrize("scale", SCALES.values(), ids=SCALES)
def test_level_bin_preserves_the_level_on_both_sides_of_each_edge(scale):
    assert get_bin_level(get_level_bin(None), scale) is None
    for edge in BIN_EDGES[1:]:
        for difficulty in (nextafter(edge, -inf), edge):
            low, high = scale.get_difficulty_range(get_bin_level(get_level_bin(difficulty), scale))
            assert low <= difficulty < high


def run_concurrently(first_write, second_write):
    """Run `second_write` in a thread, and commit `first_write` once the thread waits for a lock."""

    def run_second_write():
        try:
            second_write()
        finally:
            connection.close()

    def has_waiting_lock():
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            first_write()
            future = pool.submit(run_second_write)
            wait_until(has_waiting_lock)
        future.result()


@postgresql_only
@pytest.mark.parametrize("is_rating_first", [True, False])
def test_concurrent_rating_and_rescore_both_update_the_entry(transactional_db, is_rating_first):
    text = add_scored_text()
    Score.objects.update(model_fingerprint="outdated", word_count=1)
    writes = [lambda: rate_text(text, "one", 6), rescore_library]
    run_concurrently(*(writes if is_rating_first else reversed(writes)))
    (entry,) = assert_index_is_current()
    assert (entry["difficulty"], entry["word_count"]) == (6, text.analysis.word_count)
    remove_texts_from_index([text.pk])  # The flush after the test skips the full-text table.


@postgresql_only
def test_writers_of_different_texts_do_not_wait_for_count_rows(transactional_db):
    first_text, second_text = add_text(), add_text(HARD_TEXT)

    def moderate_second_text():
        try:
            connection.cursor().execute("SET lock_timeout = '2s'")
            set_moderated_difficulty(second_text, 3)
        finally:
            connection.close()

    with transaction.atomic(), ThreadPoolExecutor(1) as pool:
        set_moderated_difficulty(first_text, 3)
        pool.submit(moderate_second_text).result()
    assert_index_is_current()
    remove_texts_from_index([first_text.pk, second_text.pk])
