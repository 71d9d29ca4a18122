"""Estimates which library texts would change level under a candidate model."""

import random
from typing import TypedDict

from annotation.models import Text
from annotation.partitions import Partition
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.analysis.outdated import requeue_outdated_analyses
from scoring.engine.ml.model import Model
from scoring.inference.scores import load_compatible_analyses

# In a larger library, the counts are extrapolated from a random sample of this size.
MAX_SAMPLE_SIZE = 2000
# Exceeds the page's display limit, because some texts may be deleted or made private later.
MAX_STORED_CHANGE_COUNT = 40


class LevelChangesJson(TypedDict):
    """The stored format of "changes" in `ModelVersion.comparison`. Its keys must not change."""

    scale: str
    texts: int  # the number of texts whose effective level comes from the model
    checked: int  # the sample size
    easier: int  # `easier` and `harder` are extrapolated from the sample
    harder: int
    moves: list[tuple[int, float, float]]  # (text id, old, new difficulty), largest change first


def compute_level_changes(
    partition: Partition, active_model: Model, candidate_model: Model
) -> LevelChangesJson:
    """Compare the levels that the two models predict for the shared texts of `partition`.

    Texts with a teacher or publisher level are excluded, because no model changes their level.
    The sampled texts whose analysis is outdated are analysed first.
    """
    unlabelled_texts = Text.objects.shared().filter(
        partition=partition.key, teacher_difficulty=None, publisher_difficulty=None
    )
    text_ids = sorted(
        unlabelled_texts.filter(score__difficulty__isnull=False).values_list("pk", flat=True)
    )
    sample_ids = random.Random(0).sample(text_ids, min(len(text_ids), MAX_SAMPLE_SIZE))
    requeue_outdated_analyses(partition, pk__in=sample_ids)
    analyse_unfinished_texts(pk__in=sample_ids)
    analyses = [
        analysis
        for analysis in load_compatible_analyses(sample_ids, partition)
        if not analysis.rejection_reason
    ]
    old_difficulties, new_difficulties = (
        model.predict_difficulties(analyses).tolist() for model in (active_model, candidate_model)
    )
    changes = [
        (analysis.pk, old, new)
        for analysis, old, new in zip(analyses, old_difficulties, new_difficulties, strict=True)
        if partition.scale.get_level(old) != partition.scale.get_level(new)
    ]
    harder_count = sum(new > old for _, old, new in changes)
    extrapolation_factor = len(text_ids) / (len(analyses) or 1)
    changes.sort(key=lambda change: -abs(change[2] - change[1]))
    return {
        "scale": partition.scale.key,
        "texts": len(text_ids),
        "checked": len(analyses),
        "easier": round((len(changes) - harder_count) * extrapolation_factor),
        "harder": round(harder_count * extrapolation_factor),
        "moves": changes[:MAX_STORED_CHANGE_COUNT],
    }
