"""Serializes a study into `Job.result`, and reads single tables and figures from it.

A study replicates the English readability paper's model comparison on the ratings of one
`Partition` (one language on one difficulty axis).
"""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

from django.db.models import QuerySet
from django.db.models.fields.json import KeyTransform

from annotation.ingestion.table_types import Row
from annotation.partitions import Partition
from scoring.engine.languages import load_language
from scoring.jobs.dispatch import get_job_partition, get_partition_jobs
from scoring.models import Job, WorkStatus
from scoring.training.dataset import get_rated_analyses
from scoring.training.papers import build_language_study_tables

# PostgreSQL does not keep the order of an object's keys, so `TABLE_COLUMNS` defines it.
type StudyTable = list[dict[str, Any]]

TABLE_COLUMNS = {
    "models": ("model", "name", "mae", "rmse", "exact", "pearson"),
    "levels": ("level", "value", "texts"),
    "ranking": ("feature", "name", "family", "correlation"),
}
RANKING_DISPLAY_LIMIT = 15


class StudySummary(TypedDict):
    """The stored format of "summary" in a study's `Job.result`. Its keys must not change."""

    scale: str
    text_count: int
    fold_count: int
    used_starter: bool  # whether the pretrained model was used
    models: StudyTable
    levels: StudyTable
    ranking: StudyTable
    own_study: dict[str, Any] | None  # the result of `run_language_study`


def as_job_result(summary: StudySummary, figures: Mapping[str, bytes]) -> dict[str, object]:
    """Return the JSON value for `Job.result`, with `figures` encoded in Base64."""
    encoded_images = {name: b64encode(image).decode() for name, image in figures.items()}
    return {"summary": summary, "figures": encoded_images}


def get_finished_studies(partition: Partition) -> QuerySet[Job]:
    return get_partition_jobs(partition, Job.Kind.STUDY).filter(status=WorkStatus.DONE)


def delete_previous_studies(job: Job) -> None:
    """Delete the finished studies of the partition of `job` that were requested before it."""
    get_finished_studies(get_job_partition(job)).filter(pk__lt=job.pk).delete()


def get_latest_study(partition: Partition) -> dict[str, Any] | None:
    """Return the newest summary, with its job's `id` and `requested_at`."""
    row = get_finished_studies(partition).values("id", "requested_at", "result__summary").last()
    return row and {"id": row["id"], "requested_at": row["requested_at"], **row["result__summary"]}


def load_study_figure(job_id: int, name: str) -> bytes | None:
    """Return the image `name` of the finished study `job_id`, or None if there is none."""
    encoded_image = _load_result_item(job_id, "figures", name)
    return b64decode(encoded_image) if encoded_image else None


def load_study_table(job_id: int, name: str) -> list[Row] | None:
    """Return the header and rows of table `name` in study `job_id`, or None if there is none."""
    if name not in TABLE_COLUMNS:
        language_study = _load_result_item(job_id, "summary", "own_study")
        return build_language_study_tables(language_study).get(name) if language_study else None
    table = _load_result_item(job_id, "summary", name)
    if table is None:
        return None
    return [
        TABLE_COLUMNS[name],
        *([row[column] for column in TABLE_COLUMNS[name]] for row in table),
    ]


def iter_feature_rows(partition: Partition) -> Iterator[Row]:
    """Yield a header, then a row per rated text with its teacher level and all feature values."""
    scale = partition.scale
    feature_keys = load_language(partition.language.code).catalogue
    yield ("id", "title", "group", "level", "value", *feature_keys)
    fields = ("text", "text__title", "text__group", "text__teacher_difficulty", "features")
    rows = get_rated_analyses(partition).order_by("pk").values_list(*fields)
    for text_id, title, group, difficulty, features in rows.iterator():
        level = scale.get_level(difficulty).name
        value = round(scale.to_value(difficulty), 4)
        yield (text_id, title, group, level, value, *map(features.get, feature_keys))


def _load_result_item(job_id: int, section: str, name: str) -> Any:
    """Fetch only `result[section][name]` of the finished study `job_id`."""
    item_expression = KeyTransform(name, KeyTransform(section, "result"))
    study = Job.objects.filter(pk=job_id, kind=Job.Kind.STUDY, status=WorkStatus.DONE)
    return study.values_list(item_expression, flat=True).first()
