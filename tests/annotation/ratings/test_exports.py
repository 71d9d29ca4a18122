"""Tests for exports."""

import pytest

from annotation.ingestion.files import read_records
from annotation.models import Rater, Rating, Text
from annotation.ratings import pseudonyms
from annotation.ratings.consensus import set_moderated_difficulty
from annotation.ratings.exports import export_ratings
from annotation.ratings.imports import prepare_import
from annotation.ratings.storage import skip_assignment
from annotation.scales import ESL
from scoring.library.add_texts import add_records
from tests.support.factories import (
    add_rated_versions,
    add_text,
    add_texts,
    import_content,
    rate_text,
)

pytestmark = pytest.mark.django_db


def export_pseudonym_numbers():
    records = read_records("a.csv", export_ratings("csv", anonymous=True))
    return [int(record.rater.removeprefix("Teacher ")) for record in records]


def test_pseudonyms_are_independent_of_secret_key_and_rater_order(settings):
    text = add_text()
    for number in range(12):
        rate_text(text, f"rater {number}", 1 + number / 4)
    initial_export = export_ratings("csv", anonymous=True)
    settings.SECRET_KEY = "another secret key"
    assert export_ratings("csv", anonymous=True) == initial_export
    assert export_pseudonym_numbers() != sorted(export_pseudonym_numbers())


@pytest.mark.parametrize(
    "number_range",
    [pseudonyms.PSEUDONYM_NUMBER_RANGE, range(1, 3)],
    ids=["default range", "colliding range"],
)
def test_new_rater_gets_unique_pseudonym_without_changing_others(monkeypatch, number_range):
    monkeypatch.setattr(pseudonyms, "PSEUDONYM_NUMBER_RANGE", number_range)
    # The raters are created in one order, and add their first ratings in the reverse order.
    raters = [Rater.objects.get_or_create_by_name(f"rater {number}") for number in range(8)]
    text = add_text()
    previous_numbers = []
    for rater in reversed(raters):
        rate_text(text, rater.name, 2)
        *existing_numbers, new_number = export_pseudonym_numbers()
        assert existing_numbers == previous_numbers
        assert new_number not in previous_numbers
        previous_numbers.append(new_number)


def test_anonymous_export_keeps_explicit_ids_and_omits_file_names():
    records = read_records("Anna.csv", b"id,text,level\n,Hello.,A1\nunit-3.2,Goodbye.,A2")
    add_records(*prepare_import(records, None, "Anna.csv")[:2])
    exported = export_ratings("csv", anonymous=True)
    assert b"Anna" not in exported
    assert b"unit-3.2" in exported


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "jsonl"])
def test_moderated_levels_survive_export_and_import(file_format):
    rated_text, unrated_text, unmoderated_text = add_texts(3)
    rate_text(rated_text, "one", 10, ESL)
    rate_text(unmoderated_text, "one", 2)
    set_moderated_difficulty(rated_text, 5)
    set_moderated_difficulty(unrated_text, 2.6)
    levels = Text.objects.values_list("checksum", "moderated_difficulty", "teacher_difficulty")
    expected_levels = set(levels.all())
    exported = export_ratings(file_format, anonymous=False)
    Text.objects.update(deleted_at="2020-01-01T00:00Z")
    import_content(exported, f"a.{file_format}")
    assert set(levels.shared()) == expected_levels
    assert Rating.objects.filter(text__deleted_at=None).count() == 2


def test_old_export_does_not_revert_later_moderation():
    text = add_text()
    rate_text(text, "one", 2)
    set_moderated_difficulty(text, 5)
    exported = export_ratings("csv", anonymous=False)
    set_moderated_difficulty(text, 3)
    import_content(exported)
    assert Text.objects.get().teacher_difficulty == 3


@pytest.mark.parametrize("stored_body", [None, "It costs $5.", "It costs £5."])
def test_round_trip_keeps_ratings_on_their_wording(stored_body):
    add_rated_versions()
    exported = export_ratings("csv", anonymous=False)
    Text.objects.all().delete()
    if stored_body:
        add_text(stored_body)
    for _ in range(2):
        import_content(exported)
        rows = Rating.objects.values_list("text__body", "rater__name", "value")
        assert sorted(rows) == [("It costs $5.", "one", 1), ("It costs £5.", "two", 4)]
        assert Text.objects.count() == 2


def test_export_keeps_moderated_level_whose_only_rating_is_withdrawn():
    text = add_text()
    rate_text(text, "one", 1)
    set_moderated_difficulty(text, 3)
    skip_assignment(text.assignments.get())
    exported = export_ratings("csv", anonymous=False)
    Text.objects.all().delete()
    import_content(exported)
    assert Text.objects.get().moderated_difficulty == pytest.approx(3)
    assert not Rating.objects.exists()
