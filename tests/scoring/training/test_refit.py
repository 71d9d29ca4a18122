"""Tests of the automatic refit of a model version that an upgrade has outdated."""

import pytest
from django.core.management import call_command
from django.db import connection

from annotation.ingestion.records import Record
from annotation.library.visibility import DuplicateTextError, delete_text, restore_text
from annotation.models import Text
from annotation.partitions import ENGLISH_PARTITION, RUSSIAN
from scoring import tasks
from scoring.engine.encoder import ENCODER_ID
from scoring.engine.ml.model import ENCODER_KEY
from scoring.inference import registry
from scoring.inference.predict import score_records
from scoring.inference.scores import rescore_library
from scoring.library.purge import purge_deleted_texts
from scoring.models import Job, ModelVersion, Score, ScoreRequest, WorkStatus
from scoring.training import refit
from scoring.training.comparison import evaluation
from scoring.training.dataset import get_retraining_status
from scoring.training.retrain import train_candidate
from scoring.worker import refits
from scoring.worker.maintenance import requeue_outdated_results, run_maintenance
from scoring.worker.refits import complete_required_refits
from scoring.worker.runner import run_job
from tests.support.factories import (
    CEFR_PARTITION,
    MEDIUM_TEXT,
    add_graded_texts,
    add_scored_text,
    add_text,
    rate_text,
    write_jsonl,
)
from tests.support.outdated_models import create_outdated_version


@pytest.fixture(autouse=True)
def disable_polling_delay_and_learning_curve(monkeypatch):
    monkeypatch.setattr(evaluation, "LEARNING_CURVE_FRACTIONS", ())
    monkeypatch.setattr(refits, "POLL_INTERVAL_SECONDS", 0)


@pytest.fixture
def texts(db):
    return add_graded_texts(20, level_offset=2)


@pytest.fixture
def outdated_version(texts):
    return create_outdated_version()


def get_active_version():
    return registry.get_active_model(ENGLISH_PARTITION).version


def list_predictions():
    return list(Score.objects.order_by("pk").values_list("model_fingerprint", "difficulty", "low"))


def test_refit_uses_stored_labels_and_reports_both_errors(outdated_version, texts, admin_client):
    rate_text(texts[0], "newcomer", 6)
    assert "will be refitted" in admin_client.get("/models/").text

    assert complete_required_refits()

    version = get_active_version()
    assert (version.replaces, version.reuses_labels) == (outdated_version, True)
    assert version.training_data == outdated_version.training_data
    assert version.comparison["active"] == pytest.approx(outdated_version.comparison["candidate"])
    assert get_retraining_status(ENGLISH_PARTITION).newly_rated_count == 1
    old_mae, new_mae = (version.comparison[key]["mae"] for key in ("active", "candidate"))
    for path in ("/models/", "/models/advice/"):
        page = admin_client.get(path).text
        assert f"{outdated_version} was refitted as {version}, on the same 20 texts" in page
        assert f"was {old_mae:.2f} CEFR levels, and is now {new_mae:.2f}" in page
    assert f"{version} replaces it" in admin_client.get(outdated_version.get_absolute_url()).text
    assert "were not counted" in admin_client.get(version.get_absolute_url()).text
    assert not complete_required_refits()

    registry.activate_model_version(ENGLISH_PARTITION, None)
    registry.activate_model_version(ENGLISH_PARTITION, outdated_version)
    assert (get_active_version(), ModelVersion.objects.count()) == (version, 2)


def test_stored_levels_are_kept_until_refit(outdated_version, teacher_client):
    expected_predictions = list_predictions()
    requeue_outdated_results()
    new_text = add_scored_text(MEDIUM_TEXT)
    rescore_library()

    assert list_predictions() == [*expected_predictions, ("", None, None)]
    assert "until it has been refitted" in teacher_client.get(new_text.get_absolute_url()).text
    (result,) = score_records([Record(MEDIUM_TEXT)], None, print)
    assert result.level is None
    assert "refitted" in result.reason

    run_job(Job.objects.get().pk)
    rescore_library()
    fingerprint = registry.get_active_model(ENGLISH_PARTITION).fingerprint
    assert {prediction[0] for prediction in list_predictions()} == {fingerprint}


def test_refit_follows_merges_and_omits_deleted_private_and_edited_texts(
    outdated_version, texts, teacher_client, admin_client
):
    deleted_text, private_text, edited_text, purged_text, duplicated_text = texts[:5]
    delete_text(purged_text)
    merged_text = add_text(purged_text.body)
    with pytest.raises(DuplicateTextError):
        restore_text(purged_text)
    purge_deleted_texts()
    delete_text(duplicated_text)
    unrated_duplicate = add_text(duplicated_text.body)
    delete_text(deleted_text)
    Text.objects.filter(pk=private_text.pk).update(private_to=teacher_client.user)
    Text.objects.filter(pk=edited_text.pk).update(body=MEDIUM_TEXT, checksum="edited")

    complete_required_refits()

    assert get_active_version().training_data == [
        *outdated_version.training_data[5:],
        [merged_text.pk, *outdated_version.training_data[3][1:]],
        [unrated_duplicate.pk, *outdated_version.training_data[4][1:]],
    ]
    assert "17 of its 20 texts" in admin_client.get("/models/").text


