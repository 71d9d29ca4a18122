"""Tests for retraining, comparing and activating model versions through the admin pages.

In URLs and page text, "starter" is the pretrained model and "shelf" is a `Partition`.
"""

import pytest

from annotation.library.visibility import delete_text
from annotation.models import LevelExposure, School, Text
from annotation.partitions import ENGLISH_PARTITION, PARTITIONS
from annotation.scales import CEFR, ESL, RU_GRADE
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.engine.core.parser import Parser
from scoring.inference.registry import get_active_model
from scoring.models import Analysis, Job, ModelVersion, Score
from scoring.training import retrain
from scoring.worker.runner import run_job
from tests.fixtures import first_release_migration
from tests.support.factories import (
    EASY_TEXT,
    MEDIUM_TEXT,
    RUSSIAN_TEXT,
    add_graded_texts,
    add_scored_text,
    add_texts,
    rate_text,
)
from tests.support.russian_factories import add_russian_texts


def post_and_run_job(admin_client, path, **fields):
    """POST `fields` to `path`, run the latest job, and return the HTML of the models page."""
    admin_client.post(path, fields)
    run_job(Job.objects.latest("pk").pk)
    return admin_client.get("/models/").text


def train_and_activate_model(admin_client):
    post_and_run_job(admin_client, "/models/retrain/")
    version = ModelVersion.objects.latest("pk")
    post_and_run_job(admin_client, f"/models/{version.pk}/activate/", anyway="")
    return version


def create_first_release_version(mae, active_mae, active_name="The starter model"):
    """Create a `ModelVersion` in the storage format of the first release."""
    metrics = {"rmse": 1, "exact": 0.5, "pearson": 0.8}
    return ModelVersion.objects.create(
        scale="cefr",
        text_count=20,
        parameters={
            "format": 1,
            "parser": "spacy",
            "intercept": 3,
            "margin": 1,
            "features": [["words_per_sentence", 15, 5, mae]],
        },
        held_out={},
        comparison={
            "candidate": {"mae": mae, **metrics},
            "active": {"mae": active_mae, **metrics},
            "active_name": active_name,
            **first_release_migration.COMPARISON_DEFAULTS,
        },
    )


def get_difficulty(text):
    return Score.objects.get(text=text).difficulty


def test_models_page_shows_missing_rating_count(admin_client):
    add_graded_texts(3)
    assert "rate 17 more" in admin_client.get("/models/").text
    assert "Rate 17 more" in post_and_run_job(admin_client, "/models/retrain/")


def test_retraining_uses_only_teacher_rated_texts(admin_client):
    add_graded_texts(20)
    add_texts(30, publisher_difficulty=5)
    analyse_unfinished_texts()
    post_and_run_job(admin_client, "/models/retrain/")
    assert ModelVersion.objects.get().text_count == 20


def test_activation_rescores_without_parsing_and_is_reversible(admin_client, monkeypatch):
    add_graded_texts(level_offset=2)
    unrated_text = add_scored_text(MEDIUM_TEXT)
    initial_difficulty = get_difficulty(unrated_text)
    monkeypatch.delattr(Parser, "parse_texts")

    post_and_run_job(admin_client, "/models/retrain/")
    assert get_difficulty(unrated_text) == initial_difficulty
    post_and_run_job(admin_client, f"/models/{ModelVersion.objects.get().pk}/activate/")
    assert get_difficulty(unrated_text) > initial_difficulty + 1
    post_and_run_job(admin_client, "/models/starter/activate/")
    assert get_difficulty(unrated_text) == pytest.approx(initial_difficulty)


def test_comparison_uses_held_out_predictions_of_active_model(admin_client):
    add_graded_texts()
    first_version = train_and_activate_model(admin_client)
    second_version = train_and_activate_model(admin_client)
    assert second_version.comparison["active"] == pytest.approx(
        first_version.comparison["candidate"]
    )
    assert not second_version.is_worse


def test_failed_training_keeps_active_model_and_shows_error(admin_client, monkeypatch):
    add_graded_texts()
    active_version = train_and_activate_model(admin_client)

    def raise_memory_error(*args):
        raise MemoryError("allocation failed")

    monkeypatch.setattr(retrain, "train_model", raise_memory_error)
    assert "MemoryError: allocation failed" in post_and_run_job(admin_client, "/models/retrain/")
    assert get_active_model(ENGLISH_PARTITION).version == active_version


