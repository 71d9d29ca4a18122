"""Reads and writes the level descriptions and anchor texts shown on the rating page.

An anchor is the example text of a level.
"""

from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q

from annotation.models import LevelGuide, Text, User
from annotation.partitions import Partition
from annotation.ratings.storage import record_level_exposures
from annotation.scales import Level


class ResolvedLevelGuide(NamedTuple):
    """A level with its effective description and its anchor text, if that is shared."""

    level: Level
    description: str
    anchor: Text | None


def get_level_guides(partition: Partition) -> list[ResolvedLevelGuide]:
    """Return a guide for each level of `partition.scale`, defaulting to `Level.description`."""
    rows = LevelGuide.objects.filter(**_build_lookup(partition)).select_related("anchor")
    rows_by_level_number = {row.level_number: row for row in rows}
    guides = []
    for level in partition.scale.levels:
        row = rows_by_level_number.get(level.number, LevelGuide())
        anchor = row.anchor if row.anchor and row.anchor.is_shared else None
        guides.append(ResolvedLevelGuide(level, row.description or level.description, anchor))
    return guides


def set_level_description(partition: Partition, level: Level, description: str) -> None:
    LevelGuide.objects.update_or_create(
        **_build_lookup(partition), level_number=level.number, defaults={"description": description}
    )


def get_anchored_level(text: Text, partition: Partition) -> Level | None:
    """Return the level of `partition.scale` whose anchor is `text`, if there is one."""
    guide = LevelGuide.objects.filter(**_build_lookup(partition), anchor=text).first()
    return partition.scale.levels[guide.level_number - 1] if guide else None


@transaction.atomic
def set_anchor(text: Text, partition: Partition, level: Level | None) -> list[int]:
    """Make `text` the anchor of `level`, or of no level if `level` is None.

    An anchor is closed for rating, because it cannot be rated blind. Return the ids of the previous
    anchors: `text` if it was one, and the text that it replaces.
    """
    affected_guides = LevelGuide.objects.filter(
        Q(anchor=text) | Q(level_number=level.number if level else None), **_build_lookup(partition)
    ).exclude(anchor=None)
    previous_anchor_ids = list(affected_guides.values_list("anchor", flat=True))
    affected_guides.update(anchor=None)
    # The rating page has shown every current user the level of each previous anchor.
    for rater_id in User.objects.values_list("rater", flat=True):
        record_level_exposures(rater_id, previous_anchor_ids)
    if level:
        LevelGuide.objects.update_or_create(
            **_build_lookup(partition), level_number=level.number, defaults={"anchor": text}
        )
        Text.objects.filter(pk=text.pk).update(open_for_rating=False)
    return previous_anchor_ids


def _build_lookup(partition: Partition) -> dict[str, Any]:
    """Return the field lookups that select the `LevelGuide` rows of `partition`."""
    return {"partition": partition.key, "scale": partition.scale.key}
