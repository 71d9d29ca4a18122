"""Tests of the comparison between a candidate model, the active model and the baselines.

`ComparisonJson` describes the stored keys of `comparison`. The feature "fog" is Gunning fog.
"""

from dataclasses import replace

import pytest

from annotation.library.visibility import delete_text
from annotation.models import Text
from annotation.scales import CEFR
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.engine.languages import load_language
from scoring.engine.ml.dataset import Example
from scoring.inference import registry
from scoring.models import Analysis
from scoring.training import retrain
from scoring.training.comparison import baselines, leakage, level_changes
from scoring.training.comparison.presenters import ComparisonPresenter
from scoring.training.retrain import load_rated_examples, train_candidate
from tests.support.factories import CEFR_PARTITION, add_graded_texts, add_text, add_texts, rate_text

pytestmark = pytest.mark.django_db


def test_baselines_fit_only_training_examples():
    training_examples = [
        Example("", {"fog": fog_index}, level) for fog_index, level in [(4, 2), (4, 2), (12, 4)]
    ]
    test_examples = [Example("", {"fog": 8}, 6)] * 3
    predictions = baselines.predict_with_formula(
        training_examples, test_examples, load_language("en")
    )
    assert predictions == pytest.approx([3] * 3)
    assert list(baselines.predict_majority_level(training_examples, test_examples, CEFR)) == [2] * 3


def test_comparison_is_consistent_and_version_stores_training_data():
    texts = add_graded_texts()
    for text, second_rating in zip(texts[:2], (3, 1), strict=True):
        rate_text(text, "deputy", second_rating)
    version = train_candidate(CEFR_PARTITION)
    comparison = version.comparison
    mae = comparison["candidate"]["mae"]

    assert mae < comparison["commonest"]["mae"] > comparison["formula"]["mae"]
    assert (comparison["teachers"]["texts"], comparison["teachers"]["metrics"]["mae"]) == (2, 1)
    level_rows = ComparisonPresenter(version).level_rows
    assert sum(row.text_count * row.errors[0] for row in level_rows) == pytest.approx(24 * mae)
    exact_count = sum(row.prediction_counts[row.level.number - 1] for row in level_rows)
    assert exact_count == pytest.approx(24 * comparison["candidate"]["exact"])
    assert (comparison["curve"][0], comparison["curve"][-1]) == (
        (0, comparison["active"]["mae"]),
        (22, mae),
    )
    assert version.training_data[-1] == (texts[-1].pk, texts[-1].teacher_difficulty, 1)


def test_train_candidate_passes_sample_weights(monkeypatch):
    first_text, *_ = add_graded_texts(20)
    rate_text(first_text, "deputy", first_text.teacher_difficulty)
    weights = []
    train_model = retrain.train_model

    def record_weights_and_train(examples, *arguments):
        weights.extend(example.weight for example in examples)
        return train_model(examples, *arguments)

    monkeypatch.setattr(retrain, "train_model", record_weights_and_train)
    train_candidate(CEFR_PARTITION)
    assert weights[0] > 1 == weights[1]


def test_comparison_excludes_text_in_group_of_active_training_text():
    original_text, *_ = add_graded_texts(20)
    registry.activate_model_version(CEFR_PARTITION, train_candidate(CEFR_PARTITION))
    corrected_text = add_text(f"{original_text.body} It was corrected.")
    Text.objects.filter(pk__in=[original_text.pk, corrected_text.pk]).update(group="one article")
    rate_text(corrected_text, "head", 2)
    delete_text(original_text)

    version = train_candidate(CEFR_PARTITION)
    assert (version.text_count, version.comparison["left_out"]) == (20, 1)
    assert sum(row.text_count for row in ComparisonPresenter(version).level_rows) == 19


def test_out_of_fold_prediction_corrects_for_pretraining_texts(monkeypatch):
    add_graded_texts(20)
    registry.activate_model_version(CEFR_PARTITION, train_candidate(CEFR_PARTITION))
    (new_text,) = add_texts(1)
    rate_text(new_text, "head", 2)
    example = load_rated_examples(CEFR_PARTITION)[new_text.pk]
    active_model = registry.get_active_model(CEFR_PARTITION)
    pretrained = registry.get_pretrained_model(CEFR_PARTITION)

    held_out = {example.key: pretrained.model.predict_difficulties([example])[0] + 0.5}
    monkeypatch.setattr(
        leakage,
        "get_pretrained_model",
        lambda _: replace(pretrained, held_out_predictions=held_out),
    )
    in_sample_predictions = active_model.model.predict_difficulties([example])
    assert leakage.predict_out_of_fold_difficulties(active_model, [example]) == pytest.approx(
        in_sample_predictions + 0.5
    )


def test_comparison_notes_report_leakage(monkeypatch):
    add_graded_texts(20)
    monkeypatch.setattr(
        "scoring.training.comparison.evaluation.find_leakage_free_indices", lambda *_: []
    )
    assert "better than they would be" in "".join(
        ComparisonPresenter(train_candidate(CEFR_PARTITION)).notes
    )


def test_level_changes_are_extrapolated_from_sample(monkeypatch):
    monkeypatch.setattr(level_changes, "MAX_SAMPLE_SIZE", 3)
    add_graded_texts(20, level_offset=2)
    add_texts(6)
    add_texts(2, publisher_difficulty=1)
    analyse_unfinished_texts()
    changes = train_candidate(CEFR_PARTITION).comparison["changes"]
    assert [changes[key] for key in ("texts", "checked", "harder", "easier")] == [6, 3, 6, 0]


def test_level_changes_include_texts_with_outdated_analyses():
    texts = add_texts(2)
    analyse_unfinished_texts()
    Analysis.objects.filter(text=texts[0]).update(feature_version="0")
    model = registry.get_active_model(CEFR_PARTITION).model
    assert level_changes.compute_level_changes(CEFR_PARTITION, model, model)["checked"] == 2
