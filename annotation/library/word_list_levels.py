"""Resolves the partition and the level names of an uploaded word list."""

from collections.abc import Sequence

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.readers.word_lists import CEFR_LEVEL_PATTERN
from annotation.models import School
from annotation.partitions import LANGUAGES, PARTITIONS, Partition
from annotation.scales import Level, find_scale_and_level

LANGUAGE_SAMPLE_ENTRY_COUNT = 500

type Entries = Sequence[tuple[str, str]]  # (word, level name or "")


def select_list_partition(entries: Entries, current_partition: Partition) -> Partition:
    """Return a partition in the language of `entries`, preferring one that has all their levels.

    Ties go to `current_partition`, and then to the partition of the school's scale.
    """
    sample = "".join(word for word, _ in entries[:LANGUAGE_SAMPLE_ENTRY_COUNT])
    language = max(
        LANGUAGES.values(), key=lambda language: len(language.letter_pattern.findall(sample))
    )
    level_names = {level_name for _, level_name in entries if level_name}
    school = School.get_current()
    partitions = map(school.get_partition, PARTITIONS)
    return max(
        (partition for partition in partitions if partition.language == language),
        key=lambda partition: (
            all(_find_difficulty(partition, name) is not None for name in level_names),
            partition.key == current_partition.key,
            partition.scale == school.get_scale(language),
        ),
    )


def resolve_difficulties(
    entries: Entries, partition: Partition, default_level: Level | None
) -> dict[str, float]:
    """Return the lowest difficulty of each word, or raise `IngestionError` if it has none.

    `default_level` applies to the entries that have no level name.
    """
    difficulty_by_name = {
        name: _find_difficulty(partition, name) for name in {name for _, name in entries}
    }
    if default_level:
        difficulty_by_name[""] = partition.scale.to_difficulty(default_level.value)
    difficulties: dict[str, float] = {}
    for word, level_name in entries:
        if (difficulty := difficulty_by_name[level_name]) is None:
            raise IngestionError(
                f"“{level_name}”, beside “{word}”, is not a level."
                if level_name
                else f"“{word}” has no level in the file. Choose one for such words."
            )
        difficulties[word] = min(difficulty, difficulties.get(word, difficulty))
    return difficulties


def _find_difficulty(partition: Partition, level_name: str) -> float | None:
    """Return the difficulty of `level_name`. "Pre-A1", "A1.2" and "A1/A2" all count as A1."""
    if cefr_match := CEFR_LEVEL_PATTERN.fullmatch(level_name):
        level_name = cefr_match[1]
    if match := find_scale_and_level(level_name, partition.scales):
        scale, level = match
        return scale.to_difficulty(level.value)
    return None
