"""Looks up and switches the active model of each partition.

A `Partition` is one language on one difficulty axis. The UI calls a language's pretrained
model "the starter model". A version is outdated if it needs a feature or an encoder that an
upgrade has removed. A refit job replaces it with a new version, trained on the same labels.
"""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from annotation.models import School
from annotation.partitions import LANGUAGES, PARTITIONS, Partition, SupportedLanguage
from scoring.engine.encoder import ENCODER_ID
from scoring.engine.languages import load_language
from scoring.engine.ml.dataset import MIN_TEXT_COUNT, TrainedModel
from scoring.engine.ml.model import Model, OutdatedModelError, UnreadableModelError
from scoring.engine.pretrained import load_pretrained_model
from scoring.inference.pipeline import get_parser_name
from scoring.jobs.dispatch import (
    enqueue_job,
    enqueue_refit_job,
    find_failed_refit_job,
    get_partition_jobs,
)
from scoring.models import Job, ModelVersion, WorkStatus
from scoring.models.jobs import UNFINISHED_STATUSES


class UnusableModelError(Exception):
    """A stored model version is unreadable, or incompatible with the current parser."""


@dataclass(frozen=True)
class ActiveModel:
    """The model that currently scores the texts of `partition`."""

    partition: Partition
    model: Model | None  # None if `version` is outdated, or the partition has no model at all
    version: ModelVersion | None = None  # None for the pretrained model
    load_error: str = ""  # why the activated version could not be loaded

    @property
    def name(self) -> str:
        if self.version:
            return str(self.version)
        return "The starter model" if self.model else "No model"

    @property
    def fingerprint(self) -> str:
        return self.model.fingerprint if self.model else ""

    @property
    def is_outdated(self) -> bool:
        return self.version is not None and self.model is None

    @property
    def no_model_reason(self) -> str:
        """The message that explains why a new text gets no level, or "" if there is a model."""
        if self.model:
            return ""
        if self.version:
            return (
                f"{self.version} gives no new levels until it has been refitted for this release "
                "of Levelshelf. An admin can see how that stands on the Model page."
            )
        return (
            f"There is no model for {self.partition.name} yet. "
            f"It needs {MIN_TEXT_COUNT} texts rated on that scale, and then training."
        )


def get_pretrained_model(partition: Partition) -> TrainedModel | None:
    """Return the language's pretrained model if `partition` is its default one, or else None."""
    language_code = partition.language.code
    return (
        load_pretrained_model(language_code, get_parser_name(language_code))
        if partition.is_default
        else None
    )


def get_model_versions(partition: Partition) -> QuerySet[ModelVersion]:
    """Return the versions of `partition`, newest first, with their large fields deferred."""
    versions = ModelVersion.objects.filter(partition=partition.key)
    return versions.defer("parameters", "held_out", "training_data").order_by("-pk")


def get_active_model(partition: Partition) -> ActiveModel:
    """Return the activated version of `partition` if it loads, or else the pretrained model.

    An outdated version is returned with no model, so that the pretrained one never replaces it.
    """
    load_error = ""
    if version := get_model_versions(partition).filter(is_active=True).first():
        try:
            return ActiveModel(partition, load_model(version), version)
        except OutdatedModelError:
            return ActiveModel(partition, None, version)
        except UnusableModelError as error:
            load_error = str(error)
            if partition.is_default:
                load_error += " The starter model gives the levels instead."
    pretrained = get_pretrained_model(partition)
    return ActiveModel(partition, pretrained.model if pretrained else None, load_error=load_error)


@transaction.atomic
def activate_model_version(partition: Partition, version: ModelVersion | None) -> Job:
    """Activate `version`, or the pretrained model if it is None, and enqueue a rescore.

    For an outdated `version`, activate its replacement. If it has none, enqueue a refit instead,
    and leave the active model unchanged until that succeeds.

    Returns the enqueued job. Raises UnusableModelError if `version` cannot be loaded.
    """
    School.get_for_update()  # Serializes activations and refits.
    # The latest activation wins: a refit that loses its claim discards its result.
    _get_unfinished_refit_jobs(partition).update(status=WorkStatus.DONE)
    if version:
        try:
            load_model(version)
        except OutdatedModelError:
            if replacement := version.replacements.only("partition", "scale").last():
                return activate_model_version(partition, replacement)
            return enqueue_refit_job(version)
    ModelVersion.objects.filter(partition=partition.key, is_active=True).update(is_active=False)
    if version:
        ModelVersion.objects.filter(pk=version.pk).update(is_active=True)
    return enqueue_job(Job.Kind.RESCORE)


def find_outdated_partitions(languages: Collection[SupportedLanguage]) -> list[Partition]:
    """Return the partitions of `languages` whose active version is outdated."""
    partition_keys = ModelVersion.objects.filter(is_active=True).values_list("partition", flat=True)
    return [
        partition
        for partition in (PARTITIONS[key] for key in partition_keys)
        if partition.language in languages and get_active_model(partition).is_outdated
    ]


def enqueue_required_refits(
    languages: Collection[SupportedLanguage] = LANGUAGES.values(),
) -> list[Job]:
    """Return an unfinished refit job for each outdated active version of `languages`.

    Missing jobs are enqueued, except after a failure, which only an admin retries. If no active
    version is outdated, this takes no lock and writes nothing.
    """
    jobs = map(_enqueue_required_refit, find_outdated_partitions(languages))
    return [job for job in jobs if job]


@transaction.atomic
def _enqueue_required_refit(partition: Partition) -> Job | None:
    School.get_for_update()
    active_model = get_active_model(partition)  # It may have changed before the lock was acquired.
    if active_model.version is None or not active_model.is_outdated:
        return None
    if job := _get_unfinished_refit_jobs(partition).last():
        return job
    if find_failed_refit_job(active_model.version):
        return None
    return enqueue_refit_job(active_model.version)


def _get_unfinished_refit_jobs(partition: Partition) -> QuerySet[Job]:
    return get_partition_jobs(partition, Job.Kind.REFIT).filter(status__in=UNFINISHED_STATUSES)


def load_model(version: ModelVersion) -> Model:
    """Deserialize the model of `version`. Raises OutdatedModelError or UnusableModelError."""
    language_code = PARTITIONS[version.partition].language.code
    parameters = ModelVersion.objects.values_list("parameters", flat=True).get(pk=version.pk)
    try:
        model = Model.from_json(parameters, load_language(language_code).catalogue.keys())
    except OutdatedModelError:
        raise
    except UnreadableModelError as error:
        raise UnusableModelError(f"{version} cannot be read. {error}") from error
    if not model.supports_encoder(ENCODER_ID):
        raise OutdatedModelError(f"It needs encoder_id={model.encoder_id}, not {ENCODER_ID}.")
    parser_name = get_parser_name(language_code)
    if not model.supports_parser(parser_name):
        raise UnusableModelError(
            f"{version} was trained with the {model.parser} parser, and {parser_name} is in "
            "use now. Retrain to get one for this parser."
        )
    return model