def test_refit_uses_current_ratings_if_version_stored_no_labels(outdated_version, admin_client):
    ModelVersion.objects.update(training_data=[])
    rate_text(add_text(MEDIUM_TEXT), "head", 4)

    complete_required_refits()

    version = get_active_version()
    assert (version.text_count, version.reuses_labels) == (21, False)
    assert "tested on different texts" in admin_client.get("/models/").text


def test_failed_refit_runs_again_only_on_request(outdated_version, texts, admin_client):
    expected_predictions = list_predictions()
    for text in texts[5:]:
        delete_text(text)

    complete_required_refits()
    requeue_outdated_results()
    run_maintenance()

    assert not complete_required_refits()
    assert Job.objects.get().has_failed
    assert list_predictions() == expected_predictions
    page = admin_client.get("/models/").text
    assert "could not be refitted" in page
    assert page.count("Rate 5 more") == 1

    for text in texts[5:]:
        restore_text(text)
    candidate = train_candidate(CEFR_PARTITION)
    assert candidate.comparison["active"] == pytest.approx(outdated_version.comparison["candidate"])
    admin_client.post(f"/models/{outdated_version.pk}/activate/")
    complete_required_refits()
    assert get_active_version().replaces == outdated_version


def test_activation_during_refit_takes_precedence(outdated_version, monkeypatch):
    train_version = refit.train_version

    def activate_and_train(*arguments):
        registry.activate_model_version(ENGLISH_PARTITION, None)
        return train_version(*arguments)

    monkeypatch.setattr(refit, "train_version", activate_and_train)
    complete_required_refits()
    assert (get_active_version(), ModelVersion.objects.count()) == (None, 1)


def test_activating_outdated_version_keeps_active_model_until_refit(outdated_version, admin_client):
    admin_client.post("/models/starter/activate/")
    path = f"/models/{outdated_version.pk}/activate/"
    assert "refitted first" in admin_client.post(path, {"anyway": ""}, follow=True).text
    assert get_active_version() is None
    run_job(Job.objects.get(kind=Job.Kind.REFIT).pk)
    assert get_active_version().replaces == outdated_version


def test_refit_of_killed_worker_is_resumed_once(outdated_version):
    run_maintenance()
    Job.objects.update(status=WorkStatus.RUNNING, claimed_by="killed", attempt_count=1)
    complete_required_refits()
    assert Job.objects.get(kind=Job.Kind.REFIT).status == WorkStatus.DONE
    assert outdated_version.replacements.get().is_active


@pytest.mark.parametrize("task", [tasks.analyse_pending_texts, tasks.score_pending_requests])
def test_worker_refits_before_scoring(outdated_version, task):
    ScoreRequest.objects.create(texts=[[MEDIUM_TEXT, "en"]])
    task.run()
    ((level, *_),) = ScoreRequest.objects.get().results
    assert level
    assert get_active_version().replaces == outdated_version


@pytest.mark.skipif(
    connection.vendor != "sqlite", reason="The heartbeat thread waits for the test's transaction."
)
@pytest.mark.parametrize("command", ["score", "import", "train"])
def test_command_refits_first(outdated_version, command, tmp_path, capsys):
    path = write_jsonl(tmp_path / "texts.jsonl", [{"text": MEDIUM_TEXT}])
    call_command(command, *([] if command == "train" else [path]))
    assert f"{outdated_version} was refitted" in capsys.readouterr().err
    fingerprint = registry.get_active_model(ENGLISH_PARTITION).fingerprint
    assert {prediction[0] for prediction in list_predictions()} == {fingerprint}


@pytest.mark.parametrize(
    ("feature_key", "encoder_id", "is_outdated"),
    [("words", ENCODER_ID, False), ("removed", ENCODER_ID, True), ("words", "other", True)],
)
def test_version_is_outdated_by_feature_or_encoder(db, feature_key, encoder_id, is_outdated):
    parameters = registry.get_pretrained_model(ENGLISH_PARTITION).model.to_json()
    parameters[ENCODER_KEY] = encoder_id
    parameters["features"][0][0] = feature_key
    ModelVersion.objects.create(
        is_active=True, text_count=20, comparison={}, held_out={}, parameters=parameters
    )
    assert not registry.enqueue_required_refits([RUSSIAN])
    assert bool(registry.enqueue_required_refits()) == is_outdated
