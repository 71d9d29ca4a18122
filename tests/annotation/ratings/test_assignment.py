"""Tests for the assignment of texts to raters."""

import random

import pytest

from annotation.models import Rater, School, Text
from annotation.ratings.assignment import get_or_create_assignments
from tests.support.factories import CEFR_PARTITION, add_texts, rate_text

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def fixed_random_seed():
    random.seed(1)


def rate_assigned_texts(rater_name, count=1):
    """Rate up to `count` texts in assignment order as `rater_name`, and return them."""
    rater = Rater.objects.get_or_create_by_name(rater_name)
    rated_texts = []
    while len(rated_texts) < count:
        assignments = get_or_create_assignments(rater, CEFR_PARTITION, School())
        if not assignments:
            break
        rated_texts.append(assignments[0].text)
        rate_text(rated_texts[-1], rater_name, 3)
    return rated_texts


def test_assignments_cover_every_text_once_in_per_rater_order():
    texts = add_texts(30)
    first_order, second_order = rate_assigned_texts("one", 99), rate_assigned_texts("two", 99)
    assert sorted(first_order, key=lambda text: text.pk) == texts
    assert sorted(second_order, key=lambda text: text.pk) == texts
    assert texts != first_order != second_order


def test_new_text_is_assigned_after_queue_is_exhausted():
    add_texts(2)
    rate_assigned_texts("one", 2)
    new_texts = add_texts(1)
    assert rate_assigned_texts("one", 9) == new_texts


def test_assignment_is_dropped_when_text_is_closed():
    add_texts(3)
    rater = Rater.objects.get_or_create_by_name("one")
    assigned_text = get_or_create_assignments(rater, CEFR_PARTITION, School())[0].text
    Text.objects.filter(pk=assigned_text.pk).update(open_for_rating=False)
    assert assigned_text not in rate_assigned_texts("one", 9)


def test_assignments_separate_texts_of_same_group():
    for article in range(30):
        add_texts(3, group=f"article {article}")
    groups = [text.group for text in rate_assigned_texts("one", 60)]
    assert all(len(set(groups[start : start + 15])) == 15 for start in range(45))


def test_assignments_cover_library_with_single_group():
    add_texts(3, group="only")
    assert len(rate_assigned_texts("one", 9)) == 3


@pytest.mark.parametrize("is_interleaved", [False, True])
def test_assignments_overlap_between_raters_in_large_library(is_interleaved):
    add_texts(5000)
    rater_names = [f"teacher {number}" for number in range(5)]
    for rater_name in rater_names * 30 if is_interleaved else sorted(rater_names * 30):
        rate_assigned_texts(rater_name)
    assert Text.objects.filter(rating_count__gte=2).count() >= 25
    assert Text.objects.filter(rating_count__gt=3).count() == 0
