"""Scores texts without storing them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from annotation.ingestion.records import Record
from annotation.partitions import Partition, SupportedLanguage
from annotation.scales import Scale, Sublevel
from scoring.engine.analyser import Measurement
from scoring.engine.core.batches import iter_batches
from scoring.engine.ml.model import Model, Prediction, predict_unless_rejected
from scoring.inference.language_dispatch import map_by_language
from scoring.inference.pipeline import load_analyser
from scoring.inference.registry import get_active_model

PREDICTION_BATCH_SIZE = 16

SCALE_MISMATCH_MESSAGE = "This text is in {}, which is not levelled on the {} scale."


class ScoreResult(NamedTuple):
    """The predicted level of one text, or the `reason` why it has none.

    `value` and the bounds `low` and `high` of its interval are in the scale's units.
    """

    id: str | int
    title: str
    level: str | None
    value: float | None
    low: float | None
    high: float | None
    word_count: int
    sentence_count: int
    reason: str | None
    sublevel: Sublevel | None
    removed_word_counts: Mapping[str, int]


def serialize_score_result(result: ScoreResult) -> dict[str, object]:
    """Return `result` in the format of the `score` command and the scoring endpoints."""
    return {
        "id": result.id,
        "title": result.title,
        "level": result.level,
        "value": result.value,
        "low": result.low,
        "high": result.high,
        "words": result.word_count,
        "sentences": result.sentence_count,
        "reason": result.reason,
        "sublevel": result.sublevel,
        "left_out": result.removed_word_counts,
    }


def score_records(
    records: Sequence[Record], scale: Scale | None, warn: Callable[[str], object]
) -> Iterator[ScoreResult]:
    """Return a result for each of `records`, in order.

    If `scale` is None, each language uses its default scale. `warn` receives model load errors.
    """
    return map_by_language(partial(_score_language_records, scale=scale, warn=warn), records)


def _score_language_records(
    records: Sequence[Record],
    language: SupportedLanguage,
    scale: Scale | None,
    warn: Callable[[str], object],
) -> Iterator[ScoreResult]:
    scale = scale or language.scales[0]
    model, no_model_reason = _select_model(language, scale, warn)
    texts = [record.text for record in records]
    feature_keys = model.feature_keys if model else ()
    measurements = load_analyser(language.code).analyse_texts(texts, feature_keys)
    for record, (measurement, prediction) in zip(
        records, _predict_in_batches(model, measurements), strict=True
    ):
        level = sublevel = value = low = high = None
        if prediction:
            level = scale.get_level(prediction.difficulty).name
            sublevel = scale.get_sublevel(prediction.difficulty)
            value, low, high = map(scale.to_value, prediction)
        yield ScoreResult(
            id=record.id,
            title=record.display_title,
            level=level,
            value=value,
            low=low,
            high=high,
            word_count=measurement.word_count,
            sentence_count=measurement.sentence_count,
            reason=None if level else measurement.rejection_reason or no_model_reason,
            sublevel=sublevel,
            removed_word_counts=record.count_removed_words(),
        )


def _predict_in_batches(
    model: Model | None, measurements: Iterator[Measurement]
) -> Iterator[tuple[Measurement, Prediction | None]]:
    for batch in iter_batches(measurements, PREDICTION_BATCH_SIZE):
        yield from zip(batch, predict_unless_rejected(model, batch), strict=True)


def _select_model(
    language: SupportedLanguage, scale: Scale, warn: Callable[[str], object]
) -> tuple[Model | None, str]:
    """Return the active model or None, and the reason to report if it is None."""
    if scale not in language.scales:
        return None, SCALE_MISMATCH_MESSAGE.format(language.name, scale.key)
    active_model = get_active_model(Partition(language, scale))
    if active_model.load_error:
        warn(active_model.load_error)
    return active_model.model, active_model.no_model_reason
