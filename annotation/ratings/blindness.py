"""Decides which levels are hidden from a rater, and records the exposures of lists and downloads.

A level is hidden while its text has a pending assignment to the rater and no `LevelExposure`.
"""

from collections.abc import Collection, Sequence
from typing import cast

from django.db.models import Exists, OuterRef

from annotation.ingestion.table_types import Row
from annotation.models import Assignment, LevelExposure
from annotation.ratings.storage import record_level_exposures


def find_hidden_text_ids(rater_id: int) -> set[int]:
    """Return the ids of the texts whose levels are hidden from the rater `rater_id`."""
    exposures = LevelExposure.objects.filter(rater=rater_id, text=OuterRef("text"))
    # The assignment of a private or closed text is deleted only when the rating page next loads.
    assignments = Assignment.objects.shared().filter(
        ~Exists(exposures),
        rater=rater_id,
        status=Assignment.AssignmentStatus.PENDING,
        text__open_for_rating=True,
    )
    return set(assignments.values_list("text", flat=True))


def record_list_exposures(rater_id: int, text_ids: Collection[int]) -> None:
    """Record an exposure for each of `text_ids` whose assignment the rater has answered.

    Unassigned texts are excluded, so that browsing does not prevent later blind ratings.
    """
    assignments = Assignment.objects.filter(rater=rater_id, text__in=text_ids).exclude(
        status=Assignment.AssignmentStatus.PENDING
    )
    record_level_exposures(rater_id, assignments.values_list("text", flat=True))


def record_table_exposures(rater_id: int, rows: Sequence[Row]) -> None:
    """Record an exposure for each text id in the "id" column. `rows[0]` is the header."""
    id_index = rows[0].index("id")
    record_level_exposures(rater_id, (cast(int, row[id_index]) for row in rows[1:]))