def test_unreadable_active_model_is_reported_and_falls_back_to_pretrained_model(admin_client):
    add_graded_texts()
    version = train_and_activate_model(admin_client)
    ModelVersion.objects.update(parameters={"format": 1})
    assert f"{version} cannot be read" in admin_client.get("/models/").text
    assert get_difficulty(add_scored_text(MEDIUM_TEXT)) > 1
    assert ModelVersion.objects.count() == 1


def test_unreadable_candidate_does_not_replace_active_model(admin_client):
    add_graded_texts()
    active_version = train_and_activate_model(admin_client)
    post_and_run_job(admin_client, "/models/retrain/")
    ModelVersion.objects.exclude(pk=active_version.pk).update(parameters=[])
    unreadable_version = ModelVersion.objects.latest("pk")
    assert (
        "cannot be read"
        in admin_client.post(f"/models/{unreadable_version.pk}/activate/", follow=True).text
    )
    assert get_active_model(ENGLISH_PARTITION).version == active_version


def test_model_trained_with_another_parser_is_not_used(admin_client, settings):
    add_graded_texts()
    train_and_activate_model(admin_client)
    settings.PARSER = "stanza"
    assert "trained with the spacy parser" in admin_client.get("/models/").text
    assert get_active_model(ENGLISH_PARTITION).model.parser is None


def test_first_release_version_can_be_displayed_and_activated(admin_client):
    version = create_first_release_version(0.41, 0.9)
    for path in ("/models/", version.get_absolute_url()):
        page = admin_client.get(path).text
        assert "0.41 levels" in page
        assert "has not been compared with the starter model" in page
    post_and_run_job(admin_client, f"/models/{version.pk}/activate/", anyway="")
    assert get_active_model(ENGLISH_PARTITION).version == version


def test_first_release_job_can_be_displayed_and_run(admin_client):
    add_graded_texts(20)
    job = Job.objects.create(kind="train", options={"scale": "esl"})
    first_release_migration.add_job_partition(Job)
    assert admin_client.get("/models/").context["job"] == job
    run_job(job.pk)
    assert ModelVersion.objects.values_list("partition", "scale").get() == ("en-cefr", "esl")


def test_activation_warning_compares_with_currently_active_model(admin_client):
    first_version = create_first_release_version(0.6, 0.9)
    better_version, worse_version = (
        create_first_release_version(mae, 0.6, str(first_version)) for mae in (0.5, 0.7)
    )

    def get_warnings():
        rows = admin_client.get("/models/").context["version_rows"]
        return {version: warning for version, _, warning in rows}

    post_and_run_job(admin_client, f"/models/{first_version.pk}/activate/", anyway="")
    assert get_warnings()[better_version] == ""
    assert f"did worse than {first_version}" in get_warnings()[worse_version]
    page = admin_client.post(f"/models/{worse_version.pk}/activate/", follow=True).text
    assert "Activate anyway" in page
    assert get_active_model(ENGLISH_PARTITION).version == first_version

    post_and_run_job(admin_client, f"/models/{better_version.pk}/activate/")
    assert f"did worse than {better_version}" in get_warnings()[first_version]
    assert f"has not been compared with {better_version}" in get_warnings()[worse_version]


def test_private_and_deleted_texts_are_excluded_from_training_and_comparison(admin_client):
    *_, deleted_after_training, deleted_before_training = add_graded_texts(22, level_offset=2)
    delete_text(deleted_before_training)
    shared_text, private_text = (
        add_scored_text(f"{EASY_TEXT} {title}.", title=title, added_by=admin_client.user)
        for title in ("Visible", "Hidden")
    )
    add_scored_text(MEDIUM_TEXT, title="Secret", added_by=admin_client.user, is_private=True)
    assert "Russian" not in post_and_run_job(admin_client, "/models/retrain/")
    version = ModelVersion.objects.get()
    assert (version.text_count, version.comparison["changes"]["texts"]) == (21, 2)
    assert " of 2</strong> unrated texts" in admin_client.get("/models/").text

    Text.objects.filter(pk=private_text.pk).update(private_to=private_text.added_by)
    delete_text(deleted_after_training)
    page = admin_client.get(version.get_absolute_url()).text
    assert [title in page for title in ("Visible", "Hidden", "Secret")] == [True, False, False]
    assert LevelExposure.objects.get().text == shared_text
    assert len(admin_client.get(f"/models/{version.pk}/texts.csv").text.splitlines()) == 1 + 20


