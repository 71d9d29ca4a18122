"""Finds and replaces the analyses that another parser or feature version produced."""

from django.db.models import QuerySet

from annotation.partitions import Partition
from scoring.inference.pipeline import build_pipeline_filter
from scoring.jobs.dispatch import requeue_analyses
from scoring.models import Analysis, WorkStatus


def find_outdated_analyses(partition: Partition) -> QuerySet[Analysis]:
    """Return the finished analyses in `partition` that are not from the current pipeline."""
    done_analyses = Analysis.objects.filter(status=WorkStatus.DONE, text__partition=partition.key)
    return done_analyses.exclude(build_pipeline_filter(partition.language.code))


def requeue_outdated_analyses(partition: Partition, **lookups: object) -> None:
    """Requeue the outdated analyses in `partition` that match `lookups`, keeping their scores."""
    requeue_analyses(find_outdated_analyses(partition).filter(**lookups), is_urgent=False)
