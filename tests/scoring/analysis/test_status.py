"""Tests of the counts that the `status` command prints."""

from scoring.analysis.status import get_library_status
from scoring.models import Analysis
from tests.support.factories import HARD_TEXT, RUSSIAN_TEXT, add_scored_text


def test_empty_library_has_zero_counts(db):
    assert set(get_library_status().values()) == {0}


def test_outdated_analysis_counts_as_pending(db):
    add_scored_text()
    add_scored_text(RUSSIAN_TEXT)
    Analysis.objects.filter(text=add_scored_text(HARD_TEXT)).update(feature_version="0")
    expected_status = {"texts": 3, "scored": 2, "pending": 1, "failed": 0, "ratings": 0}
    assert get_library_status() == expected_status
