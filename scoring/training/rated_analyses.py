"""Ensures that every rated text has a current analysis, so that no rating is silently ignored."""

from annotation.models import Text
from annotation.models.texts import TextQuerySet
from annotation.partitions import Partition
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.analysis.outdated import requeue_outdated_analyses
from scoring.inference.pipeline import build_pipeline_filter
from scoring.jobs.dispatch import requeue_analyses
from scoring.models import Analysis, WorkStatus

FAILED_TITLE_DISPLAY_LIMIT = 3


class IncompleteAnalysesError(Exception):
    """A rated text has no current analysis. The message is shown to the user."""


def update_rated_analyses(partition: Partition) -> None:
    """Analyse the rated texts in `partition` whose analysis is pending, outdated or failed.

    Raises IncompleteAnalysesError if one of them still has no current analysis.
    """
    update_analyses(partition, Text.objects.rated_in(partition))
    require_rated_analyses(partition)


def update_analyses(partition: Partition, texts: TextQuerySet) -> None:
    """Analyse those `texts` of `partition` whose analysis is pending, outdated or failed."""
    failed_analyses = Analysis.objects.filter(text__in=texts, status=WorkStatus.FAILED)
    requeue_analyses(failed_analyses, is_urgent=False)
    requeue_outdated_analyses(partition, text__in=texts)
    analyse_unfinished_texts(text__in=texts)


def require_rated_analyses(partition: Partition) -> None:
    """Raise IncompleteAnalysesError if a rated text in `partition` has no current analysis."""
    rated_texts = Text.objects.rated_in(partition)
    incomplete_analyses = Analysis.objects.filter(text__in=rated_texts).exclude(
        build_pipeline_filter(partition.language.code), status=WorkStatus.DONE
    )
    failed_analyses = incomplete_analyses.filter(status=WorkStatus.FAILED).order_by("pk")
    if failed_count := failed_analyses.count():
        titles = failed_analyses.values_list("text__title", flat=True)[:FAILED_TITLE_DISPLAY_LIMIT]
        raise IncompleteAnalysesError(
            f"Rated texts that could not be levelled: {failed_count:,}, including "
            f"{', '.join(f'“{title}”' for title in titles)}. The Jobs page gives the reasons. "
            "Retry or delete them, then try again."
        )
    if incomplete_count := incomplete_analyses.count():
        raise IncompleteAnalysesError(
            f"Rated texts that are waiting to be levelled: {incomplete_count:,}. "
            "Try again when a worker has finished them. After an upgrade, restart every worker."
        )
