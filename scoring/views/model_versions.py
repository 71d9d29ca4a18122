"""The admin pages that retrain, compare and activate model versions.

Each version belongs to a `Partition`: one language on one difficulty axis.
"""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.common.http import build_download_response
from annotation.common.partition_selection import select_partition, store_selected_partition
from annotation.common.permissions import AuthenticatedRequest, require_admin
from annotation.common.table_writers import serialize_csv
from annotation.partitions import PARTITIONS
from annotation.ratings.blindness import record_table_exposures
from annotation.ratings.storage import record_level_exposures
from scoring.inference import registry
from scoring.jobs.activity import has_live_worker, has_old_levels
from scoring.jobs.dispatch import enqueue_partition_job, get_latest_job, get_partition_jobs
from scoring.models import Job, ModelVersion
from scoring.training.comparison.activation_checks import get_activation_warning
from scoring.training.comparison.presenters import ComparisonPresenter, iter_training_data_rows
from scoring.training.dataset import get_retraining_status
from scoring.training.refit_notices import build_refit_notice


@require_safe
@require_admin
def show_model_versions(request: AuthenticatedRequest) -> HttpResponse:
    """List the selected partition's model versions. An htmx poll gets only the panel."""
    partitions = select_partition(request)
    partition = partitions.current
    # Query the jobs before the versions. A job saves its model before it finishes, so in this
    # order the model of a finished job is always listed.
    training_job = get_partition_jobs(partition, Job.Kind.TRAIN).last()
    refit_job = get_partition_jobs(partition, Job.Kind.REFIT).last()
    rescoring_job = get_latest_job(Job.Kind.RESCORE)
    active_model = registry.get_active_model(partition)
    refit_notice = build_refit_notice(active_model)
    if refit_notice and refit_notice.failed_job == refit_job:
        refit_job = None  # The notice includes its error.
    jobs = [job for job in (training_job, refit_job, rescoring_job) if job]
    context = {
        "partitions": partitions,
        "job": max(jobs, key=lambda job: (job.is_unfinished, job.pk), default=None),
        "active_model": active_model,
        "refit_notice": refit_notice,
        "version_rows": [
            (version, ComparisonPresenter(version), get_activation_warning(version, active_model))
            for version in registry.get_model_versions(partition)
        ],
        "retraining_status": get_retraining_status(partition),
        "has_old_levels": has_old_levels(),
        "has_worker": has_live_worker(),
    }
    if request.htmx:
        return render(request, "scoring/model_versions/_panel.html", context)
    return render(request, "scoring/model_versions/list.html", context)


@require_safe
@require_admin
def show_model_version(request: AuthenticatedRequest, version_id: int) -> HttpResponse:
    """Render a version's comparison, and record a `LevelExposure` for each text that it lists."""
    version = get_object_or_404(ModelVersion, pk=version_id)
    active_model = registry.get_active_model(PARTITIONS[version.partition])
    comparison = ComparisonPresenter(version)
    record_level_exposures(
        request.user.rater_id, [change.text.pk for change in comparison.level_changes]
    )
    context = {
        "version": version,
        "active_model": active_model,
        "comparison": comparison,
        "activation_warning": get_activation_warning(version, active_model),
    }
    return render(request, "scoring/model_versions/detail.html", context)


@require_safe
@require_admin
def download_training_data(request: AuthenticatedRequest, version_id: int) -> HttpResponse:
    """Return a version's training labels as a CSV file, and record a `LevelExposure` for each."""
    rows = list(iter_training_data_rows(get_object_or_404(ModelVersion, pk=version_id)))
    record_table_exposures(request.user.rater_id, rows)
    return build_download_response(f"model-{version_id}-texts.csv", serialize_csv(rows))


@require_safe
@require_admin
def show_retraining_status(request: AuthenticatedRequest) -> HttpResponse:
    """Render the refit and retraining notices for the ratings dashboard.

    The dashboard loads it with htmx, because `annotation` must not import `scoring`.
    """
    partitions = select_partition(request)
    context = {
        "partitions": partitions,
        "refit_notice": build_refit_notice(registry.get_active_model(partitions.current)),
        "retraining_status": get_retraining_status(partitions.current),
    }
    return render(request, "scoring/model_versions/_retraining_notice.html", context)


@require_POST
@require_admin
def start_retraining(request: AuthenticatedRequest) -> HttpResponse:
    enqueue_partition_job(select_partition(request).current, Job.Kind.TRAIN)
    return redirect("models")


@require_POST
@require_admin
def activate_model(request: AuthenticatedRequest, version_id: int | None = None) -> HttpResponse:
    """Activate the version `version_id`, or the pretrained model if `version_id` is None.

    A version that has an activation warning requires the POST parameter `anyway`.
    """
    version = None if version_id is None else get_object_or_404(ModelVersion, pk=version_id)
    partition = PARTITIONS[version.partition] if version else select_partition(request).current
    store_selected_partition(request, partition.key)
    # Recompute the warning: the active model may have changed since the form was rendered.
    if (
        version
        and get_activation_warning(version, registry.get_active_model(partition))
        and "anyway" not in request.POST
    ):
        messages.error(request, "Not activated. Please read the warning below first.")
        return redirect(version)
    try:
        job = registry.activate_model_version(partition, version)
    except registry.UnusableModelError as error:
        messages.error(request, str(error))
    else:
        if job.kind == Job.Kind.REFIT:
            messages.success(
                request,
                f"{version} is from an earlier release of Levelshelf, so it is refitted first. "
                "The result then becomes active, as a new model.",
            )
    return redirect("models")
