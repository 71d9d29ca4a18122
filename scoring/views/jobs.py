"""The admin page that lists workers, queued work and failures, and its retry actions."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST, require_safe

from annotation.common.permissions import AuthenticatedRequest, require_admin
from annotation.models import Text
from scoring.jobs.dispatch import enqueue_job, requeue_failed_analyses, requeue_text_if_failed
from scoring.jobs.overview import get_queue_overview
from scoring.models import Job, WorkStatus


@require_safe
@require_admin
def show_jobs(request: AuthenticatedRequest) -> HttpResponse:
    """Render the jobs page, or only its panel for an htmx poll."""
    template = "scoring/jobs/_panel.html" if request.htmx else "scoring/jobs/list.html"
    return render(request, template, {"overview": get_queue_overview(request.user)})


@require_POST
@require_admin
def retry_job(request: AuthenticatedRequest, job_id: int) -> HttpResponse:
    """Enqueue a new job with the kind and options of the failed job `job_id`."""
    job = get_object_or_404(Job, pk=job_id, status=WorkStatus.FAILED)
    enqueue_job(Job.Kind(job.kind), **job.options)
    return redirect("jobs")


@require_POST
@require_admin
def retry_failed_text(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    text = get_object_or_404(Text.objects.visible_to(request.user), pk=text_id)
    requeue_text_if_failed(text)
    return redirect("jobs")


@require_POST
@require_admin
def retry_failed_texts(request: AuthenticatedRequest) -> HttpResponse:
    requeued_count = requeue_failed_analyses()
    messages.success(
        request, f"{requeued_count:,} text{pluralize(requeued_count)} will be tried again."
    )
    return redirect("jobs")
