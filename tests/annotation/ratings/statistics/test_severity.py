"""Tests for rater severity estimation."""

import numpy as np
import pytest

from annotation.ratings.statistics import severity
from annotation.ratings.statistics.severity import SeverityModel


def estimate_severities_from_tuples(*ratings):
    """Estimate severities from (text id, rater id, value) tuples."""
    text_ids, rater_ids, values = zip(*ratings, strict=True)
    return SeverityModel(np.array(text_ids), np.array(rater_ids), np.array(values)).severities


def test_severity_is_independent_of_text_difficulty():
    easy_ratings = [(text_id, rater_id, 1.0) for text_id in range(10) for rater_id in (1, 2)]
    hard_ratings = [(text_id, rater_id, 6.0) for text_id in range(10, 20) for rater_id in (2, 3)]
    severities = estimate_severities_from_tuples(*easy_ratings, *hard_ratings)
    assert list(severities.values()) == pytest.approx([0] * 3)


def test_severity_is_positive_for_stricter_rater():
    severities = estimate_severities_from_tuples(
        *((text_id, rater_id, 3.0 + rater_id) for text_id in range(99) for rater_id in (0, 1))
    )
    assert (severities[0], severities[1]) == pytest.approx((-0.495, 0.495))


def test_severity_is_omitted_for_rater_without_shared_text():
    assert estimate_severities_from_tuples((1, 1, 2.0), (1, 2, 3.0), (2, 3, 6.0)).keys() == {1, 2}


def test_standard_error_matches_standard_deviation_of_estimates():
    rng = np.random.default_rng(0)
    text_ids, rater_ids = np.divmod(np.arange(120), 3)
    models = [SeverityModel(text_ids, rater_ids, rng.normal(3, 0.6, 120)) for _ in range(300)]
    standard_deviation = np.std([model.severities[0] for model in models])
    standard_errors = [model.compute_standard_errors([0])[0] for model in models]
    assert np.mean(standard_errors) == pytest.approx(standard_deviation, rel=0.15)


def test_iterative_solver_matches_direct_solver(monkeypatch):
    rng = np.random.default_rng(0)
    text_ids, rater_ids = np.nonzero(rng.random((80, 40)) < 0.06)
    values = rng.normal(3, 1, len(text_ids))
    model = SeverityModel(text_ids, rater_ids, values)
    expected_errors = model.compute_standard_errors(range(40))
    monkeypatch.setattr(severity, "MAX_DIRECT_SOLVE_RATER_COUNT", 0)
    iterative_model = SeverityModel(text_ids, rater_ids, values)
    assert iterative_model.severities == pytest.approx(model.severities, abs=1e-7)
    assert iterative_model.compute_standard_errors(range(40)) == pytest.approx(expected_errors)
