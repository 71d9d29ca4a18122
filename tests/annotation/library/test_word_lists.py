"""Tests for merging word lists and corrections."""

from annotation.library import word_lists
from annotation.library.word_lists import get_school_vocabulary
from annotation.models import User, WordCorrection, WordList
from annotation.partitions import ENGLISH_PARTITION, PARTITIONS
from annotation.scales import ESL


def get_difficulty(*spellings):
    return get_school_vocabulary(ENGLISH_PARTITION).get_difficulty(*spellings)


def test_stored_entries_are_merged_by_key_at_lowest_difficulty(db):
    word_lists.create_word_list(ENGLISH_PARTITION, "a", {"to abandon": 3, "café": 2, "a lot": 1})
    word_lists.create_word_list(ENGLISH_PARTITION, "b", {"abandon": 4, "cafe": 1})
    word_lists.create_word_list(PARTITIONS["ru-cefr"], "a", {"lot": 1})
    assert get_difficulty("abandoned", "abandon") == 3
    assert get_difficulty("Café") == 1
    assert get_difficulty("lot") is None


def test_word_lists_are_reloaded_only_after_a_change(db, django_assert_num_queries):
    word_lists.create_word_list(ENGLISH_PARTITION, "a", {"castle": 2})
    assert get_difficulty("castle") == 2
    with django_assert_num_queries(2):
        assert get_difficulty("castle") == 2
    word_lists.replace_word_list(ENGLISH_PARTITION, "a", {"castle": 3})
    assert get_difficulty("castle") == 3
    WordList.objects.all().delete()
    assert get_difficulty("castle") is None


def test_latest_correction_overrides_word_lists_until_deleted(db):
    word_lists.create_word_list(ENGLISH_PARTITION, "a", {"castle": 2})
    first_user, second_user = (User.objects.create_user(name, None) for name in ("one", "two"))
    word_lists.set_word_correction(ENGLISH_PARTITION, "castle", ESL.levels[0], first_user)
    first_timestamp = WordCorrection.objects.get().corrected_at
    word_lists.set_word_correction(ENGLISH_PARTITION, "A castle", ESL.levels[5], second_user)
    correction = WordCorrection.objects.get()
    assert correction.corrected_by == second_user
    assert correction.corrected_at > first_timestamp
    assert get_difficulty("castle") == 5
    word_lists.delete_word_correction(ENGLISH_PARTITION, "Castle")
    assert get_difficulty("castle") == 2


def test_correction_does_not_apply_to_inflection_of_another_headword(db):
    user = User.objects.create_user("one", None)
    word_lists.set_word_correction(ENGLISH_PARTITION, "saw", ESL.levels[5], user)
    assert get_difficulty("saw", "saws") == 5
    assert get_difficulty("see", "saw") is None
