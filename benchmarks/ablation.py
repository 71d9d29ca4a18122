"""Ablation study of the production model. `benchmarks.accuracy` runs it."""

from collections.abc import Sequence

import numpy as np

from scoring.engine.core.features import FloatArray
from scoring.engine.languages.english.definition import LANGUAGE
from scoring.engine.languages.english.features import (
    cohesion,
    grammar_points,
    off_topic,
    phrases,
    sentence_levels,
    structure,
)
from scoring.engine.ml.cross_validation import FOLD_COUNT, predict_held_out, split_examples
from scoring.engine.ml.dataset import Example, get_targets
from scoring.engine.ml.fitting import fit_model
from scoring.engine.ml.serialization import QUANTIZED_VECTOR_DTYPE
from scoring.engine.training import get_production_feature_keys

FEATURE_FAMILIES = {
    "off-topic word levels": off_topic.FEATURES,
    "cohesion": cohesion.FEATURES,
    "clauses and dependencies": structure.FEATURES,
    "grammar points and phrases": (*grammar_points.FEATURES, *phrases.FEATURES),
    "sentence levels": sentence_levels.FEATURES,
}
# The CLEAR corpus is large, so fewer folds suffice and reduce the run time.
CLEAR_FOLD_COUNT = 3


def print_ablation(article_examples: Sequence[Example], clear_examples: Sequence[Example]) -> None:
    """Print the held-out error on both datasets with each model component removed.

    The pretrained model is not used as a base, because it would reintroduce the removed component.
    """
    feature_keys = get_production_feature_keys(LANGUAGE)

    def print_row(
        name: str,
        feature_keys: Sequence[str],
        zeroed_vector_count: int = 0,
        *,
        allow_kernel_correction: bool = True,
    ) -> None:
        article_errors, clear_errors = (
            _compute_held_out_errors(
                [_zero_leading_vectors(example, zeroed_vector_count) for example in examples],
                feature_keys,
                fold_count,
                allow_kernel_correction,
            )
            for examples, fold_count in (
                (article_examples, FOLD_COUNT),
                (clear_examples, CLEAR_FOLD_COUNT),
            )
        )
        article_mae = abs(article_errors).mean()
        clear_rmse = np.sqrt((clear_errors**2).mean())
        print(f"| {name} | {article_mae:.3f} | {clear_rmse:.3f} |", flush=True)

    print("\n| model | OneStopEnglish: MAE | CLEAR: RMSE |\n| --- | --- | --- |")
    print_row("complete", feature_keys)
    print_row("without the contextual word embedding", feature_keys, zeroed_vector_count=1)
    print_row("without any embedding", feature_keys, zeroed_vector_count=3)
    print_row("without the kernel correction", feature_keys, allow_kernel_correction=False)
    for name, family in FEATURE_FAMILIES.items():
        print_row(
            f"without {name}",
            [key for key in feature_keys if LANGUAGE.catalogue[key] not in family],
        )
    tree_keys = [
        key
        for key, feature in LANGUAGE.catalogue.items()
        if feature.is_slow and feature.depends_on_parser and not feature.depends_on_length
    ]
    print_row("with phrase trees", [*feature_keys, *tree_keys])


def _zero_leading_vectors(example: Example, vector_count: int) -> Example:
    """Return `example` with the first `vector_count` vectors of its embedding set to zero."""
    byte_count = vector_count * QUANTIZED_VECTOR_DTYPE.itemsize
    return example._replace(embedding=bytes(byte_count) + example.embedding[byte_count:])


def _compute_held_out_errors(
    examples: Sequence[Example],
    feature_keys: Sequence[str],
    fold_count: int,
    allow_kernel_correction: bool,
) -> FloatArray:
    """Return the signed out-of-fold errors, with predictions clipped to the target range."""

    def predict(training: Sequence[Example], test: Sequence[Example]) -> FloatArray:
        return fit_model(
            training, feature_keys, allow_kernel_correction=allow_kernel_correction
        ).model.predict_difficulties(test)

    targets = get_targets(examples)
    predictions = predict_held_out(examples, predict, split_examples(examples, fold_count))
    errors: FloatArray = predictions.clip(targets.min(), targets.max()) - targets
    return errors