def test_retraining_notice_appears_at_rating_threshold(admin_client):
    def is_notice_displayed():
        is_on_models_page = "There are enough" in admin_client.get("/models/").text
        is_on_dashboard = "There are enough" in admin_client.get("/models/advice/").text
        assert is_on_models_page == is_on_dashboard
        return is_on_models_page

    texts = add_texts(20)
    assert "/models/advice/" in admin_client.get("/ratings/").text
    for index, text in enumerate(texts):
        rate_text(text, "head", 2)
        assert index < 18 or is_notice_displayed() == (index == 19)
    create_first_release_version(0.5, 0.6)
    for index, text in enumerate(texts[:10]):
        rate_text(text, "deputy", 2)
        assert index < 8 or is_notice_displayed() == (index == 9)


def test_partition_without_pretrained_model_is_scored_after_first_activation(admin_client):
    add_scored_text()
    text_id = add_russian_texts(CEFR, (1, 3, 5))[0]
    assert "has no starter model" in admin_client.get("/models/?shelf=ru-cefr").text
    assert get_difficulty(text_id) is None

    page = post_and_run_job(admin_client, "/models/retrain/", shelf="ru-cefr")
    assert "Adapted Flesch alone" in page
    assert "anyway" not in page
    version = ModelVersion.objects.get()
    assert "every text its first" in admin_client.get(version.get_absolute_url()).text
    assert str(version) not in admin_client.get("/models/?shelf=en-cefr").text

    assert f"{version} gives the levels" in post_and_run_job(
        admin_client, f"/models/{version.pk}/activate/"
    )
    assert get_difficulty(text_id) < 2
    assert get_active_model(ENGLISH_PARTITION).version is None


def test_russian_grade_model_can_be_retrained_and_reverted_to_pretrained_model(admin_client):
    add_russian_texts(RU_GRADE)
    add_scored_text(RUSSIAN_TEXT)
    version = train_and_activate_model(admin_client)
    assert get_active_model(PARTITIONS["ru-grade"]).version == version
    assert "Grade 10" in admin_client.get(version.get_absolute_url()).text
    assert "social studies textbooks" in post_and_run_job(admin_client, "/models/starter/activate/")
    assert get_active_model(PARTITIONS["ru-grade"]).version is None


def test_pages_report_old_levels_until_library_is_rescored(admin_client):
    paths = ("/", "/models/", add_scored_text().get_absolute_url())
    admin_client.post("/models/starter/activate/")
    assert all("Some levels are old" in admin_client.get(path).text for path in paths)
    run_job(Job.objects.get().pk)
    assert not any("Some levels are old" in admin_client.get(path).text for path in paths)


def test_comparison_uses_one_scale_and_states_test_texts(admin_client):
    add_graded_texts(20, level_offset=2)
    add_scored_text(EASY_TEXT)
    assert School.get_current().get_partition("en-cefr").scale is ESL
    create_first_release_version(0.41, 0.9)
    page = post_and_run_job(admin_client, "/models/retrain/")
    assert "Errors are in CEFR levels" in page
    assert "changed the CEFR level of" in page
    assert "tested on the same 20 of those texts" in page
    assert "Tested then on 20 of those texts, its average error was 0.41" in page


def test_retraining_is_refused_if_rated_text_cannot_be_analysed(admin_client, monkeypatch):
    text, *_ = add_graded_texts(21)
    Analysis.objects.filter(text=text).update(feature_version="0")
    monkeypatch.delattr(Parser, "parse_texts")
    page = post_and_run_job(admin_client, "/models/retrain/")
    assert "failed.</strong> Rated texts that could not be levelled: 1, including “" in page
    assert not ModelVersion.objects.exists()
