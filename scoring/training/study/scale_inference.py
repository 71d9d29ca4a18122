"""Infers the scale of a labelled file when the `evaluate` command is given none."""

from collections import Counter
from collections.abc import Sequence
from math import floor, gcd

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.records import Record
from annotation.partitions import SupportedLanguage
from annotation.ratings.labels import parse_value, read_labels
from annotation.scales import CEFR, ESL, RU_GRADE, SCALES, Level, Scale, find_scale_and_level

MAX_ABSOLUTE_VALUE = 1e9
# Graded corpora continue the school grade numbers through the university years.
MAX_GRADE = 20


def read_difficulties(
    records: Sequence[Record], language: SupportedLanguage, scale: Scale | None = None
) -> tuple[Scale, list[float]]:
    """Return the file's scale, and each record's label as a difficulty. All must have a label."""
    if all(record.value and not record.scale for record in records):
        values = [_parse_record_value(record) for record in records]
        scale = scale or _infer_scale(values, language)
        return scale, [scale.to_difficulty(value) for value in values]
    declared_scales = (_get_declared_scale(record, language) for record in records)
    scale_counts = Counter(filter(None, declared_scales))
    scale = scale or max(scale_counts, key=scale_counts.__getitem__, default=language.scales[0])
    labels = [label for label in read_labels(records, scale, source="") if label]
    for record, label in zip(records, labels, strict=True):
        if label.scale.axis != scale.axis:
            raise IngestionError(
                f"In {record.location}: a level on the {label.scale.name} scale cannot be compared "
                f"with levels on the {scale.name} scale."
            )
    return scale, [label.scale.to_difficulty(label.value) for label in labels]


def _get_declared_scale(record: Record, language: SupportedLanguage) -> Scale | None:
    if record.value:
        return SCALES.get(record.scale.lower())
    scale_and_level = find_scale_and_level(record.level, language.scales)
    return scale_and_level[0] if scale_and_level else None


def _parse_record_value(record: Record) -> float:
    try:
        value = parse_value(record.value)
    except IngestionError as error:
        raise IngestionError(f"In {record.location}: {error}") from None
    if not abs(value) <= MAX_ABSOLUTE_VALUE:
        raise IngestionError(f"In {record.location}: the value “{record.value}” cannot be a level.")
    return value


def _infer_scale(values: Sequence[float], language: SupportedLanguage) -> Scale:
    low, high = min(values), max(values)
    if RU_GRADE in language.scales and low >= 0 and high <= MAX_GRADE:
        # Values that do not exceed C2 are more often CEFR levels than the first six grades.
        return RU_GRADE if high >= CEFR.levels[-1].value + CEFR.step / 2 else CEFR
    if all(map(CEFR.is_valid_value, values)):
        return CEFR
    # School grades are also valid ESL values, but their range is less than one ESL level.
    is_esl = (
        ESL in language.scales and all(map(ESL.is_valid_value, values)) and high - low >= ESL.step
    )
    return ESL if is_esl else _build_custom_scale(values)


def _build_custom_scale(values: Sequence[float]) -> Scale:
    """Return a scale that maps the range of `values` linearly to the range from A1 to C2.

    The level step is the greatest common divisor of their differences if all are integers, and 1
    otherwise.
    """
    low, high = min(values), max(values)
    are_integers = all(value.is_integer() for value in values)
    step = (gcd(*(int(value - low) for value in values)) or 1) if are_integers else 1
    # Two levels determine all the level boundaries.
    levels = tuple(Level(index + 1, "", floor(low) + index * step, "") for index in range(2))
    units_per_difficulty = (high - low) / (len(CEFR.levels) - 1) or 1
    return Scale(
        "",
        "file’s own",
        levels,
        value_at_difficulty_one=low,
        units_per_difficulty=units_per_difficulty,
    )
