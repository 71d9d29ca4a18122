"""Tests for the ratings dashboard, the moderation queue and the ratings export."""

import tracemalloc

import pytest

from annotation.ingestion.files import read_records
from annotation.models import Assignment, Flag, Rater, Rating, School, Text
from annotation.ratings.coverage import Coverage
from annotation.ratings.storage import make_rating
from annotation.scales import CEFR, ESL
from annotation.views import moderation
from tests.support.factories import EASY_TEXT, add_text, add_texts, rate_text
from tests.support.rating import get_next_assignment, submit_answer


def get_disputed_texts(response):
    return [disagreement.text for disagreement in response.context["disagreements"]]


def add_full_rating_matrix(rater_count, text_count):
    """Store a rating of each of `text_count` new texts by each of `rater_count` new raters."""
    names = [f"rater {index:04}" for index in range(rater_count)]
    raters = Rater.objects.bulk_create(Rater(name=name, key=name) for name in names)
    texts = add_texts(text_count)
    Rating.objects.bulk_create(
        make_rating(text.pk, rater, CEFR, 1 + text_index % 5 + rater_index % 2)
        for text_index, text in enumerate(texts)
        for rater_index, rater in enumerate(raters)
    )
    Text.objects.update(teacher_difficulty=3)


def test_dashboard_reports_coverage_and_level_distribution(admin_client):
    fully_rated_text, partly_rated_text, _ = add_texts(3)
    for rater_name in ("one", "two", "three"):
        rate_text(fully_rated_text, rater_name, 5)
    rate_text(partly_rated_text, "one", 1)
    context = admin_client.get("/ratings/").context
    assert context["coverage"] == Coverage(
        target_rating_count=3, unrated_count=1, partly_rated_count=1, complete_count=1
    )
    assert [count for _, count in context["distribution"]] == [1, 0, 0, 0, 0, 1]


def test_moderation_queue_orders_by_disagreement_and_omits_moderated_texts(admin_client):
    no_gap_text, small_gap_text, large_gap_text = add_texts(3)
    for text, second_difficulty in [(no_gap_text, 2), (small_gap_text, 3), (large_gap_text, 6)]:
        rate_text(text, "one", 2)
        rate_text(text, "two", second_difficulty)
    assert get_disputed_texts(admin_client.get("/moderation/")) == [
        large_gap_text,
        small_gap_text,
    ]
    response = admin_client.post(
        f"/moderation/texts/{large_gap_text.pk}/", {"level": "Intermediate"}, follow=True
    )
    assert get_disputed_texts(response) == [small_gap_text]


@pytest.mark.parametrize(("form_data", "expected_open"), [({"withdraw": ""}, False), ({}, True)])
def test_resolve_flag_withdraws_text_or_dismisses_flag(admin_client, form_data, expected_open):
    assignment = Assignment.objects.create(rater=admin_client.user.rater, text=add_text())
    flag = Flag.objects.create(assignment=assignment, reason="broken")
    response = admin_client.post(f"/moderation/flags/{flag.pk}/", form_data, follow=True)
    admin_client.post("/settings/collections/", {"collection": "", "open": "yes"})
    assert (list(response.context["flags"]), Text.objects.get().open_for_rating) == (
        [],
        expected_open,
    )


def test_anonymous_export_replaces_rater_names_with_distinct_pseudonyms(admin_client):
    text = add_text()
    rate_text(text, "First Rater", 2)
    rate_text(text, "Second Rater", 3)
    content = admin_client.get("/ratings/export/?format=csv&anonymous=on").content
    assert b"Rater" not in content
    assert len({record.rater for record in read_records("a.csv", content)}) == 2


def test_csv_export_escapes_formulas(admin_client):
    rate_text(add_text(title="=1+1"), "@rater", 2)
    content = admin_client.get("/ratings/export/?format=csv").content
    assert b",'=1+1," in content
    assert b",'@rater," in content


def test_xlsx_export_reports_text_over_cell_limit(admin_client):
    rate_text(add_text(EASY_TEXT * 200), "one", 2)
    assert "Use CSV or JSONL" in admin_client.get("/ratings/export/?format=xlsx", follow=True).text


def test_dashboard_agreement_updates_after_rating_and_deletion(admin_client):
    def get_shared_text_count():
        return admin_client.get("/ratings/").context["agreement"].shared_text_count

    text = add_text()
    rate_text(text, "one", 2)
    assert get_shared_text_count() == 0
    rate_text(text, "two", 3)
    assert get_shared_text_count() == get_shared_text_count() == 1
    admin_client.post(f"/texts/{text.pk}/delete/")
    assert get_shared_text_count() == 0


def test_dashboard_memory_and_size_are_not_quadratic_in_rater_count(admin_client):
    rater_count = 1200
    add_full_rating_matrix(rater_count, text_count=5)
    tracemalloc.start()
    try:
        response = admin_client.get("/ratings/")
        _, peak_byte_count = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_byte_count < 8 * rater_count**2  # one float64 matrix of raters by raters
    assert len(response.content) < 100_000


def test_dashboard_pages_list_each_rater_and_pair_once(admin_client, monkeypatch):
    monkeypatch.setattr(moderation, "RATERS_PER_PAGE", 2)
    monkeypatch.setattr(moderation, "PAIRS_PER_PAGE", 3)
    add_full_rating_matrix(rater_count=4, text_count=5)
    responses = [
        admin_client.get("/ratings/", query) for query in ({}, {"pair_page": 2}, {"page": 2})
    ]
    assert "?pair_page=2#pairs" in responses[0].text
    assert "?page=2#teachers" in responses[0].text
    raters = [[rater.name[-1] for rater in response.context["raters"]] for response in responses]
    assert raters == [["0", "1"], ["0", "1"], ["2", "3"]]
    pairs = [
        [pair.first_rater[-1] + pair.second_rater[-1] for pair in response.context["pairs"]]
        for response in responses
    ]
    assert pairs == [["01", "02", "03"], ["12", "13"], ["23"]]


def test_dashboard_describes_severity_as_relative_to_mean_of_all_raters(admin_client):
    add_full_rating_matrix(rater_count=2, text_count=12)
    page = admin_client.get("/ratings/").text
    assert "+0.46" in page
    assert "than the average of all teachers, herself included" in page


def test_moderation_queue_limits_rater_names_per_level(admin_client):
    add_full_rating_matrix(rater_count=26, text_count=1)
    assert admin_client.get("/moderation/").text.count("and 3 more") == 2


@pytest.mark.parametrize("scale", [ESL, CEFR])
def test_moderation_queue_is_independent_of_school_scale(admin_client, scale):
    School.objects.update_or_create(pk=1, defaults={"scale_keys": {"en": scale.key}})
    texts = add_texts(3)
    for text, rating_scale, values in zip(
        texts, [CEFR, ESL, CEFR], [(2, 3), (30, 50), (2, 2.9)], strict=True
    ):
        for rater_name, value in zip(("one", "two"), values, strict=True):
            rate_text(text, rater_name, value, rating_scale)
    assert get_disputed_texts(admin_client.get("/moderation/")) == texts[:2]


def test_moderation_queue_omits_text_pending_for_admin(admin_client):
    text = add_text()
    rate_text(text, "one", 1)
    rate_text(text, "two", 5)
    assignment = get_next_assignment(admin_client)
    assert get_disputed_texts(admin_client.get("/moderation/")) == []

    submit_answer(admin_client, assignment, "Advanced")

    assert Rating.objects.get(rater=admin_client.user.rater).is_blind
    assert get_disputed_texts(admin_client.get("/moderation/")) == [text]
