"""Counts the analysis queue by status, for the pages and the commands."""

from dataclasses import dataclass

from django.db.models import Count, QuerySet

from scoring.models import Analysis, WorkStatus


@dataclass(frozen=True)
class QueueCounts:
    """The number of analyses in each status."""

    pending_count: int = 0
    running_count: int = 0
    done_count: int = 0
    failed_count: int = 0

    @property
    def unfinished_count(self) -> int:
        return self.pending_count + self.running_count

    @property
    def total_count(self) -> int:
        return self.unfinished_count + self.done_count + self.failed_count


def count_analyses(analyses: QuerySet[Analysis]) -> QueueCounts:
    """Count `analyses` by status, in one query."""
    counts = dict(analyses.values_list("status").annotate(Count("status")))
    return QueueCounts(
        pending_count=counts.get(WorkStatus.PENDING, 0),
        running_count=counts.get(WorkStatus.RUNNING, 0),
        done_count=counts.get(WorkStatus.DONE, 0),
        failed_count=counts.get(WorkStatus.FAILED, 0),
    )
