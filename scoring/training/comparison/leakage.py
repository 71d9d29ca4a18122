"""Prevents a model's training texts from leaking into its evaluation."""

from collections.abc import Sequence

import numpy as np

from annotation.models import Text
from annotation.partitions import Partition
from scoring.engine.core.features import FloatArray
from scoring.engine.ml.dataset import EXAMPLE_KEY_LENGTH, Example, Indices
from scoring.inference.registry import ActiveModel, get_pretrained_model
from scoring.training.groups import load_fold_groups


def predict_out_of_fold_difficulties(
    active_model: ActiveModel, examples: Sequence[Example]
) -> FloatArray | None:
    """Predict `examples` with `active_model`, or return None if that is impossible.

    Texts that the model or its pretrained base was trained on get out-of-fold predictions.
    An outdated model has only those, so it must have been trained on all of `examples`.
    """
    held_out = active_model.version.held_out if active_model.version else {}
    if active_model.model is None:
        if any(example.key not in held_out for example in examples):
            return None
        return np.array([held_out[example.key] for example in examples])
    predictions = active_model.model.predict_difficulties(examples)
    if pretrained := get_pretrained_model(active_model.partition):
        # Replace the pretrained model's in-sample contribution with its out-of-fold one.
        predictions = (
            predictions
            + pretrained.predict_out_of_fold(examples)
            - pretrained.model.predict_difficulties(examples)
        )
    return np.array(
        [
            held_out.get(example.key, prediction)
            for example, prediction in zip(examples, predictions, strict=True)
        ]
    )


def find_leakage_free_indices(active_model: ActiveModel, examples: Sequence[Example]) -> Indices:
    """Return the indices of the `examples` on which `active_model` can be tested without leakage.

    An example leaks if the model or its pretrained base was trained on another text of its group
    and has no held-out prediction for the example itself.
    """
    members = _get_group_members(active_model.partition)
    is_leakage_free = np.ones(len(examples), dtype=bool)
    pretrained = get_pretrained_model(active_model.partition)
    version = active_model.version
    for held_out in (
        pretrained.held_out_predictions if pretrained else {},
        version.held_out if version else {},
    ):
        training_groups = {group for group, key in members if key in held_out}
        is_leakage_free &= [
            example.key in held_out or example.group not in training_groups for example in examples
        ]
    return np.flatnonzero(is_leakage_free)


def _get_group_members(partition: Partition) -> list[tuple[str, str]]:
    """Return (fold group, example key) for every text in a fold group that has a rated text."""
    groups = {text_id: group for text_id, group in load_fold_groups(partition).items() if group}
    texts = Text.objects.only("checksum").in_bulk(groups)
    return [(groups[pk], text.checksum[:EXAMPLE_KEY_LENGTH]) for pk, text in texts.items()]
