"""Tests for the selection of a worker's next batch."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from annotation.ingestion.records import Record
from scoring.analysis import batches, scheduling
from scoring.library.add_texts import add_records
from scoring.models import Analysis
from tests.support.factories import HARD_TEXT, RUSSIAN_TEXT


def add_short_texts(user, text_count, **options):
    records = [Record(f"Text {index} of {user}.") for index in range(text_count)]
    return add_records(records, added_by=user, **options).text_ids


def get_done_ids():
    return set(Analysis.objects.filter(status="done").values_list("pk", flat=True))


@pytest.mark.parametrize("is_urgent", [False, True])
def test_later_user_does_not_wait_for_earlier_texts(teacher_client, admin_client, is_urgent):
    add_short_texts(teacher_client.user, 20, is_urgent=is_urgent)
    scheduling.analyse_next_batch()
    (text_id,) = add_short_texts(admin_client.user, 1, is_urgent=is_urgent)
    scheduling.analyse_next_batch()
    assert text_id in get_done_ids()


def test_urgent_text_precedes_bulk_texts(teacher_client, admin_client):
    add_short_texts(teacher_client.user, 3)
    text_ids = add_short_texts(admin_client.user, 1, is_urgent=True)
    scheduling.analyse_next_batch()
    assert get_done_ids() == set(text_ids)


def test_long_text_is_left_to_subprocess(db, monkeypatch):
    monkeypatch.setattr(scheduling, "MAX_BULK_WORD_COUNT", 10)
    long_id, short_id = add_records([Record(HARD_TEXT), Record("Short.")]).text_ids
    while scheduling.analyse_next_batch():
        pass
    assert (get_done_ids(), scheduling.has_deferred_texts()) == ({short_id}, True)
    assert scheduling.analyse_next_batch(is_deferred=True)
    assert (get_done_ids(), scheduling.has_deferred_texts()) == ({short_id, long_id}, False)


def test_unavailable_analyser_does_not_block_other_users(teacher_client, monkeypatch):
    load_analyser = batches.load_analyser

    def load_english_analyser(language_code):
        if language_code != "en":
            raise ImproperlyConfigured
        return load_analyser(language_code)

    monkeypatch.setattr(batches, "load_analyser", load_english_analyser)
    add_records([Record(RUSSIAN_TEXT)], is_urgent=True)
    text_ids = add_short_texts(teacher_client.user, 1)
    scheduling.analyse_next_batch()
    assert get_done_ids() == set(text_ids)
    with pytest.raises(ImproperlyConfigured):
        scheduling.analyse_next_batch()
