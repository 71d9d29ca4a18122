"""Infers the default partition and scale from the stored ratings.

A `Partition` is the texts of one language on one difficulty axis.
"""

from annotation.models import School, Text
from annotation.partitions import PARTITIONS, Partition, SupportedLanguage
from annotation.ratings.arrays import find_most_common_scale, get_partition_ratings
from annotation.scales import Scale


def apply_most_common_scale(partition: Partition) -> Partition:
    """Return `partition` with the most common scale of its ratings, or its own if it has none."""
    scale = find_most_common_scale(get_partition_ratings(partition))
    return Partition(partition.language, scale or partition.scale)


def find_most_rated_partition(
    language: SupportedLanguage | None, scale: Scale | None
) -> Partition | None:
    """Return the partition with the most rated texts that matches `language` and `scale`.

    None matches any language or scale. If `scale` is None, the result has the most common scale of
    its ratings. Return None if no partition matches.
    """
    school = School.get_current()
    candidates = [
        school.get_partition(key)
        for key, partition in PARTITIONS.items()
        if language in (None, partition.language) and scale in (None, *partition.scales)
    ]
    partition = max(
        candidates, key=lambda candidate: Text.objects.rated_in(candidate).count(), default=None
    )
    if partition is None:
        return None
    return Partition(partition.language, scale) if scale else apply_most_common_scale(partition)
