"""Baselines for a model comparison: a readability formula, the majority level, and the raters."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from annotation.partitions import Partition
from annotation.ratings.consensus import load_blind_ratings
from annotation.scales import Scale
from scoring.engine.core.features import FloatArray
from scoring.engine.languages.base import LanguageSpec
from scoring.engine.ml import least_squares
from scoring.engine.ml.dataset import Example
from scoring.engine.study.feature_sets import build_feature_sets

# The stored key of the readability formula's feature set in every language (from Gunning fog).
FORMULA_FEATURE_SET_KEY = "fog"


class LeaveOneOutRating(NamedTuple):
    text_id: int
    rating: float
    other_ratings_mean: float  # the mean of the text's other ratings


def predict_with_formula(
    training_examples: Sequence[Example], test_examples: Sequence[Example], language: LanguageSpec
) -> FloatArray:
    """Predict by linear regression on the readability formula, fitted to `training_examples`."""
    return least_squares.predict_with_least_squares(
        training_examples, test_examples, build_feature_sets(language)[FORMULA_FEATURE_SET_KEY]
    )


def predict_majority_level(
    training_examples: Sequence[Example], test_examples: Sequence[Example], scale: Scale
) -> FloatArray:
    """Predict the most frequent level of `training_examples` for all `test_examples`."""
    ((level, _),) = Counter(
        scale.get_level(example.target) for example in training_examples
    ).most_common(1)
    return np.full(len(test_examples), scale.to_difficulty(level.value))


def compute_leave_one_out_ratings(
    partition: Partition, text_ids: Container[int]
) -> list[LeaveOneOutRating]:
    """Pair each blind rating of `text_ids` with the mean of the same text's other ratings.

    Texts with only one blind rating are omitted.
    """
    blind_ratings = load_blind_ratings(partition)
    ratings_by_text = defaultdict(list)
    for text_id, difficulty in zip(
        blind_ratings.text_ids.tolist(), blind_ratings.difficulties.tolist(), strict=True
    ):
        ratings_by_text[text_id].append(difficulty)
    return [
        LeaveOneOutRating(text_id, rating, (sum(ratings) - rating) / (len(ratings) - 1))
        for text_id, ratings in ratings_by_text.items()
        if len(ratings) > 1 and text_id in text_ids
        for rating in ratings
    ]
