"""Counts the library's texts and ratings, under the keys that the `status` command prints."""

from django.db.models import Count, Q

from annotation.models import Rating, Text
from scoring.inference.pipeline import build_pipeline_filter
from scoring.inference.scores import iter_non_empty_partitions
from scoring.models import Analysis, WorkStatus


def count_texts_by_status() -> dict[str, int]:
    """Count the texts that are not deleted. A text with an outdated analysis is pending."""
    is_current = Q()
    for partition in iter_non_empty_partitions():
        pipeline_filter = build_pipeline_filter(partition.language.code)
        is_current |= Q(pipeline_filter, text__partition=partition.key)
    deleted_texts = Text.objects.filter(deleted_at__isnull=False)
    counts = Analysis.objects.exclude(text__in=deleted_texts).aggregate(
        texts=Count("pk"),
        scored=Count("pk", filter=Q(status=WorkStatus.DONE) & is_current),
        failed=Count("pk", filter=Q(status=WorkStatus.FAILED)),
    )
    return {
        "texts": counts["texts"],
        "scored": counts["scored"],
        "pending": counts["texts"] - counts["scored"] - counts["failed"],
        "failed": counts["failed"],
    }


def get_library_status() -> dict[str, int]:
    """Return the text counts by status and the number of current ratings."""
    ratings = Rating.objects.current().filter(text__deleted_at=None)
    return {**count_texts_by_status(), "ratings": ratings.count()}
