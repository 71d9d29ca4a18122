"""Replaces an outdated model version with one that is trained on the current features."""

from django.db import transaction

from annotation.models import School
from scoring.engine.core.progress import ProgressCallback
from scoring.engine.ml.dataset import TooFewExamplesError, validate_dataset_size
from scoring.inference.registry import ActiveModel, activate_model_version, load_model
from scoring.jobs.dispatch import VERSION_OPTION, get_job_partition
from scoring.jobs.leases import filter_claimed_rows
from scoring.models import Job, ModelVersion
from scoring.training.retrain import load_rated_examples, train_version
from scoring.training.stored_labels import load_stored_examples

# Lower than `MIN_TEXT_COUNT`, so that deleting a few texts does not cost a school its model.
MIN_REFIT_TEXT_COUNT = 10


def refit_version(job: Job, report_progress: ProgressCallback) -> None:
    """Train a replacement for the version in `job.options`, and activate it.

    It is trained on the version's stored labels, or on the current ratings if too few remain.
    Nothing is saved if this worker has lost its claim on `job`, as it does to any activation.
    """
    partition = get_job_partition(job)
    outdated_version = ModelVersion.objects.get(pk=job.options[VERSION_OPTION])
    examples_by_id = load_stored_examples(outdated_version, partition)
    reuses_labels = True
    try:
        validate_dataset_size(list(examples_by_id.values()), MIN_REFIT_TEXT_COUNT)
    except TooFewExamplesError:
        examples_by_id, reuses_labels = load_rated_examples(partition), False
        validate_dataset_size(list(examples_by_id.values()), MIN_REFIT_TEXT_COUNT)
    version = train_version(
        examples_by_id, ActiveModel(partition, None, outdated_version), report_progress
    )
    version.replaces, version.reuses_labels = outdated_version, reuses_labels
    with transaction.atomic():
        School.get_for_update()
        if filter_claimed_rows(Job.objects.filter(pk=job.pk)).exists():
            version.save()
            load_model(version)  # If `version` is also outdated, fail instead of refitting again.
            # This also marks `job` as done, so a crash cannot cause a second replacement.
            activate_model_version(partition, version)
