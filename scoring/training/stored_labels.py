"""Rebuilds the training examples of a model version from the labels that it stored."""

from typing import NamedTuple

from annotation.models import Text
from annotation.partitions import Partition
from scoring.engine.ml.dataset import EXAMPLE_KEY_LENGTH, Example
from scoring.inference.scores import load_compatible_analyses
from scoring.models import ModelVersion
from scoring.training.groups import load_fold_groups
from scoring.training.rated_analyses import update_analyses
from scoring.training.sample_weights import compute_text_weights


class Label(NamedTuple):
    target: float
    weight: float


def load_stored_examples(version: ModelVersion, partition: Partition) -> dict[int, Example]:
    """Return the examples of `version` by text id, with features from the current pipeline.

    A text is omitted if it is no longer shared, or is now rejected or cannot be analysed.
    """
    labels = _load_labels(version, partition)
    texts = Text.objects.filter(pk__in=labels)
    update_analyses(partition, texts)
    groups = load_fold_groups(partition, texts)
    checksums = dict(texts.values_list("pk", "checksum"))
    analyses = load_compatible_analyses(list(checksums), partition)
    return {
        analysis.pk: Example(
            checksums[analysis.pk],
            analysis.features,
            labels[analysis.pk].target,
            groups.get(analysis.pk, ""),
            bytes(analysis.embedding),
            labels[analysis.pk].weight,
        )
        for analysis in sorted(analyses, key=lambda analysis: analysis.pk)
        if not analysis.rejection_reason
    }


def _load_labels(version: ModelVersion, partition: Partition) -> dict[int, Label]:
    """Return a label for each shared text that has the wording of a training text of `version`.

    Texts are matched by checksum, so a label follows a merge, and does not follow an edit.
    If a merged text has been purged, the surviving text's current ratings provide the label.
    """
    if not version.training_data:  # The first release stored none.
        return {}
    labels_by_id = {text_id: Label(*label) for text_id, *label in version.training_data}
    stored_texts = Text.objects.filter(pk__in=labels_by_id)
    labels_by_checksum = {
        checksum: labels_by_id[text_id]
        for text_id, checksum in stored_texts.values_list("pk", "checksum")
    }
    shared_texts = Text.objects.shared().filter(partition=partition.key)
    rows = shared_texts.values_list("pk", "checksum", "teacher_difficulty")
    current_weights = compute_text_weights(partition)
    labels = {}
    for text_id, checksum, current_target in rows:
        if checksum[:EXAMPLE_KEY_LENGTH] not in version.held_out:
            continue
        if label := labels_by_id.get(text_id) or labels_by_checksum.get(checksum):
            labels[text_id] = label
        elif current_target is not None:
            labels[text_id] = Label(current_target, current_weights.get(text_id, 1))
    return labels
