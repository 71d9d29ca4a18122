"""Explains a prediction by the contribution of each feature group."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scoring.engine.core.evidence import Evidence
from scoring.engine.core.features import ModelInput
from scoring.engine.languages.base import FeatureGroup
from scoring.engine.ml.model import Model

DEFAULT_REASON_COUNT = 3
MAX_REASON_COUNT = 4
# In difficulty units. The second minimum applies to reasons after the first DEFAULT_REASON_COUNT.
MIN_CONTRIBUTION = 0.002
MIN_EXTRA_REASON_CONTRIBUTION = 0.04
# A feature whose absolute z-score is below this is not described as high or low.
MIN_Z_SCORE = 0.3


class PredictionReason(NamedTuple):
    sentence: str  # the explanation shown to the user
    contribution: float  # the prediction minus the prediction with this group at its mean
    evidence: Evidence | None


def explain_prediction(
    model: Model, row: ModelInput, feature_groups: Sequence[FeatureGroup]
) -> list[PredictionReason]:
    """Return the reasons for the prediction of `model` on `row`, largest contribution first.

    A group is included only if the feature that its message describes deviates in the direction
    of its contribution, so that the message is true of both the text and the model. The embedding
    is never a reason, because it corresponds to nothing that a reader can find in the text.
    """
    (z_scores,) = model.compute_z_scores([row])
    column_by_key = {key: column for column, key in enumerate(model.feature_keys)}

    def get_columns(keys: Sequence[str]) -> list[int]:
        return [column_by_key[key] for key in keys if key in column_by_key]

    def compute_contribution(columns: Sequence[int]) -> float:
        inputs = np.array([z_scores, z_scores])
        inputs[1, columns] = 0
        prediction, baseline_prediction = model.predict_from_z_scores(inputs)
        return float(prediction - baseline_prediction)

    reasons = []
    for group in feature_groups:
        described_keys = group.keys if group.is_disjunctive else group.keys[:1]
        if not (described_columns := get_columns(described_keys)):
            continue
        contribution = compute_contribution(get_columns(group.keys))
        if np.sign(contribution) * z_scores[described_columns].max() >= MIN_Z_SCORE:
            template, evidence = (
                (group.harder_template, group.harder_evidence)
                if contribution > 0
                else (group.easier_template, group.easier_evidence)
            )
            message = template.format(row.features.get(group.keys[0]))
            reasons.append(PredictionReason(message, contribution, evidence))

    reasons.sort(key=lambda reason: -abs(reason.contribution))
    return [
        reason
        for index, reason in enumerate(reasons[:MAX_REASON_COUNT])
        if abs(reason.contribution)
        >= (MIN_CONTRIBUTION if index < DEFAULT_REASON_COUNT else MIN_EXTRA_REASON_CONTRIBUTION)
    ]
