"""Tests for the library page and the views that add sample data."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Rating, Text
from scoring.models import Analysis, Job, Score
from scoring.worker.runner import run_job
from tests.support.corpus_archive import make_collection_zip, serve_content
from tests.support.factories import (
    HARD_TEXT,
    add_scored_text,
    add_text,
    add_texts,
    rate_text,
    search_titles,
)
from tests.support.uploads import read_pending_uploads


def test_effective_level_prefers_teachers_then_publisher_then_model(teacher_client):
    add_scored_text(HARD_TEXT, title="by model")
    add_scored_text(f"Two. {HARD_TEXT}", title="by publisher", publisher_difficulty=3)
    rated_text = add_scored_text(f"Three. {HARD_TEXT}", title="by teachers", publisher_difficulty=3)
    rate_text(rated_text, "one", 1)
    for level, title, source in [
        ("Advanced", "by model", "Estimated by the model"),
        ("Intermediate", "by publisher", "Publisher’s level"),
        ("Beginner", "by teachers", "Rated by teachers (1)"),
    ]:
        assert search_titles(teacher_client, level=level) == [title]
        assert source in teacher_client.get("/", {"level": level}).text


@pytest.mark.parametrize(
    ("query", "expected_titles"),
    [
        ("mother's day", ["Mother’s Day"]),
        ("part-time", ["Jobs"]),
        ("Unit 3: food", ["Unit 3: Food"]),
        ("ofﬁ\xadces", ["Jobs"]),
        ("“clean an office”", ["Jobs"]),
        ('"office clean"', []),
        ("office NOT food", []),
        ("title:* (jobs", []),
        ('"', ["Unit 3: Food", "Jobs", "Mother’s Day"]),
    ],
)
def test_keyword_search_treats_punctuation_and_operators_as_plain_text(
    teacher_client, query, expected_titles
):
    add_text("We gave her flowers.", title="Mother’s Day")
    add_text("I clean an office part-time.", title="Jobs")
    add_text("Rice and beans.", title="Unit 3: Food")
    assert search_titles(teacher_client, q=query) == expected_titles


def test_keyword_search_ranks_title_match_first(teacher_client):
    add_text(HARD_TEXT, title="Whales")
    add_text(f"{HARD_TEXT} Whales.", title="Other")
    assert search_titles(teacher_client, q="whale") == ["Whales", "Other"]


def test_search_results_escape_html(teacher_client):
    add_text("A <script>x</script> whale", title="<b>Bold</b>")
    for page in (teacher_client.get("/").text, teacher_client.get("/?q=whale").text):
        assert "<script>x" not in page
        assert "&lt;b&gt;Bold" in page
    assert "<mark>whale</mark>" in page


def test_large_library_is_listed_from_stored_scores_with_bounded_query_count(
    teacher_client, django_assert_max_num_queries
):
    Score.objects.bulk_create(Score(text=text, difficulty=3.4) for text in add_texts(1000))
    with django_assert_max_num_queries(22):
        page = teacher_client.get("/", {"level": "Intermediate", "q": "cat", "page": 3})
    assert (len(page.context["results"]), page.context["page"].paginator.count) == (20, 1000)
    assert not Analysis.objects.filter(status="done").exists()


def test_add_samples_is_idempotent_and_adds_unrated_model_written_texts(teacher_client):
    assert "Add the sample texts" in teacher_client.get("/").text
    for _ in range(2):
        page = teacher_client.post("/library/samples/", follow=True)
    assert page.text.count("Model-written") == Text.objects.count() == 18
    assert not Rating.objects.exists()


def test_upload_collection_adds_texts_from_zip(teacher_client):
    upload = SimpleUploadedFile("corpus.zip", make_collection_zip())
    teacher_client.post("/library/collection/upload/", {"archive": upload})
    read_pending_uploads()
    assert search_titles(teacher_client, level="Advanced") == ["Nature", "Town life"]
    assert not Rating.objects.exists()


@pytest.mark.parametrize(
    ("content", "status", "expected_error"),
    [(b"", 404, "404 Not Found"), (b"<html>", 200, "readable ZIP")],
)
def test_failed_collection_download_shows_error_and_upload_link(
    teacher_client, settings, content, status, expected_error
):
    teacher_client.post("/library/collection/download/")
    with serve_content(content, status) as settings.COLLECTION_URL:
        run_job(Job.objects.get().pk)
    page = teacher_client.get("/").text
    assert expected_error in page
    assert "Add OneStopEnglish from a ZIP file" in page


def test_clear_search_link_appears_only_with_criteria(teacher_client):
    add_text()
    assert "Clear the search" in teacher_client.get("/", {"level": "Advanced"}).text
    assert "Clear the search" not in teacher_client.get("/", {"q": "", "page": 1}).text


def test_progress_counts_only_visible_texts(teacher_client, admin_client):
    add_scored_text()
    add_text(HARD_TEXT, added_by=teacher_client.user, is_private=True)
    for path in ("/", "/library/activity/"):
        activities = [
            client.get(path).context["activity"] for client in (teacher_client, admin_client)
        ]
        counts = [(activity.pending_count, activity.total_count) for activity in activities]
        assert counts == [(1, 2), (0, 1)]
