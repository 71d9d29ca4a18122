"""Tests for the summary on a text's report page."""

from scoring.models import Analysis, Score
from tests.support.factories import (
    EASY_TEXT,
    HARD_TEXT,
    MEDIUM_TEXT,
    add_scored_text,
    add_text,
    rate_text,
)


def test_report_shows_rejection_reason_for_short_text(teacher_client):
    assert (
        "too short to level"
        in teacher_client.get(add_scored_text("Welcome!").get_absolute_url()).text
    )


def test_report_shows_prediction_interval_and_all_formula_scores(teacher_client):
    page = teacher_client.get(add_scored_text(MEDIUM_TEXT).get_absolute_url())
    assert "How sure the model is" in page.text
    assert len(page.context["summary"].formula_scores) == 8


def test_report_explains_prediction(teacher_client):
    for body, direction in ((EASY_TEXT, "Easier:"), (HARD_TEXT, "Harder:")):
        assert (
            teacher_client.get(add_scored_text(body).get_absolute_url()).text.count(direction) >= 3
        )


def test_report_shows_typical_feature_values_by_level(teacher_client):
    summary = teacher_client.get(add_scored_text().get_absolute_url()).context["summary"]
    length_row = next(row for row in summary.feature_rows if row.name == "Words per sentence")
    assert float(length_row.typical_values[1]) < float(length_row.typical_values[4])


def test_report_does_not_link_javascript_url(teacher_client):
    text = add_text(url="javascript:alert(1)")
    assert 'href="javascript' not in teacher_client.get(text.get_absolute_url()).text


def test_retry_analysis_requeues_failed_text(teacher_client):
    text = add_text()
    Analysis.objects.update(status="failed", attempt_count=3, error="Out of memory")
    assert "Out of memory" in teacher_client.get(text.get_absolute_url()).text
    teacher_client.post(f"/texts/{text.pk}/retry/")
    assert Analysis.objects.values_list("status", "attempt_count").get() == ("pending", 0)


def test_report_shows_sublevel_for_the_model_only(teacher_client):
    text = add_scored_text()
    rate_text(text, "head", 4)
    Score.objects.update(difficulty=3.3)
    page = teacher_client.get(text.get_absolute_url()).text
    for expected_part in (">Intermediate (mid)<", "approximately high B1<", "approximately B2<"):
        assert expected_part in page
