"""Queries a rater's progress and answered assignments.

An assignment is answered once it is rated, skipped or flagged. It is rated only if the rater chose
a level, on the rating page or in an imported file.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count, Q, QuerySet

from annotation.models import Assignment, Flag, Rater, Rating, Text
from annotation.partitions import Partition

SKIP = "skip"
MIN_CACHED_TEXT_COUNT = 10_000
COUNT_CACHE_TIMEOUT_SECONDS = 10


class RatingProgress(NamedTuple):
    rated_count: int
    answered_count: int
    total_count: int


@dataclass(frozen=True)
class AssignmentHistory:
    """An assignment with its stored answer, and the ratings that preceded that answer."""

    assignment: Assignment
    ratings: list[Rating]  # newest first
    flag: Flag | None

    @property
    def current_rating(self) -> Rating | None:
        return next((rating for rating in self.ratings if rating.is_current), None)

    @property
    def is_pending(self) -> bool:
        return self.assignment.status == Assignment.AssignmentStatus.PENDING

    @property
    def choice(self) -> str | None:
        """The stored level name, flag reason or `SKIP`, or None if the assignment is pending."""
        if self.is_pending:
            return None
        if rating := self.current_rating:
            return rating.level.name
        return self.flag.reason if self.flag and self.flag.reason else SKIP

    @property
    def note(self) -> str:
        return self.flag.note if self.flag else ""

    @property
    def fingerprint(self) -> str:
        """A hash that changes with the stored answer. It is empty if the assignment is pending."""
        if self.is_pending:
            return ""
        state = (self.choice, self.note, [rating.pk for rating in self.ratings])
        return sha256(repr(state).encode()).hexdigest()


def compute_rating_progress(rater: Rater, partition: Partition) -> RatingProgress:
    """Count the texts in `partition` that `rater` has rated and answered, and their total.

    The total is the open texts plus the answered texts that have since been closed.
    """
    counts = (
        get_answered_assignments(rater)
        .filter(text__partition=partition.key)
        .aggregate(
            answered=Count("pk"),
            rated=Count("pk", filter=Q(status__in=Assignment.RATED_STATUSES)),
            closed=Count("pk", filter=Q(text__open_for_rating=False)),
        )
    )
    return RatingProgress(
        counts["rated"], counts["answered"], _count_open_texts(partition) + counts["closed"]
    )


def _count_open_texts(partition: Partition) -> int:
    """Count the texts in `partition` that are open for rating.

    A large count is cached for `COUNT_CACHE_TIMEOUT_SECONDS`: at 100,000 texts the query takes
    8 ms, and saving a rating already uses its whole latency budget of 50 ms.
    """
    key = f"open-texts:{partition.key}"
    count: int = cache.get(key) or Text.objects.open_in(partition).count()
    if count >= MIN_CACHED_TEXT_COUNT:
        cache.add(key, count, COUNT_CACHE_TIMEOUT_SECONDS)
    return count


def get_answered_assignments(rater: Rater) -> QuerySet[Assignment]:
    """Return the non-pending assignments of `rater` for shared texts, newest first."""
    assignments = rater.assignments.shared().exclude(status=Assignment.AssignmentStatus.PENDING)
    return assignments.select_related("text").order_by("-pk")


def attach_rating_history(assignments: Sequence[Assignment]) -> list[AssignmentHistory]:
    """Pair each of one rater's `assignments` with its flag and that rater's ratings."""
    ratings = Rating.objects.filter(
        rater__in={assignment.rater_id for assignment in assignments},
        text__in=[assignment.text_id for assignment in assignments],
    )
    ratings_by_text_id = defaultdict(list)
    for rating in ratings.order_by("-pk"):
        ratings_by_text_id[rating.text_id].append(rating)
    flags = {flag.assignment_id: flag for flag in Flag.objects.filter(assignment__in=assignments)}
    return [
        AssignmentHistory(
            assignment, ratings_by_text_id[assignment.text_id], flags.get(assignment.pk)
        )
        for assignment in assignments
    ]
