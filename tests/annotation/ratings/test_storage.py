"""Tests for saving, importing and transferring ratings."""

import pytest

from annotation.ingestion.files import read_records
from annotation.library.visibility import (
    DuplicateTextError,
    delete_text,
    make_text_private,
    restore_text,
)
from annotation.models import Assignment, Flag, Rater, Rating, Text
from annotation.ratings.agreement import compute_agreement, get_cached_agreement
from annotation.ratings.consensus import load_blind_ratings, set_moderated_difficulty
from annotation.ratings.exports import export_ratings
from annotation.ratings.import_history import undo_import
from annotation.ratings.imports import prepare_import
from annotation.ratings.level_guides import set_anchor
from annotation.ratings.storage import (
    record_level_exposures,
    save_flag,
    skip_assignment,
    transfer_ratings,
)
from annotation.scales import CEFR
from scoring.library.add_texts import add_records
from tests.support.factories import CEFR_PARTITION, add_text, add_texts, import_content, rate_text

pytestmark = pytest.mark.django_db


def import_file(content):
    """Import the CSV bytes `content`, and return the (new, replaced) rating counts."""
    records, labels, _ = prepare_import(read_records("a.csv", content), CEFR, "a.csv")
    result = add_records(records, labels)
    return result.new_rating_count, result.replaced_rating_count


def get_current_values():
    return sorted(Rating.objects.current().values_list("value", flat=True))


def test_import_replaces_ratings_from_same_file_only_when_changed():
    counts = [import_file(b"text,value\nHello.,%d" % value) for value in (2, 2, 3, 2)]
    assert counts == [(1, 0), (0, 0), (0, 1), (0, 1)]
    assert get_current_values() == [2]


def test_import_of_old_export_does_not_revert_later_correction():
    text = add_text()
    rate_text(text, "one", 5)
    exported = export_ratings("csv", anonymous=False)
    rate_text(text, "one", 1)
    assert import_file(exported) == (0, 0)
    assert get_current_values() == [1]


def test_import_of_old_export_does_not_revert_withdrawal():
    rate_text(add_text(), "one", 5)
    exported = export_ratings("csv", anonymous=False)
    skip_assignment(Assignment.objects.get())
    import_file(exported)
    assert get_current_values() == []


def test_withdrawn_ratings_are_excluded_from_consensus_statistics_and_export():
    text = add_text()
    for rater_name, value in [("kept", 2), ("withdrawn", 5), ("withdrawn", 6)]:
        rate_text(text, rater_name, value)
    assert get_cached_agreement(CEFR_PARTITION).shared_text_count == 1

    skip_assignment(Assignment.objects.get(rater__name="withdrawn"))

    text.refresh_from_db()
    assert (text.rating_count, text.teacher_difficulty, text.ratings.count()) == (1, 2, 3)
    assert get_cached_agreement(CEFR_PARTITION).shared_text_count == 0
    assert load_blind_ratings(CEFR_PARTITION).difficulties.tolist() == [2]
    assert b"withdrawn" not in export_ratings("csv", anonymous=False)


def test_withdrawn_rating_does_not_prevent_making_text_private(teacher_client):
    text = add_text(added_by=teacher_client.user)
    rate_text(text, "colleague", 2)
    skip_assignment(Assignment.objects.get())
    make_text_private(text)
    assert Text.objects.get().private_to == teacher_client.user


def test_imported_and_transferred_ratings_record_text_revision():
    source, target = add_text("Hello."), add_text()
    Text.objects.filter(pk=source.pk).update(revision=3)
    import_file(b"text,value\nHello.,2")
    assert Rating.objects.get().text_revision == 3
    transfer_ratings(source, target)
    assert Rating.objects.get().text_revision == target.revision


def test_export_and_import_preserve_agreement():
    for number, text in enumerate(add_texts(6), start=1):
        rate_text(text, "one", number)
        rate_text(text, "two", 7 - number)
        record_level_exposures(Rater.objects.get_or_create_by_name("two").pk, [text.pk])
        rate_text(text, "two", number)
    expected_alpha_and_values = compute_agreement(CEFR_PARTITION).alpha, get_current_values()
    exported = export_ratings("csv", anonymous=True)
    Rating.objects.all().delete()

    assert [import_file(exported) for _ in range(2)] == [(12, 0), (0, 0)]
    assert (
        compute_agreement(CEFR_PARTITION).alpha,
        get_current_values(),
    ) == expected_alpha_and_values


