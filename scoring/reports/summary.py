"""A text's summary: its levels, prediction interval, explanations and feature values."""

from dataclasses import dataclass
from typing import NamedTuple

from annotation.models import Text
from annotation.partitions import Partition
from annotation.ratings.level_guides import get_anchored_level
from annotation.scales import Level, Scale
from scoring.engine.explanations import PredictionReason, explain_prediction
from scoring.engine.languages import load_language
from scoring.engine.pretrained import get_typical_value
from scoring.inference.effective_level import AssignedLevel, get_assigned_levels
from scoring.inference.registry import ActiveModel, get_active_model
from scoring.models.results import get_score
from scoring.reports.scale_bar import PredictionInterval, build_prediction_interval


class FeatureRow(NamedTuple):
    name: str
    value: str
    typical_values: list[str]  # one per level; "" if unknown


@dataclass(frozen=True)
class TextSummary:
    scale: Scale
    active_model: ActiveModel
    assigned_levels: list[AssignedLevel]
    anchored_level: Level | None  # the level that the text is the example of
    prediction_interval: PredictionInterval | None
    explanations: list[PredictionReason]
    feature_rows: list[FeatureRow]
    formula_scores: list[tuple[str, str]]

    @property
    def has_typical_values(self) -> bool:
        return any(any(row.typical_values) for row in self.feature_rows)


def build_text_summary(text: Text, partition: Partition) -> TextSummary:
    """Summarize the stored analysis and score of `text`, on the scale of `partition`."""
    language, scale = load_language(partition.language.code), partition.scale
    features = text.analysis.features
    active_model = get_active_model(partition)
    score = get_score(text)
    # Only the model that produced a score can explain it. Until a rescore finishes, that may not
    # be the active model.
    is_score_current = score and score.model_fingerprint == active_model.fingerprint
    explanations = []
    if is_score_current and active_model.model and features:
        explanations = explain_prediction(
            active_model.model, text.analysis, language.feature_groups
        )
    return TextSummary(
        scale=scale,
        active_model=active_model,
        assigned_levels=get_assigned_levels(text, scale),
        anchored_level=get_anchored_level(text, partition),
        prediction_interval=build_prediction_interval(score, scale),
        explanations=explanations,
        feature_rows=[
            FeatureRow(
                name=language.catalogue[key].name,
                value=format(features[key], format_spec),
                typical_values=_format_typical_values(partition, key, format_spec),
            )
            for key, format_spec in language.report_formats.items()
            if key in features
        ],
        formula_scores=[
            (language.catalogue[key].name, f"{features[key]:.1f}")
            for key in language.formula_keys
            if key in features
        ],
    )


def _format_typical_values(partition: Partition, feature_key: str, format_spec: str) -> list[str]:
    """Return the typical value of `feature_key` at each level, or "" where it is unknown.

    Typical values exist only for a language's default `Partition`.
    """
    scale = partition.scale
    if not partition.is_default:
        return ["" for _ in scale.levels]
    values = (
        get_typical_value(partition.language.code, feature_key, scale.to_difficulty(level.value))
        for level in scale.levels
    )
    return ["" if value is None else format(value, format_spec) for value in values]
