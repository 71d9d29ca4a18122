"""Selects the partition that a page displays.

A `Partition` is the texts of one language on one difficulty axis.
"""

from collections.abc import Sequence
from typing import NamedTuple

from annotation.common.permissions import AuthenticatedRequest
from annotation.models import School, Text, User
from annotation.partitions import ENGLISH_PARTITION, PARTITIONS, Partition

# The public name of the query parameter, form field and session key.
# The user interface calls a partition a "shelf".
PARTITION_PARAMETER = "shelf"


class PartitionSelection(NamedTuple):
    current: Partition
    available: Sequence[Partition]


def get_partitions_in_use(user: User, school: School) -> list[Partition]:
    """Return the partitions that contain a text visible to `user`, or else the English one."""
    visible_texts = Text.objects.visible_to(user)
    keys = [key for key in PARTITIONS if visible_texts.filter(partition=key).exists()]
    return [school.get_partition(key) for key in keys or [ENGLISH_PARTITION.key]]


def select_partition(
    request: AuthenticatedRequest, available: Sequence[Partition] = ()
) -> PartitionSelection:
    """Select the partition named in `request`, or else in the session, or else the first one.

    `available` defaults to the partitions in use. A valid requested key is stored in the session.
    """
    available = available or get_partitions_in_use(request.user, School.get_current())
    requested_key = request.POST.get(PARTITION_PARAMETER) or request.GET.get(PARTITION_PARAMETER)
    selected_key = requested_key or request.session.get(PARTITION_PARAMETER)
    current = next(
        (partition for partition in available if partition.key == selected_key), available[0]
    )
    if requested_key == current.key:
        store_selected_partition(request, requested_key)
    return PartitionSelection(current, available)


def store_selected_partition(request: AuthenticatedRequest, key: str) -> None:
    """Store the partition `key` in the session, unless it is already the selected one."""
    if request.session.get(PARTITION_PARAMETER, ENGLISH_PARTITION.key) != key:
        request.session[PARTITION_PARAMETER] = key
