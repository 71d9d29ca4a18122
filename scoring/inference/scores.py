"""Scores stored analyses with the active model, without parsing their texts again.

Each `Partition` (one language on one difficulty axis) has its own active model.
"""

from collections.abc import Iterator, Sequence

from django.db import transaction
from django.db.models import Q, QuerySet

from annotation.models import Text
from annotation.models.tracking import lock_texts
from annotation.partitions import PARTITIONS, Partition
from scoring.engine.core.progress import ProgressCallback, ignore_progress
from scoring.engine.ml.model import predict_unless_rejected
from scoring.inference.pipeline import build_pipeline_filter
from scoring.inference.registry import ActiveModel, get_active_model
from scoring.models import Analysis, ModelVersion, Score, WorkStatus

BATCH_SIZE = 1000
ANALYSIS_FIELDS = ("word_count", "pattern_mask")
PREDICTION_FIELDS = ("model_fingerprint", "difficulty", "low", "high")


def save_scores(analyses: Sequence[Analysis], partition: Partition) -> None:
    """Score `analyses` with the active model of `partition`, and save the scores.

    If that model is outdated, stored predictions are kept, and a new score has none. The caller
    must be in a transaction.
    """
    active_model = get_active_model(partition)
    if active_model.is_outdated:
        # Block an activation until the commit, so that its rescore includes these scores.
        list(ModelVersion.objects.filter(is_active=True).select_for_update().values("pk"))
        active_model = get_active_model(partition)
    _upsert_scores(
        _compute_scores(analyses, active_model), keep_predictions=active_model.is_outdated
    )


def iter_non_empty_partitions() -> Iterator[Partition]:
    """Yield the partitions that contain texts, so that callers load no unused language."""
    return (
        partition
        for key, partition in PARTITIONS.items()
        if Text.objects.filter(partition=key).exists()
    )


def find_analyses_with_outdated_scores(partition: Partition) -> QuerySet[Analysis]:
    """Return the analyses of the current pipeline that a model other than the active one scored.

    There are none while the active model is outdated, because it cannot replace a score.
    """
    active_model = get_active_model(partition)
    if active_model.is_outdated:
        return Analysis.objects.none()
    outdated_scores = Score.objects.exclude(model_fingerprint=active_model.fingerprint)
    compatible_analyses = Analysis.objects.filter(
        build_pipeline_filter(partition.language.code),
        status=WorkStatus.DONE,
        text__partition=partition.key,
    )
    return compatible_analyses.filter(pk__in=outdated_scores.values("pk"))


def load_compatible_analyses(text_ids: Sequence[int], partition: Partition) -> list[Analysis]:
    """Return the finished analyses of `text_ids` that the current pipeline produced."""
    is_compatible = Q(build_pipeline_filter(partition.language.code), status=WorkStatus.DONE)
    # Filter in Python: given a WHERE clause on the pipeline version, SQLite would use that index
    # instead of the primary key, and scan every row.
    analyses = Analysis.objects.filter(pk__in=text_ids).annotate(is_compatible=is_compatible)
    return [analysis for analysis in analyses if analysis.is_compatible]


def rescore_library(report_progress: ProgressCallback = ignore_progress) -> None:
    """Replace the outdated scores in batches, so that every text keeps a score throughout."""
    for partition in iter_non_empty_partitions():
        text_ids = sorted(
            find_analyses_with_outdated_scores(partition).values_list("pk", flat=True)
        )
        for start in range(0, len(text_ids), BATCH_SIZE):
            report_progress(start, len(text_ids))
            _rescore_batch(text_ids[start : start + BATCH_SIZE], partition)


def _rescore_batch(text_ids: Sequence[int], partition: Partition) -> None:
    """Rescore `text_ids`, predicting before taking the write lock so as not to block writers."""
    active_model = get_active_model(partition)
    if active_model.is_outdated:
        return  # A restore has replaced the model that the rescore started with.
    scores = _compute_scores(load_compatible_analyses(text_ids, partition), active_model)
    with transaction.atomic():
        if get_active_model(partition).fingerprint != active_model.fingerprint:
            return  # Activating the other model enqueued another rescore.
        lock_texts(text_ids)
        # Skip texts edited since the read: they have no score, a current one, or a new partition.
        outdated_scores = Score.objects.filter(
            pk__in=text_ids, text__partition=partition.key
        ).exclude(model_fingerprint=active_model.fingerprint)
        unedited_ids = set(outdated_scores.values_list("pk", flat=True))
        _upsert_scores([score for score in scores if score.pk in unedited_ids])


def _compute_scores(analyses: Sequence[Analysis], active_model: ActiveModel) -> list[Score]:
    predictions = predict_unless_rejected(active_model.model, analyses)
    return [
        Score(
            text_id=analysis.pk,
            model_fingerprint=active_model.fingerprint,
            word_count=analysis.word_count,
            pattern_mask=analysis.pattern_mask,
            difficulty=prediction.difficulty if prediction else None,
            low=prediction.low if prediction else None,
            high=prediction.high if prediction else None,
        )
        for analysis, prediction in zip(analyses, predictions, strict=True)
    ]


def _upsert_scores(scores: Sequence[Score], *, keep_predictions: bool = False) -> None:
    Score.objects.bulk_create(
        scores,
        update_conflicts=True,
        unique_fields=["text"],
        update_fields=ANALYSIS_FIELDS if keep_predictions else ANALYSIS_FIELDS + PREDICTION_FIELDS,
    )
