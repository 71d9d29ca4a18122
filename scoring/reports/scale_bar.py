"""Positions difficulties and prediction intervals on a bar with one segment per level."""

from typing import NamedTuple

from annotation.scales import Level, Scale
from scoring.models import Score


class PredictionInterval(NamedTuple):
    """A score's prediction interval, as levels and as coordinates for drawing."""

    lower_level: Level
    upper_level: Level
    # Coordinates on the scale bar, as percentages of its width.
    start_percent: float
    estimate_percent: float
    width_percent: float


class LevelSegment(NamedTuple):
    """The part of the bar that one level covers, as percentages of the bar's width."""

    start_percent: float
    width_percent: float


def compute_level_segment(level: Level, scale: Scale) -> LevelSegment:
    width_percent = 100 / len(scale.levels)
    return LevelSegment((level.number - 1) * width_percent, width_percent)


def build_prediction_interval(score: Score | None, scale: Scale) -> PredictionInterval | None:
    if score is None or score.low is None or score.difficulty is None or score.high is None:
        return None
    # The interval is calibrated on ratings, so it covers a level only if it contains its value.
    levels = [
        level
        for level in scale.levels
        if score.low <= scale.to_difficulty(level.value) <= score.high
        or level == scale.get_level(score.difficulty)
    ]
    # The line stays within those levels, so that it agrees with their names.
    start_percent = compute_bar_percent(
        max(score.low, scale.get_difficulty_range(levels[0])[0]), scale
    )
    end_percent = compute_bar_percent(
        min(score.high, scale.get_difficulty_range(levels[-1])[1]), scale
    )
    return PredictionInterval(
        lower_level=levels[0],
        upper_level=levels[-1],
        start_percent=start_percent,
        estimate_percent=compute_bar_percent(score.difficulty, scale),
        width_percent=end_percent - start_percent,
    )


def compute_bar_percent(difficulty: float, scale: Scale) -> float:
    """Return the position of `difficulty` on the scale bar, clamped to between 1% and 99%.

    The bar has one equal segment per level, and level n covers positions n - 0.5 to n + 0.5.
    """
    percent = 100 * (scale.to_level_position(difficulty) - 0.5) / len(scale.levels)
    return min(max(percent, 1), 99)
