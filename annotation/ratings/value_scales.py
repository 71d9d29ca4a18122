"""Infers the scale of imported values for which neither the file nor the user gives one."""

from collections.abc import Sequence

from annotation.ingestion.errors import IngestionError
from annotation.partitions import SupportedLanguage
from annotation.scales import CEFR, ESL, RU_GRADE, Scale

# School grades and marks out of 10 or 20 lie in this range. On the ESL scale it is one level.
MARK_RANGE = (0, 20)


def infer_scale(values: Sequence[float], language: SupportedLanguage) -> Scale:
    """Return the only scale of `language` that `values` fit, or raise `IngestionError`."""
    low, high = min(values), max(values)
    cefr_count = sum(map(_rounds_to_cefr_level, values))
    if RU_GRADE in language.scales:
        # The first six grades have the same values as the CEFR levels.
        if high >= CEFR.levels[-1].value + CEFR.step / 2:
            return RU_GRADE
    elif cefr_count == len(values):
        return CEFR
    # If most values are CEFR levels, the others are more likely to be typing errors than ESL.
    elif cefr_count <= len(values) / 2 and not _are_marks(values):
        return ESL
    value_range = f"{low:g}" if low == high else f"{low:g} to {high:g}"
    keys = " or ".join(scale.key for scale in language.scales)
    raise IngestionError(
        f"The scale of the values ({value_range}) is not clear. Choose {keys} as the scale "
        "(--scale on the command line), or give it in a “scale” column."
    )


def _rounds_to_cefr_level(value: float) -> bool:
    return abs(value - CEFR.get_level(value).value) <= CEFR.step / 2


def _are_marks(values: Sequence[float]) -> bool:
    """Return whether `values` are within `MARK_RANGE`, and are not all values of ESL levels."""
    low, high = MARK_RANGE
    level_values = {level.value for level in ESL.levels}
    return all(low <= value <= high for value in values) and not level_values.issuperset(values)
