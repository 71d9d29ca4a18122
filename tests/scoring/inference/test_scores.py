"""Tests of rescoring the library, including concurrent edits and model activation."""

import pytest
from django.db import connection

from annotation.ingestion.records import Record
from annotation.partitions import ENGLISH_PARTITION
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.engine.encoder import ENCODER_ID
from scoring.engine.ml.model import ENCODER_KEY, Model
from scoring.inference import registry, scores
from scoring.library.editing import update_text
from scoring.models import ModelVersion, Score
from tests.support.factories import HARD_TEXT, add_texts


@pytest.fixture
def texts(db, monkeypatch):
    """Five texts, whose scores of 99 are from a model that is no longer active."""
    monkeypatch.setattr(scores, "BATCH_SIZE", 2)
    added_texts = add_texts(5)
    analyse_unfinished_texts()
    Score.objects.update(model_fingerprint="outdated", difficulty=99)
    return added_texts


def run_during_prediction(monkeypatch, callback):
    """Call `callback` once, after the first batch is read and before it is saved."""
    predict = Model.predict

    def predict_after_callback(model, rows):
        monkeypatch.setattr(Model, "predict", predict)
        callback()
        return predict(model, rows)

    monkeypatch.setattr(Model, "predict", predict_after_callback)


def test_rescore_library_keeps_every_text_scored(texts):
    snapshots = []

    def record_counts(completed_count, total_count):
        scored_rows = Score.objects.exclude(difficulty=None)
        snapshots.append((scored_rows.count(), scored_rows.filter(difficulty=99).count()))

    scores.rescore_library(record_counts)
    record_counts(5, 5)
    assert snapshots == [(5, 5), (5, 3), (5, 1), (5, 0)]


def test_rescore_library_predicts_outside_transaction(texts, monkeypatch):
    transaction_depths = []
    run_during_prediction(
        monkeypatch, lambda: transaction_depths.append(len(connection.atomic_blocks))
    )
    scores.rescore_library()
    assert transaction_depths == [len(connection.atomic_blocks)]


@pytest.mark.parametrize("is_analysed_again", [False, True])
def test_rescore_library_skips_concurrently_edited_text(
    texts, admin_client, monkeypatch, is_analysed_again
):
    def edit_text():
        update_text(texts[0].pk, Record(HARD_TEXT), ENGLISH_PARTITION, admin_client.user)
        if is_analysed_again:
            analyse_unfinished_texts()

    run_during_prediction(monkeypatch, edit_text)
    scores.rescore_library()
    difficulties = dict(Score.objects.values_list("text", "difficulty"))
    if is_analysed_again:
        assert difficulties[texts[0].pk] > difficulties[texts[1].pk] + 1
    else:
        assert texts[0].pk not in difficulties


def test_rescore_library_does_not_overwrite_scores_of_newer_model(texts, monkeypatch):
    other_version = ModelVersion.objects.create(
        text_count=20,
        comparison={},
        held_out={},
        parameters={
            "format": 1,
            "parser": None,
            "intercept": 4,
            "margin": 1,
            "features": [["words_per_sentence", 10, 1, 0]],
        },
    )

    def activate_and_rescore():
        registry.activate_model_version(ENGLISH_PARTITION, other_version)
        scores.rescore_library()

    run_during_prediction(monkeypatch, activate_and_rescore)
    scores.rescore_library()
    assert set(Score.objects.values_list("difficulty", flat=True)) == {4}


def test_active_model_loads_the_stored_parameters(texts):
    parameters = registry.get_pretrained_model(ENGLISH_PARTITION).model.to_json()
    parameters[ENCODER_KEY] = ENCODER_ID
    ModelVersion.objects.create(
        is_active=True, text_count=20, comparison={}, held_out={}, parameters=parameters
    )
    active_model = registry.get_active_model(ENGLISH_PARTITION)
    assert active_model.version
    assert active_model.model.to_json() == parameters