def test_rating_of_anchor_text_is_not_blind():
    text = add_text()
    rate_text(text, "one", 5)
    set_anchor(text, CEFR_PARTITION, CEFR.levels[1])
    rate_text(text, "one", 2)
    assert not Rating.objects.current().get().is_blind


def test_transfer_ratings_copies_moderation_and_level_exposures():
    source, target = add_texts(2)
    rate_text(source, "one", 2)
    set_moderated_difficulty(source, 5)
    record_level_exposures(Rater.objects.get_or_create_by_name("two").pk, [source.pk])
    source.refresh_from_db()
    transfer_ratings(source, target)
    rate_text(target, "two", 3)
    assert target.teacher_difficulty == 5
    assert not target.ratings.get(rater__name="two").is_blind


def test_reimport_of_large_file_with_correction_is_idempotent():
    other_rows = "".join(f"Text {number}.,3,one,yes\n" for number in range(300))
    content = f"text,value,rater,blind\nHello.,2,one,yes\n{other_rows}Hello.,4,one,no".encode()
    import_file(content)
    assert import_file(content) == (0, 0)
    assert Rating.objects.count() == 302


def test_import_uses_last_rating_across_typographic_variants():
    import_file(
        "text,value,rater\nIt's a cat.,1,one\nIt’s a cat.,2,one\nIt's a cat.,4,one".encode()
    )
    assert Rating.objects.current().get().value == 4


def merge_deleted_text(text):
    with pytest.raises(DuplicateTextError):
        restore_text(text)


@pytest.mark.parametrize("is_withdrawn", [False, True])
def test_transfer_prefers_site_answer_to_imported_rating(is_withdrawn):
    source = add_text()
    rate_text(source, "one", 5)
    exported = export_ratings("csv", anonymous=False)
    rate_text(source, "one", 1)
    if is_withdrawn:
        skip_assignment(Assignment.objects.get())
    expected_values, expected_status = get_current_values(), Assignment.objects.get().status
    delete_text(source)
    rating_import, _ = import_content(exported)

    merge_deleted_text(source)
    assert get_current_values() == expected_values

    undo_import(rating_import, None, should_delete_texts=False)
    assert get_current_values() == expected_values
    assert Text.objects.shared().get().assignments.get().status == expected_status


def test_export_after_transfer_preserves_current_rating():
    source = add_text("Hello.")
    rate_text(source, "one", 1)
    delete_text(source)
    import_file(b"text,value,rater\nHello.,5,one")
    merge_deleted_text(source)
    exported = export_ratings("csv", anonymous=False)
    Text.objects.all().delete()
    import_file(exported)
    assert get_current_values() == [1]


@pytest.mark.parametrize("is_source_later", [False, True])
def test_transfer_prefers_later_site_rating_and_keeps_flag(is_source_later):
    source, target = add_texts(2)
    earlier, later = (target, source) if is_source_later else (source, target)
    rate_text(earlier, "one", 1)
    rate_text(later, "one", 2)
    save_flag(target.assignments.get(), "", "A typo.")
    transfer_ratings(source, target)
    assert target.ratings.current().get().value == 2
    assert Flag.objects.get().assignment.text == target


def test_undo_after_transfer_restores_rating_of_earlier_import():
    import_content(b"text,value,rater\nHello.,1,one")
    delete_text(source := Text.objects.get())
    rating_import, _ = import_content(b"text,value,rater\nHello.,5,one")
    merge_deleted_text(source)
    assert get_current_values() == [5]
    undo_import(rating_import, None, should_delete_texts=False)
    assert (get_current_values(), Assignment.objects.get().status) == ([1], "imported")


@pytest.mark.parametrize("is_flagged", [False, True])
def test_transfer_keeps_withdrawal_on_target(is_flagged):
    source, target = add_texts(2)
    rate_text(source, "one", 1)
    rate_text(target, "one", 2)
    assignment = target.assignments.get()
    skip_assignment(assignment, is_flagged=is_flagged)
    save_flag(assignment, "unsuitable" if is_flagged else "", "A note.")

    transfer_ratings(source, target)

    assert target.ratings.filter(is_withdrawn=True, is_current=False).count() == 2
    assert Flag.objects.get().assignment == assignment
    assert target.assignments.get().status == assignment.status
