"""Tests for agreement statistics and their caches."""

import io
import json
import random
from unittest.mock import Mock

import pytest
from django.core.management import call_command

from annotation.library.visibility import delete_text, restore_text
from annotation.models import Rater, Rating
from annotation.ratings import agreement, arrays
from annotation.ratings.agreement import (
    compute_agreement,
    get_cached_agreement,
    serialize_agreement,
)
from annotation.ratings.defaults import apply_most_common_scale
from annotation.ratings.storage import (
    make_rating,
    record_level_exposures,
    save_ratings,
    transfer_ratings,
)
from annotation.scales import CEFR, ESL
from tests.support.factories import CEFR_PARTITION, add_texts, rate_text

pytestmark = pytest.mark.django_db


def run_agreement_command():
    output = io.StringIO()
    call_command("agreement", format="json", stdout=output)
    return json.loads(output.getvalue())


def test_agreement_command_reports_no_alpha_without_ratings():
    assert (run_agreement_command()["alpha"], run_agreement_command()["raters"]) == (None, {})


def test_agreement_command_reports_severity_in_levels_of_rating_scale():
    for text_index, text in enumerate(add_texts(49)):
        rate_text(text, "Lenient", ESL.levels[text_index % 5].value, ESL)
        rate_text(text, "Strict", ESL.levels[text_index % 5 + 1].value, ESL)
    result = run_agreement_command()
    assert result["scale"] == "esl"
    assert result["raters"]["Strict"]["severity"] == pytest.approx(0.49)
    assert result["pairs"][0]["texts"] == 49


def test_compute_agreement_excludes_non_blind_ratings():
    texts = add_texts(7)
    for level_number, text in enumerate(texts[:6], start=1):
        rate_text(text, "one", level_number)
        rate_text(text, "two", 7 - level_number)
    initial_agreement = compute_agreement(CEFR_PARTITION)

    record_level_exposures(
        Rater.objects.get_or_create_by_name("two").pk, [text.pk for text in texts]
    )
    rate_text(texts[6], "one", 6)
    for level_number, text in enumerate(texts, start=1):
        rate_text(text, "two", min(level_number, 6))

    final_agreement = compute_agreement(CEFR_PARTITION)
    assert (final_agreement.alpha, final_agreement.shared_text_count) == (
        initial_agreement.alpha,
        6,
    )
    assert "often disagree" in final_agreement.interpretation


def test_compute_agreement_counts_corrected_rating_once_and_uses_all_durations():
    (text,) = add_texts(1)
    rater = Rater.objects.get_or_create_by_name("a")
    for value, seconds in ((1, 10), (2, None), (3, 21)):
        save_ratings([make_rating(text.pk, rater, CEFR, value, duration_seconds=seconds)])
    rate_text(text, "b", 1)
    statistics = compute_agreement(CEFR_PARTITION).raters
    assert [(rater.rating_count, rater.median_seconds) for rater in statistics] == [
        (1, 15.5),
        (1, None),
    ]


def test_cached_agreement_equals_uncached_after_random_changes(monkeypatch):
    monkeypatch.setattr(arrays, "IDS_PER_BLOCK", 4)
    rng = random.Random(0)
    texts = add_texts(6)

    def add_random_rating(text):
        scale = rng.choice([CEFR, ESL])
        rate_text(text, rng.choice("abc"), rng.choice(scale.levels).value, scale)

    def transfer_to_random_text(text):
        transfer_ratings(text, rng.choice([other for other in texts if other != text]))

    def delete_ratings(text):
        Rating.objects.filter(text=text).delete()

    operations = [add_random_rating] * 10
    operations += [delete_text, restore_text, restore_text, transfer_to_random_text, delete_ratings]
    for _ in range(80):
        operation = rng.choice(operations)
        operation(rng.choice(texts))
        expected = serialize_agreement(compute_agreement(apply_most_common_scale(CEFR_PARTITION)))
        assert serialize_agreement(get_cached_agreement(CEFR_PARTITION)) == expected


def test_get_partition_ratings_reloads_only_changed_block(monkeypatch):
    monkeypatch.setattr(arrays, "IDS_PER_BLOCK", 2)
    texts = add_texts(4)
    for text in texts:
        rate_text(text, "one", 1)
    arrays.get_partition_ratings(CEFR_PARTITION)
    load_spy = Mock(wraps=arrays.load_rating_array)
    monkeypatch.setattr(arrays, "load_rating_array", load_spy)
    rate_text(texts[0], "two", 1)
    assert [len(arrays.get_partition_ratings(CEFR_PARTITION)) for _ in range(2)] == [5, 5]
    (only_call,) = load_spy.call_args_list
    assert only_call.args[0].count() <= 2


def test_serialize_agreement_uses_published_keys():
    for level_number, text in enumerate(add_texts(5), start=1):
        rate_text(text, "Ann", level_number)
        rate_text(text, "Bob", level_number)
    output = serialize_agreement(compute_agreement(CEFR_PARTITION))
    assert list(output) == [
        "scale",
        "alpha",
        "alpha_interval",
        "shared_texts",
        "raters",
        "pairs",
        "pairs_truncated",
    ]
    assert list(output["raters"]["Ann"]) == [
        "name",
        "ratings",
        "median_seconds",
        "severity",
        "margin",
    ]
    assert output["pairs"] == [{"first": "Ann", "second": "Bob", "texts": 5, "kappa": 1}]


@pytest.mark.parametrize(("max_pair_count", "expected_truncated"), [(2, True), (3, False)])
def test_serialize_agreement_limits_pair_count(monkeypatch, max_pair_count, expected_truncated):
    monkeypatch.setattr(agreement, "MAX_SERIALIZED_PAIR_COUNT", max_pair_count)
    for level_number, text in enumerate(add_texts(5), start=1):
        for name in ("Cy", "Ann", "bob"):
            rate_text(text, name, level_number)
    output = run_agreement_command()
    expected_pairs = [("Ann", "bob"), ("Ann", "Cy"), ("bob", "Cy")][:max_pair_count]
    assert [(pair["first"], pair["second"]) for pair in output["pairs"]] == expected_pairs
    assert output["pairs_truncated"] is expected_truncated


@pytest.mark.parametrize(
    ("text_count", "level_count", "expected_interpretation"),
    [(6, 1, "The ratings do not vary"), (11, 6, "too early to say"), (20, 6, "can be relied on")],
)
def test_interpretation_of_full_agreement_depends_on_sample(
    text_count, level_count, expected_interpretation
):
    for index, text in enumerate(add_texts(text_count)):
        for name in ("Ann", "Bob"):
            rate_text(text, name, 1 + index % level_count)
    result = compute_agreement(CEFR_PARTITION)
    assert expected_interpretation in result.interpretation
    assert result.informative_interval is None
