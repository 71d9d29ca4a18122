"""Presents a stored model comparison and its training data for pages and CSV export."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from annotation.ingestion.table_types import Row
from annotation.models import Text
from annotation.partitions import PARTITIONS
from annotation.scales import SCALES, Level, Scale
from scoring.engine.ml.metrics import Metrics
from scoring.models import ModelVersion
from scoring.training.papers import get_model_names

LEVEL_CHANGE_DISPLAY_LIMIT = 15


class ComparedModel(NamedTuple):
    name: str
    metrics: Metrics


class LevelRow(NamedTuple):
    level: Level
    errors: list[float]  # the mean absolute error of each compared model
    prediction_counts: list[int]  # the candidate's number of predictions at each level

    @property
    def text_count(self) -> int:
        return sum(self.prediction_counts)


class LevelChange(NamedTuple):
    text: Text
    old_level: Level
    new_level: Level


@dataclass(frozen=True)
class ComparisonPresenter:
    """Exposes `version.comparison` to templates. `ComparisonJson` describes its stored keys."""

    version: ModelVersion

    @property
    def comparison(self) -> dict[str, Any]:
        return dict(self.version.comparison)

    @property
    def scale(self) -> Scale:
        return SCALES[self.version.scale]

    @property
    def test_text_count(self) -> int:
        return self.version.text_count - int(self.comparison["left_out"])

    @property
    def level_change_scale(self) -> Scale:
        """The scale of the level changes. Release 0.3.0 stored them on the school's scale."""
        return SCALES[self.comparison["changes"]["scale"]]

    @cached_property
    def compared_models(self) -> dict[str, ComparedModel]:
        names = {
            "candidate": str(self.version),
            "active": self.comparison["active_name"],
            # "fog" is the stored key of the readability formula model in every language.
            "formula": get_model_names(PARTITIONS[self.version.partition].language)["fog"],
            "commonest": "Always the commonest level",
        }
        return {
            key: ComparedModel(name, metrics)
            for key, name in names.items()
            if (metrics := self.comparison[key])
        }

    @property
    def overall_rows(self) -> list[ComparedModel]:
        rows = list(self.compared_models.values())
        if rater_baseline := self.comparison["teachers"]:
            rows.append(ComparedModel("One teacher against the others", rater_baseline["metrics"]))
        return rows

    @property
    def notes(self) -> Iterator[str]:
        if rater_baseline := self.comparison["teachers"]:
            yield (
                "The teachers’ row shows how far they differ among themselves. It covers the texts "
                f"rated blind more than once ({rater_baseline['texts']:,}), on which the "
                f"average error of {self.version} is {rater_baseline['candidate']['mae']:.2f}."
            )
        if excluded_count := self.comparison["left_out"]:
            yield (
                "Texts left out of the test, because an earlier model had learnt from another "
                f"version of them: {excluded_count:,}."
            )
        if self.comparison["is_flattering"]:
            yield (
                "An earlier model had learnt from another version of nearly all these texts, so "
                "the models’ figures are better than they would be on new texts."
            )

    @cached_property
    def level_rows(self) -> list[LevelRow]:
        return [
            LevelRow(
                self.scale.levels[row["number"] - 1],
                [row["errors"][key] for key in self.compared_models],
                row["placed"],
            )
            for row in self.comparison["levels"]
        ]

    @property
    def max_curve_error(self) -> float:
        """The error that corresponds to a full-width bar in the learning curve chart."""
        return float(max(error for _, error in self.comparison["curve"]) or 1)

    @cached_property
    def level_changes(self) -> list[LevelChange]:
        """The largest level changes among the texts that are still shared."""
        if not (changes := self.comparison["changes"]):
            return []
        get_level = self.level_change_scale.get_level
        text_ids = [text_id for text_id, _, _ in changes["moves"]]
        texts = Text.objects.shared().only("title").in_bulk(text_ids)
        return [
            LevelChange(texts[text_id], get_level(old), get_level(new))
            for text_id, old, new in changes["moves"]
            if text_id in texts
        ][:LEVEL_CHANGE_DISPLAY_LIMIT]


def iter_training_data_rows(version: ModelVersion) -> Iterator[Row]:
    """Yield a header, then the label and weight of each training text that is still shared."""
    scale = SCALES[version.scale]
    texts = Text.objects.shared().only("title").in_bulk([row[0] for row in version.training_data])
    yield ("id", "title", "level", "value", "weight")
    for text_id, label, weight in version.training_data:
        if text := texts.get(text_id):
            value = round(scale.to_value(label), 4)
            yield (text_id, text.title, scale.get_level(label).name, value, weight)
