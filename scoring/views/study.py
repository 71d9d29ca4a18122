"""The admin page for the study, and its downloads.

The study replicates the English readability paper on the school's ratings, and for Russian texts
also the Russian readability paper. See docs/reference/training.md.
"""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.common import throttling
from annotation.common.http import build_download_response
from annotation.common.partition_selection import select_partition
from annotation.common.permissions import AuthenticatedRequest, require_admin
from annotation.common.table_writers import serialize_csv
from annotation.ratings.blindness import record_table_exposures
from annotation.ratings.defaults import apply_most_common_scale
from annotation.scales import SCALES
from scoring.jobs.activity import has_live_worker
from scoring.jobs.dispatch import enqueue_partition_job, get_partition_jobs
from scoring.models import Job
from scoring.training.dataset import get_training_readiness
from scoring.training.rated_analyses import IncompleteAnalysesError, require_rated_analyses
from scoring.training.study import results


@require_safe
@require_admin
def show_study(request: AuthenticatedRequest) -> HttpResponse:
    """Render the selected partition's latest study. An htmx poll gets only the panel."""
    partitions = select_partition(request)
    job = get_partition_jobs(partitions.current, Job.Kind.STUDY).last()
    # Omit the previous study while a job runs, or every poll would reload its figures.
    study = None if job and job.is_unfinished else results.get_latest_study(partitions.current)
    context = {
        "partitions": partitions,
        "job": job,
        "study": study,
        "scale": study and SCALES[study["scale"]],
        "top_features": study and study["ranking"][: results.RANKING_DISPLAY_LIMIT],
        "readiness": get_training_readiness(partitions.current),
        "has_worker": has_live_worker(),
    }
    template = "scoring/study/_panel.html" if request.htmx else "scoring/study/study.html"
    return render(request, template, context)


@require_POST
@require_admin
def start_study(request: AuthenticatedRequest) -> HttpResponse:
    enqueue_partition_job(select_partition(request).current, Job.Kind.STUDY)
    return redirect("study")


@require_safe
@require_admin
def show_figure(request: AuthenticatedRequest, job_id: int, name: str) -> HttpResponse:
    """Return the figure `name` of the study job `job_id` as a PNG image."""
    if image := results.load_study_figure(job_id, name):
        return HttpResponse(image, "image/png")
    raise Http404


@require_safe
@require_admin
def download_table(request: AuthenticatedRequest, job_id: int, name: str) -> HttpResponse:
    """Return the table `name` of the study job `job_id` as a CSV file."""
    if rows := results.load_study_table(job_id, name):
        return build_download_response(f"study-{name}.csv", serialize_csv(rows))
    raise Http404


@require_safe
@require_admin
def download_feature_matrix(request: AuthenticatedRequest) -> HttpResponse:
    """Return the features of every rated text in the selected partition as a CSV file.

    The file includes the teacher levels, so record a `LevelExposure` for each text.
    Redirect to the study page with an error if a rated text has no current analysis.
    """
    throttling.EXPORT_RATE_LIMIT.consume(request.user)
    partition = apply_most_common_scale(select_partition(request).current)
    try:
        require_rated_analyses(partition)
    except IncompleteAnalysesError as error:
        messages.error(request, str(error))
        return redirect("study")
    rows = list(results.iter_feature_rows(partition))
    record_table_exposures(request.user.rater_id, rows)
    return build_download_response("study-features.csv", serialize_csv(rows))
