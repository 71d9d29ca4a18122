"""The JSON schema of `ModelVersion.comparison`. Renaming a key needs a data migration."""

from typing import TypedDict

from scoring.engine.ml.metrics import Metrics
from scoring.training.comparison.level_changes import LevelChangesJson


class RaterBaselineJson(TypedDict):
    metrics: Metrics  # of single ratings against the other ratings of the same text
    texts: int  # the number of texts with several blind ratings
    candidate: Metrics  # of the candidate model on those texts


class LevelErrorsJson(TypedDict):
    number: int  # `Level.number`
    errors: dict[str, float]  # mean absolute error by model
    placed: list[int]  # the number of this level's texts predicted at each level by the candidate


class ComparisonJson(TypedDict):
    active: Metrics | None  # None if no active model can predict the test texts
    candidate: Metrics
    formula: Metrics  # the readability formula baseline
    commonest: Metrics  # the majority level baseline
    active_name: str
    active_fingerprint: str
    left_out: int  # the number of texts excluded from the test because of leakage
    is_flattering: bool  # `ModelComparison.has_leakage`: the test texts are not leakage-free
    teachers: RaterBaselineJson | None  # the rater baseline
    levels: list[LevelErrorsJson]
    curve: list[tuple[int, float]]  # training set size and mean absolute error
    changes: LevelChangesJson | None
