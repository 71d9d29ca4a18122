"""Describes the refit of the active model, for the admin pages and the commands."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from annotation.scales import SCALES
from scoring.inference.registry import ActiveModel, get_model_versions
from scoring.jobs.dispatch import find_failed_refit_job
from scoring.models import Job, ModelVersion

# How long the ratings dashboard shows a completed refit. The Model page has no limit.
DASHBOARD_DISPLAY_DURATION = timedelta(days=30)


@dataclass(frozen=True)
class RefitNotice:
    message: str
    css_class: str
    is_recent: bool = True
    failed_job: Job | None = None


def build_refit_notice(active_model: ActiveModel) -> RefitNotice | None:
    """Return a notice if the active version is outdated or replaces one that was, or else None."""
    version = active_model.version
    if version and active_model.is_outdated:
        return _build_outdated_notice(version)
    if version is None or version.replaces_id is None:
        return None
    replaced_version = get_model_versions(active_model.partition).get(pk=version.replaces_id)
    return RefitNotice(
        f"An upgrade changed how texts are measured, so {replaced_version} was refitted as "
        f"{version}, {_describe_labels(version, replaced_version)}. "
        f"{_describe_errors(version, replaced_version)}",
        "success",
        is_recent=timezone.now() - version.trained_at < DASHBOARD_DISPLAY_DURATION,
    )


def _build_outdated_notice(version: ModelVersion) -> RefitNotice:
    if job := find_failed_refit_job(version):
        return RefitNotice(
            f"An upgrade changed how texts are measured, and {version} could not be refitted. "
            f"{job.error.removesuffix('.')}. Texts keep their levels, but new ones get none until "
            "an admin tries again or activates another model, on the Model page.",
            "error",
            failed_job=job,
        )
    return RefitNotice(
        f"An upgrade changed how texts are measured, so {version} will be refitted automatically. "
        "Until then texts keep their levels, and new ones wait.",
        "warning",
    )


def _describe_labels(version: ModelVersion, replaced_version: ModelVersion) -> str:
    if not version.reuses_labels:
        return (
            f"on the {version.text_count:,} texts that your teachers had rated by then, because "
            "too few of its own texts and levels were on record"
        )
    if version.text_count < replaced_version.text_count:
        return (
            f"on the same levels for {version.text_count:,} of its {replaced_version.text_count:,} "
            "texts (the rest were deleted, private, edited or unreadable)"
        )
    return f"on the same {version.text_count:,} texts and levels"


def _describe_errors(version: ModelVersion, replaced_version: ModelVersion) -> str:
    old_metrics = version.comparison["active"] or replaced_version.comparison["candidate"]
    caveat = "" if version.comparison["active"] else " The two were tested on different texts."
    return (
        f"The average error on held-out texts was {old_metrics['mae']:.2f} "
        f"{SCALES[version.scale].name} levels, and is now "
        f"{version.comparison['candidate']['mae']:.2f}.{caveat}"
    )
