"""Labelled examples for training and evaluation, and their division into folds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from scoring.engine.core.features import FeatureValues, FloatArray, build_feature_matrix
from scoring.engine.ml.model import Model

Indices = NDArray[np.intp]

MIN_TEXT_COUNT = 20
MIN_GROUP_COUNT = 4
EXAMPLE_KEY_LENGTH = 12


class TooFewExamplesError(Exception):
    """There are too few examples or groups. The message is shown to the user."""


class Example(NamedTuple):
    """A text's model inputs and its target difficulty."""

    checksum: str
    features: FeatureValues
    target: float
    group: str = ""  # texts of one group never fall on both sides of a split
    embedding: bytes = b""
    weight: float = 1.0  # the target's precision, relative to one teacher's rating

    @property
    def key(self) -> str:
        return self.checksum[:EXAMPLE_KEY_LENGTH]


@dataclass(frozen=True)
class TrainedModel:
    """A model, and the out-of-fold prediction for each training example, by `Example.key`."""

    model: Model
    held_out_predictions: Mapping[str, float]

    def predict_out_of_fold(self, examples: Sequence[Example]) -> FloatArray:
        """Predict `examples`, using the stored out-of-fold prediction for any training example."""
        predictions = self.model.predict_difficulties(examples)
        return np.array(
            [
                self.held_out_predictions.get(example.key, prediction)
                for example, prediction in zip(examples, predictions, strict=True)
            ]
        )

    def to_json(self) -> dict[str, Any]:
        """Serialize to the JSON of a pretrained model file."""
        return {"model": self.model.to_json(), "held_out": dict(self.held_out_predictions)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], known_feature_keys: Iterable[str]) -> Self:
        """Deserialize the output of `to_json`. See `Model.from_json` for `known_feature_keys`."""
        return cls(Model.from_json(stored["model"], known_feature_keys), stored["held_out"])


def get_targets(examples: Sequence[Example]) -> FloatArray:
    return np.array([example.target for example in examples])


def build_example_matrix(examples: Sequence[Example], keys: Sequence[str]) -> FloatArray:
    """Return a matrix with a row per example and a column per feature in `keys`."""
    return build_feature_matrix((example.features for example in examples), keys)


def compute_group_ids(examples: Sequence[Example]) -> Indices:
    """Return an integer group id per example. An example without a group gets its own id."""
    group_names = [example.group or f"\n{example.checksum}" for example in examples]
    return np.unique(group_names, return_inverse=True)[1]


def validate_dataset_size(
    examples: Sequence[Example], min_text_count: int = MIN_TEXT_COUNT
) -> None:
    """Raise TooFewExamplesError if `examples` has too few texts or groups to cross-validate."""
    if (missing_count := min_text_count - len(examples)) > 0:
        raise TooFewExamplesError(
            f"At least {min_text_count} rated texts are needed, and there are {len(examples)}. "
            f"Rate {missing_count} more."
        )
    if (group_count := len(set(compute_group_ids(examples)))) < MIN_GROUP_COUNT:
        raise TooFewExamplesError(
            f"The rated texts fall into only {group_count} groups, and testing a model needs "
            f"{MIN_GROUP_COUNT}. A group is meant for the versions of one article."
        )


def split_folds(group_ids: Indices, fold_count: int) -> Iterator[tuple[Indices, Indices]]:
    """Yield the training and test indices of at most `fold_count` folds.

    Whole groups are assigned to folds at random, with a fixed seed.
    """
    distinct_ids, group_indices = np.unique(group_ids, return_inverse=True)
    fold_count = min(fold_count, len(distinct_ids))
    row_folds = np.random.default_rng(0).permutation(len(distinct_ids))[group_indices] % fold_count
    for fold in range(fold_count):
        yield np.flatnonzero(row_folds != fold), np.flatnonzero(row_folds == fold)
