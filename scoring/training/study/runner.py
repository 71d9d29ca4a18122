"""Runs the study on the school's ratings. Only workers import it, as its libraries are large.

The study replicates the English readability paper's model comparison. See
docs/reference/training.md.
"""

from collections.abc import Sequence

import numpy as np

from annotation.models import Text
from annotation.partitions import Partition
from annotation.scales import Scale
from scoring.engine.core.features import FloatArray
from scoring.engine.core.progress import ProgressCallback
from scoring.engine.languages import load_language
from scoring.engine.languages.base import LanguageSpec
from scoring.engine.ml.dataset import Example, build_example_matrix
from scoring.engine.study import figures
from scoring.engine.study.experiment import (
    CrossValidationResult,
    cross_validate_models,
    rank_features,
)
from scoring.engine.study.feature_sets import build_feature_sets
from scoring.engine.study.figures import LevelSeries
from scoring.inference.pipeline import get_parser_name
from scoring.inference.registry import get_pretrained_model
from scoring.training.papers import get_model_names, run_language_study
from scoring.training.retrain import load_rated_examples
from scoring.training.study.results import (
    RANKING_DISPLAY_LIMIT,
    StudySummary,
    StudyTable,
    as_job_result,
)

# The fill and edge colour of each level. A test checks them against static/css/base.css.
LEVEL_COLOURS = {
    1: ("#d9f0dc", "#1d5a2f"),
    2: ("#d0eeee", "#0f5659"),
    3: ("#d8e7fa", "#1c4a82"),
    4: ("#e6dff8", "#4d3690"),
    5: ("#fbe5c8", "#7a4305"),
    6: ("#fadbe2", "#8c2140"),
    7: ("#f5d9f2", "#76266f"),
    8: ("#f1ecc0", "#5c5208"),
    9: ("#f9d8c8", "#85330f"),
    10: ("#e6d9cd", "#573d26"),
    11: ("#d5dae3", "#2c3750"),
}


def run_study(partition: Partition, report_progress: ProgressCallback) -> dict[str, object]:
    """Run the study on `partition`, and return the job result."""
    scale = partition.scale
    language = load_language(partition.language.code)
    examples_by_id = load_rated_examples(partition)
    pretrained = get_pretrained_model(partition)
    examples = list(examples_by_id.values())
    collections = dict(Text.objects.rated_in(partition).values_list("pk", "collection"))
    validation_result = cross_validate_models(
        examples,
        language,
        get_parser_name(language.code),
        pretrained,
        # Plotting the figures is one additional step.
        report_progress=lambda completed_count, total_count: report_progress(
            completed_count, total_count + 1
        ),
        # The product does not clip, and "production" must have the same error as in retraining.
        clip_predictions=False,
    )
    level_series = _build_level_series(scale, validation_result)
    metrics = validation_result.compute_metrics(scale.units_per_difficulty, scale.get_level)
    model_names = get_model_names(partition.language)
    summary: StudySummary = {
        "scale": scale.key,
        "text_count": len(examples),
        "fold_count": validation_result.fold_count,
        "used_starter": validation_result.used_pretrained_model,
        "models": [
            {"model": key, "name": name, **metrics[key]} for key, name in model_names.items()
        ],
        "levels": [
            {"level": series.name, "value": series.value, "texts": len(series.row_indices)}
            for series in level_series
        ],
        "ranking": _build_ranking_table(examples, language),
        "own_study": run_language_study(
            partition.language,
            examples,
            [collections.get(text_id, "") for text_id in examples_by_id],
        ),
    }
    top_correlations = {
        row["name"]: row["correlation"] for row in summary["ranking"][:RANKING_DISPLAY_LIMIT]
    }
    images = {
        "levels": figures.plot_level_distribution(level_series),
        "ranking": figures.plot_feature_ranking(top_correlations),
        "formulas": figures.plot_scatter_matrix(
            level_series, _get_scatter_matrix_columns(examples, language)
        ),
        **{
            model: figures.plot_predictions_by_level(
                level_series, np.vectorize(scale.to_value)(predictions), model_names[model]
            )
            for model, predictions in validation_result.predictions.items()
        },
    }
    return as_job_result(summary, images)


def _get_scatter_matrix_columns(
    examples: Sequence[Example], language: LanguageSpec
) -> dict[str, FloatArray]:
    """Return the values of each formula by name, or the readability set if there is only one."""
    keys = (
        language.formula_keys
        if len(language.formula_keys) > 1
        else build_feature_sets(language)["readability"]
    )
    columns = build_example_matrix(examples, keys).T
    return {language.catalogue[key].name: column for key, column in zip(keys, columns, strict=True)}


def _build_level_series(
    scale: Scale, validation_result: CrossValidationResult
) -> list[LevelSeries]:
    level_numbers = np.array(
        [scale.get_level(target).number for target in validation_result.targets]
    )
    return [
        LevelSeries(
            level.name,
            level.value,
            *LEVEL_COLOURS[level.number],
            row_indices=np.flatnonzero(level_numbers == level.number),
        )
        for level in scale.levels
    ]


def _build_ranking_table(examples: Sequence[Example], language: LanguageSpec) -> StudyTable:
    return [
        {
            "feature": feature.key,
            "name": feature.name,
            "family": feature.family,
            "correlation": correlation,
        }
        for feature, correlation in rank_features(examples, language)
    ]
