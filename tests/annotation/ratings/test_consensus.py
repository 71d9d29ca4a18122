"""Tests for teacher levels, severities and moderation."""

import numpy as np
import pytest

from annotation.library.visibility import delete_text
from annotation.models import Rater, Severity, Text
from annotation.ratings.consensus import refit_severities, set_moderated_difficulty
from annotation.ratings.storage import make_rating, save_ratings
from annotation.scales import CEFR, ESL
from tests.support.factories import add_text, add_texts, rate_text

pytestmark = pytest.mark.django_db


def test_consensus_averages_difficulty_across_scales():
    text = add_text()
    rate_text(text, "one", 3, CEFR)
    rate_text(text, "two", 90, ESL)
    assert (text.teacher_difficulty, text.rating_count) == (4, 2)


def test_consensus_has_lower_error_than_mean_with_biased_raters():
    rng = np.random.default_rng(7)
    raters = [Rater.objects.get_or_create_by_name(f"teacher {number}") for number in range(6)]
    biases = [-0.8, -0.5, -0.1, 0.2, 0.5, 0.7]
    true_difficulties = rng.uniform(1.5, 5.5, 200)
    ratings, uncorrected_means = [], []
    for text, difficulty in zip(add_texts(200), true_difficulties, strict=True):
        rater_indexes = rng.choice(6, rng.integers(1, 4), replace=False)
        values = [
            np.clip(round(rng.normal(difficulty + biases[index], 0.4)), 1, 6)
            for index in rater_indexes
        ]
        ratings += [
            make_rating(text.pk, raters[index], CEFR, value)
            for index, value in zip(rater_indexes, values, strict=True)
        ]
        uncorrected_means.append(np.mean(values))
    save_ratings(ratings)

    refit_severities()

    consensus = list(Text.objects.order_by("pk").values_list("teacher_difficulty", flat=True))
    assert (
        abs(consensus - true_difficulties).mean()
        < 0.8 * abs(uncorrected_means - true_difficulties).mean()
    )


def test_moderated_difficulty_overrides_consensus_until_cleared():
    text = add_text()
    rate_text(text, "one", 2)
    set_moderated_difficulty(text, 5)
    rate_text(text, "two", 4)
    assert (text.teacher_difficulty, text.rating_count) == (5, 2)

    set_moderated_difficulty(text, None)
    text.refresh_from_db()
    assert text.teacher_difficulty == 3


def test_refit_severities_excludes_deleted_text():
    text = add_text()
    rate_text(text, "lenient", 2)
    rate_text(text, "strict", 5)
    refit_severities()
    assert Severity.objects.get(rater__name="strict").value > 0.5
    delete_text(text)
    refit_severities()
    assert Severity.objects.get(rater__name="strict").value == 0
