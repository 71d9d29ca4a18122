"""Assigns texts to raters, in a different random order for each rater.

Each `Partition` (one language on one difficulty axis) has its own queue of assignments.
"""

import random
from collections.abc import Iterator

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Assignment, Rater, School, Text
from annotation.partitions import Partition

# The text on screen and the one after it, which the page loads in advance.
PREFETCH_COUNT = 2
# The probability of preferring partly rated texts to unrated ones. It is below 1 so that a rater
# does not repeat another rater's order.
PARTLY_RATED_PROBABILITY = 0.8
# Minimum numbers of assignments between two texts with the same `Text.group`. The largest
# feasible spacing is used.
GROUP_SPACINGS = (20, 5, 1, 0)
# Choosing among several consecutive texts reduces the bias from uneven gaps in `shuffle_key`.
RANDOM_CANDIDATE_COUNT = 8


def get_or_create_assignments(
    rater: Rater, partition: Partition, school: School
) -> list[Assignment]:
    """Return the pending assignments of `rater`, creating them up to `PREFETCH_COUNT`.

    Assignments whose text is no longer shared and open for rating are deleted.
    """
    pending_assignments = rater.assignments.filter(
        status=Assignment.AssignmentStatus.PENDING, text__partition=partition.key
    ).order_by("pk")
    with transaction.atomic():
        # The lock gives concurrent requests the same assignments. Without `no_key` it would block
        # the insert of this rater's severity, whose transaction locks texts that this transaction
        # may be waiting for, which would deadlock.
        Rater.objects.select_for_update(no_key=True).get(pk=rater.pk)
        assignments = []
        for assignment in pending_assignments.select_related("text"):
            if assignment.text.open_for_rating and assignment.text.is_shared:
                assignments.append(assignment)
            else:
                assignment.delete()
        while len(assignments) < PREFETCH_COUNT:
            text_id = _select_next_text_id(rater, partition, school.target_ratings)
            if not text_id:
                break
            assignments.append(Assignment.objects.create(rater=rater, text_id=text_id))
    return assignments


def reset_assignments(text: Text, new_partition: Partition) -> None:
    """Return the unrated `text` to its raters' queues, before its wording or partition changes.

    Within one partition the assignments are kept, so that a rater whose page is open is shown the
    new wording when the stale answer is refused. Assignments that have a flag are not changed.
    """
    assignments = text.assignments.filter(flag=None)
    if new_partition.key == text.partition:
        assignments.update(status=Assignment.AssignmentStatus.PENDING)
    else:
        assignments.delete()


def _select_next_text_id(
    rater: Rater, partition: Partition, target_rating_count: int
) -> int | None:
    """Return the id of the next text to assign to `rater`, or None if none is left."""
    # Not `~Exists`: PostgreSQL plans that as a nested loop until its statistics include `rater`.
    unassigned_texts = Text.objects.open_in(partition).exclude(
        pk__in=rater.assignments.values("text")
    )
    recent_groups = list(
        rater.assignments.order_by("-pk").values_list("text__group", flat=True)[: GROUP_SPACINGS[0]]
    )
    for spacing in GROUP_SPACINGS:
        eligible_texts = unassigned_texts.exclude(group__in=set(recent_groups[:spacing]) - {""})
        for pool in _iter_candidate_pools(eligible_texts, target_rating_count):
            if text_id := _select_random_text_id(pool):
                return text_id
    return None


def _iter_candidate_pools(
    texts: QuerySet[Text], target_rating_count: int
) -> Iterator[QuerySet[Text]]:
    """Yield subsets of `texts` in descending order of the benefit of one more rating."""
    incomplete_texts = texts.filter(rating_count__lt=target_rating_count)
    # Skip the rating counts above `max_rating_count`: each empty pool would cost two queries.
    max_rating_count = (
        incomplete_texts.order_by("-rating_count").values_list("rating_count", flat=True).first()
    )
    partial_counts = list(range(max_rating_count or 0, 0, -1))
    prefers_partly_rated = random.random() < PARTLY_RATED_PROBABILITY
    rating_counts = [*partial_counts, 0] if prefers_partly_rated else [0, *partial_counts]
    # Another rater's pending assignment counts as a rating towards the target.
    pending_assignments = Assignment.objects.filter(
        text=OuterRef("pk"), status=Assignment.AssignmentStatus.PENDING
    )
    for rating_count in rating_counts:
        missing_count = target_rating_count - rating_count
        is_fully_assigned = Exists(pending_assignments[missing_count - 1 :])
        yield texts.filter(~is_fully_assigned, rating_count=rating_count)
    yield incomplete_texts
    yield texts


def _select_random_text_id(pool: QuerySet[Text]) -> int | None:
    """Return the id of a random text in `pool`, or None if `pool` is empty."""
    text_ids = pool.order_by("shuffle_key").values_list("pk", flat=True)
    pivot = random.random()
    candidate_ids = list(text_ids.filter(shuffle_key__gte=pivot)[:RANDOM_CANDIDATE_COUNT])
    # Wrap around to the lowest keys if too few are above `pivot`.
    missing_count = RANDOM_CANDIDATE_COUNT - len(candidate_ids)
    candidate_ids += text_ids.filter(shuffle_key__lt=pivot)[:missing_count]
    return random.choice(candidate_ids) if candidate_ids else None
