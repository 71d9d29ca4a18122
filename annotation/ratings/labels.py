"""Parses the ratings in imported records."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import isfinite

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.records import Record
from annotation.ingestion.text.normalization import compute_checksum
from annotation.partitions import SupportedLanguage, detect_language
from annotation.ratings.level_names import parse_level_name
from annotation.ratings.value_scales import infer_scale
from annotation.scales import SCALES, Level, Scale, find_scale_and_level

ERROR_DISPLAY_LIMIT = 10
# The maximum difference in difficulty at which a record's value and level name are consistent.
SCALE_TOLERANCE = 1.5
BLIND_COLUMN_VALUES = {
    "": True,
    "yes": True,
    "true": True,
    "1": True,
    "no": False,
    "false": False,
    "0": False,
}


@dataclass(frozen=True)
class Label:
    """A rating parsed from a record, before it is stored."""

    rater: str
    scale: Scale
    value: float
    is_blind: bool


def read_labels(records: Sequence[Record], scale: Scale | None, source: str) -> list[Label | None]:
    """Return each record's label or None, or raise one `IngestionError` for all invalid rows.

    Numbers are read on `scale`, or else on the scale that `infer_scales` returns. A rating
    without a rater is attributed to `source`, so that importing a file twice is idempotent.
    """
    inferred_scales = {} if scale else infer_scales(records)
    labels: list[Label | None] = []
    errors = []
    unattributed_counts: Counter[str] = Counter()
    for record in records:
        if not record.level and not record.value:
            labels.append(None)
            continue
        rater = record.rater
        if not rater:
            checksum = compute_checksum(record.text)
            unattributed_counts[checksum] += 1
            occurrence = unattributed_counts[checksum]
            rater = source if occurrence == 1 else f"{source} ({occurrence})"
        language = detect_language(record)
        try:
            scale_and_value = _resolve_scale_and_value(
                record, language, scale or inferred_scales.get(language)
            )
            labels.append(Label(rater, *scale_and_value, _parse_is_blind(record)))
        except IngestionError as error:
            errors.append(f"In {record.location}: {error}")
    if errors:
        lines = errors[:ERROR_DISPLAY_LIMIT]
        if omitted_count := len(errors) - len(lines):
            lines.append(f"And {omitted_count} more.")
        raise IngestionError("\n".join(lines))
    return labels


def infer_scales(records: Sequence[Record]) -> dict[SupportedLanguage, Scale]:
    """Return, by language, the scale of the values that no `scale` or `level` field explains.

    Raise `IngestionError` if a scale is ambiguous.
    """
    values_by_language = defaultdict(list)
    for record in records:
        if record.value and not record.scale:
            with suppress(IngestionError):  # `read_labels` reports it, with its location.
                value, language = parse_value(record.value), detect_language(record)
                match = find_scale_and_level(record.level, language.scales)
                if isfinite(value) and not (match and _is_value_of_level(value, *match)):
                    values_by_language[language].append(value)
    return {
        language: infer_scale(values, language) for language, values in values_by_language.items()
    }


def read_moderation(record: Record, scale: Scale | None) -> Record:
    """Return `record` with `moderated_difficulty` and `scale` set, if it has a `moderated_value`.

    The value is read on the record's own scale, or else on `scale`.
    """
    if not record.moderated_value:
        return record
    if not record.scale and not scale:
        raise IngestionError(f"In {record.location}: “moderated_value” needs a “scale”.")
    try:
        scale, value = _resolve_scale_and_value(
            replace(record, level="", value=record.moderated_value), detect_language(record), scale
        )
    except IngestionError as error:
        raise IngestionError(f"In {record.location}, “moderated_value”: {error}") from None
    return replace(record, scale=scale.key, moderated_difficulty=scale.to_difficulty(value))


def parse_value(value_string: str) -> float:
    """Parse `value_string` as a float, or raise `IngestionError`.

    A decimal comma, a Unicode minus sign and the leading apostrophe of a CSV export are accepted.
    """
    try:
        # No level is in the thousands, so a comma can only be a decimal separator.
        return float(value_string.replace(",", ".").replace("−", "-").lstrip("'"))
    except ValueError:
        raise IngestionError(f"the value “{value_string}” is not a number.") from None


def _resolve_scale_and_value(
    record: Record, language: SupportedLanguage, default_scale: Scale | None
) -> tuple[Scale, float]:
    """Return the scale and value given by the `scale`, `level` and `value` fields of `record`."""
    scale = SCALES.get(record.scale.lower() or (default_scale or language.scales[0]).key)
    if scale is None:
        raise IngestionError(f"the scale “{record.scale}” is not one of {', '.join(SCALES)}.")
    # A bare "5" is a school grade unless another of the language's scales is expected.
    match = find_scale_and_level(record.level, language.scales)
    is_numeric = record.level.removesuffix(".0").isdigit()
    if match and is_numeric and scale in language.scales and match[0] is not scale:
        match = None
    if not record.value:
        level_value = (
            None if is_numeric and not match else parse_level_name(record.level, language.scales)
        )
        if level_value is None:
            raise _make_unknown_level_error(record.level, language)
        return level_value
    value = parse_value(record.value)
    if not record.scale and match:
        # The level "C1" with the value 5 identifies the scale. "Elementary" with 2 is ambiguous.
        level_scale, level = match
        difficulty_difference = abs(
            scale.to_difficulty(value) - level_scale.to_difficulty(level.value)
        )
        is_coincidence = (
            level_scale.step > scale.step
            and scale.axis == level_scale.axis
            and difficulty_difference <= SCALE_TOLERANCE
        )
        if _is_value_of_level(value, level_scale, level) and not is_coincidence:
            return level_scale, value
    if scale not in language.scales:
        names = " or ".join(language_scale.key for language_scale in language.scales)
        raise IngestionError(
            f"the text is in {language.name}, which is rated on the {names} scale."
        )
    if not scale.is_valid_value(value):
        low, high = scale.value_range
        raise IngestionError(
            f"the value {record.value} is outside the {scale.name} scale ({low:g} to {high:g})."
        )
    return scale, value


def _is_value_of_level(value: float, scale: Scale, level: Level) -> bool:
    return abs(value - level.value) <= scale.step / 2


def _make_unknown_level_error(name: str, language: SupportedLanguage) -> IngestionError:
    names = "; or ".join(
        ", ".join(level.name for level in scale.levels) for scale in language.scales
    )
    return IngestionError(
        f"“{name}” is not a level. Use one of {names}, or put a number in a “value” column."
    )


def _parse_is_blind(record: Record) -> bool:
    if record.blind.lower() not in BLIND_COLUMN_VALUES:
        raise IngestionError(f"“blind” should be yes or no, not “{record.blind}”.")
    return BLIND_COLUMN_VALUES[record.blind.lower()]
