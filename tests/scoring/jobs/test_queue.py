"""Tests of counting and requeueing analyses."""

import pytest

from annotation.ingestion.records import Record
from annotation.models import Text
from scoring.jobs.dispatch import requeue_text_if_failed
from scoring.jobs.status import QueueCounts, count_analyses
from scoring.library.add_texts import add_records
from scoring.models import Analysis, WorkStatus

pytestmark = pytest.mark.django_db


def create_texts(*statuses):
    """Create one text for each of `statuses`, with an analysis in that status."""
    records = [Record(f"This is text number {index}.") for index in range(len(statuses))]
    text_ids = add_records(records).text_ids
    for text_id, status in zip(text_ids, statuses, strict=True):
        Analysis.objects.filter(text=text_id).update(
            status=status, attempt_count=2, is_urgent=False
        )
    return Text.objects.filter(pk__in=text_ids)


def test_count_analyses_counts_each_status():
    create_texts(WorkStatus.PENDING, WorkStatus.PENDING, WorkStatus.RUNNING, WorkStatus.FAILED)
    counts = count_analyses(Analysis.objects.all())
    assert counts == QueueCounts(pending_count=2, running_count=1, done_count=0, failed_count=1)
    assert (counts.unfinished_count, counts.total_count) == (3, 4)


def test_requeue_text_if_failed_changes_only_a_failed_analysis():
    for text in create_texts(WorkStatus.FAILED, WorkStatus.RUNNING, WorkStatus.DONE):
        requeue_text_if_failed(text)
    rows = Analysis.objects.order_by("text").values_list("status", "attempt_count", "is_urgent")
    assert list(rows) == [
        (WorkStatus.PENDING, 0, True),
        (WorkStatus.RUNNING, 2, False),
        (WorkStatus.DONE, 2, False),
    ]
