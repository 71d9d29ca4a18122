"""Summarizes the ratings of a partition: coverage, level distribution and disagreements.

A `Partition` is the texts of one language on one difficulty axis.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from django.db.models import Case, F, Max, Min, When

from annotation.models import Rating, School, Text
from annotation.partitions import Partition
from annotation.scales import FLOAT_TOLERANCE, SCALES, Level, count_by_level

DISAGREEMENT_DISPLAY_LIMIT = 20


@dataclass(frozen=True)
class Coverage:
    """The numbers of open texts with no rating, fewer than the target, and at least the target."""

    target_rating_count: int
    unrated_count: int
    partly_rated_count: int
    complete_count: int

    @property
    def total_count(self) -> int:
        return self.unrated_count + self.partly_rated_count + self.complete_count


@dataclass(frozen=True)
class Disagreement:
    """A text, and the names of the raters who gave it each level, easiest level first."""

    text: Text
    rater_names_by_level: list[tuple[Level, list[str]]]


def compute_coverage(partition: Partition, school: School) -> Coverage:
    texts = Text.objects.open_in(partition)
    rated_count = texts.filter(rating_count__gt=0).count()
    complete_count = texts.filter(rating_count__gte=school.target_ratings).count()
    return Coverage(
        school.target_ratings,
        texts.count() - rated_count,
        rated_count - complete_count,
        complete_count,
    )


def compute_level_distribution(partition: Partition) -> list[tuple[Level, int]]:
    """Count the rated texts at each teacher level."""
    difficulties = Text.objects.rated_in(partition).values_list("teacher_difficulty", flat=True)
    counts = count_by_level(np.fromiter(difficulties, float), partition.scale)
    return [(level, counts[level]) for level in partition.scale.levels]


def find_largest_disagreements(partition: Partition) -> list[Disagreement]:
    """Return the unmoderated texts with the widest range of ratings, if it is a level or more.

    A level is the narrowest one of the scales on which the text was rated, so the result does not
    depend on `partition.scale`.
    """
    level_width = Case(*(When(scale=key, then=scale.level_width) for key, scale in SCALES.items()))
    rating_ranges = (
        Rating.objects.in_partition(partition)
        .current()
        .exclude(text__in=Text.objects.filter(moderated_difficulty__isnull=False))
        .values("text")
        .annotate(
            difficulty_range=Max("difficulty") - Min("difficulty"), level_width=Min(level_width)
        )
        .filter(difficulty_range__gte=F("level_width") - FLOAT_TOLERANCE)
        .order_by("-difficulty_range", "text")
    )
    text_ids = [row["text"] for row in rating_ranges[:DISAGREEMENT_DISPLAY_LIMIT]]
    texts = Text.objects.in_bulk(text_ids)
    rater_names = _load_rater_names_by_level(text_ids)
    return [
        Disagreement(texts[text_id], list(rater_names[text_id].items())) for text_id in text_ids
    ]


def _load_rater_names_by_level(text_ids: list[int]) -> dict[int, dict[Level, list[str]]]:
    """Group the rater names of the current ratings by text id, then by level, easiest first."""
    ratings = Rating.objects.current().filter(text__in=text_ids).order_by("difficulty", "rater")
    rater_names = {text_id: defaultdict[Level, list[str]](list) for text_id in text_ids}
    for text_id, scale_key, difficulty, name in ratings.values_list(
        "text", "scale", "difficulty", "rater__name"
    ):
        rater_names[text_id][SCALES[scale_key].get_level(difficulty)].append(name)
    return {text_id: dict(names_by_level) for text_id, names_by_level in rater_names.items()}
