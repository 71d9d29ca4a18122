"""Tests the Russian readability paper's study on synthetic examples.

In the stored result keys, "cut" is the correlation threshold.
"""

import json

import numpy as np
import pytest

from scoring.engine.languages.russian.features.catalogue import CATALOGUE
from scoring.engine.languages.russian.study import run_study
from scoring.engine.ml.dataset import Example, TooFewExamplesError

TWO_COLLECTIONS = ["A"] * 30 + ["B"] * 30
CORRELATED_KEY_PAIRS = [
    ("ru_leaves", "ru_paths"),
    ("ru_participials", "ru_noun_modifiers"),
    ("ru_chains", "ru_chain_length"),
]


def make_examples(noise=1.0):
    """Return 60 examples in which only CORRELATED_KEY_PAIRS correlate with the grade."""
    rng = np.random.default_rng(0)
    examples = []
    for index in range(60):
        grade = 1 + index % 10
        features = {key: rng.normal() for key in CATALOGUE}
        for pair in CORRELATED_KEY_PAIRS:
            pair_value = grade + rng.normal(0, noise)
            features |= {key: pair_value + rng.normal(0, 0.1) for key in pair}
        examples.append(Example(str(index), features, grade))
    return examples


def get_model_results(study, key):
    return next(model["results"] for model in study["models"] if model["key"] == key)


def test_run_study_selects_and_clusters_correlated_features():
    study = run_study(make_examples(), TWO_COLLECTIONS)
    passing_keys = {row["key"] for row in study["correlations"] if row["passes_cut"]}
    assert passing_keys == {key for pair in CORRELATED_KEY_PAIRS for key in pair}
    assert set(map(frozenset, study["clusters"])) == {
        frozenset(CATALOGUE[key].name for key in pair) for pair in CORRELATED_KEY_PAIRS
    }
    assert not study["cut_was_relaxed"]


def test_run_study_tests_each_collection_on_the_other():
    study = run_study(make_examples(), TWO_COLLECTIONS)
    assert study["trials"] == ["Trained on A, tested on B", "Trained on B, tested on A"]
    assert all(result["r2"] > 0.9 for result in get_model_results(study, "syntactic_clusters"))
    assert all(result["r2"] < 0.2 for result in get_model_results(study, "lexical"))


def test_run_study_reports_errors_on_test_collection():
    books = [
        Example(str(index), {"ru_asl": index % 4}, index % 4 + index // 4) for index in range(8)
    ]
    study = run_study(books, list("AAAABBBB"))
    assert [model["key"] for model in study["models"]] == ["lengths"]
    for result in get_model_results(study, "lengths"):
        assert (result["mse"], result["r2"]) == pytest.approx((1, 1 - 1 / 1.25))


def test_run_study_selects_features_on_training_set_only():
    examples = make_examples()
    for example in examples[30:]:
        example.features["ru_longest_path"] = example.target
    trained_on_a, trained_on_b = get_model_results(
        run_study(examples, TWO_COLLECTIONS), "syntactic"
    )
    name = CATALOGUE["ru_longest_path"].name
    assert name not in trained_on_a["features"]
    assert name in trained_on_b["features"]


@pytest.mark.parametrize("collections", [[""] * 60, ["A", "B", "C"] * 20, ["A"] * 58 + ["B"] * 2])
def test_run_study_cross_validates_without_two_usable_collections(collections):
    assert run_study(make_examples(), collections)["trials"] == ["10-fold cross-validation"]


def test_run_study_cross_validates_when_groups_span_collections():
    examples = [
        example._replace(group=str(index % 30)) for index, example in enumerate(make_examples())
    ]
    assert run_study(examples, TWO_COLLECTIONS)["trials"] == ["10-fold cross-validation"]


def test_run_study_uses_strongest_features_when_none_passes_threshold():
    study = run_study(make_examples(noise=5), TWO_COLLECTIONS)
    assert study["cut_was_relaxed"]
    assert len(study["clusters"]) == 3


def test_run_study_returns_valid_json_for_constant_targets():
    study = run_study([example._replace(target=5) for example in make_examples()], TWO_COLLECTIONS)
    assert json.loads(json.dumps(study, allow_nan=False)) == study
    assert get_model_results(study, "combined")[0]["r2"] is None


@pytest.mark.parametrize("count", [0, 5])
def test_run_study_rejects_too_few_examples(count):
    with pytest.raises(TooFewExamplesError):
        run_study(make_examples()[:count], [""] * count)
