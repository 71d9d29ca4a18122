"""Resolves a text's effective level from its teacher, publisher and model difficulties."""

from operator import attrgetter
from typing import NamedTuple

from django.core.exceptions import ObjectDoesNotExist
from django.db.models.functions import Coalesce

from annotation.models import Text
from annotation.scales import CEFR, Level, Scale

# In order of precedence: the first non-null value is the effective difficulty.
DIFFICULTY_LOOKUPS_BY_SOURCE = {
    "teachers": "teacher_difficulty",
    "publisher": "publisher_difficulty",
    "model": "score__difficulty",
}
EFFECTIVE_DIFFICULTY = Coalesce(*DIFFICULTY_LOOKUPS_BY_SOURCE.values())


class AssignedLevel(NamedTuple):
    """The difficulty and level that one source assigns to a text."""

    source: str
    difficulty: float
    level: Level
    scale: Scale

    @property
    def precise_name(self) -> str:
        return self._format_level(self.scale)

    @property
    def cefr_name(self) -> str:
        """The CEFR equivalent, or "" if `scale` is CEFR itself or is on another axis."""
        has_equivalent = self.scale is not CEFR and self.scale.axis == CEFR.axis
        return self._format_level(CEFR) if has_equivalent else ""

    def _format_level(self, scale: Scale) -> str:
        """Include the sublevel only for the model, because people choose whole levels."""
        if self.source == "model":
            return scale.format_sublevel(self.difficulty)
        return scale.get_level(self.difficulty).name


def get_assigned_levels(text: Text, scale: Scale) -> list[AssignedLevel]:
    """Return the level of `text` on `scale` from each source, the effective level first."""
    return [
        AssignedLevel(source, difficulty, scale.get_level(difficulty), scale)
        for source, lookup in DIFFICULTY_LOOKUPS_BY_SOURCE.items()
        if (difficulty := _get_difficulty(text, lookup)) is not None
    ]


def _get_difficulty(text: Text, lookup: str) -> float | None:
    """Return the value of the ORM `lookup` on `text`, or None if a related row is missing."""
    try:
        difficulty: float | None = attrgetter(lookup.replace("__", "."))(text)
    except ObjectDoesNotExist:
        return None
    return difficulty
