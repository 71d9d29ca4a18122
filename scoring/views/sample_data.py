"""Views that add sample data to the library: the bundled texts or the OneStopEnglish corpus."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.common import throttling
from annotation.common.permissions import AuthenticatedRequest
from annotation.ingestion.readers.onestopenglish import COLLECTION_NAME
from annotation.ingestion.sources.samples import load_sample_records
from scoring.forms.imports import CollectionForm
from scoring.jobs.dispatch import enqueue_job
from scoring.library.add_texts import add_records
from scoring.models import Job
from scoring.uploads.storage import QuotaExceededError
from scoring.uploads.submission import make_records_source, submit_upload


@require_POST
def add_samples(request: AuthenticatedRequest) -> HttpResponse:
    throttling.ADD_TEXT_RATE_LIMIT.consume(request.user)
    result = add_records(load_sample_records())
    messages.success(request, f"Added {result.new_text_count} sample texts.")
    return redirect("library")


@require_POST
def download_collection(request: AuthenticatedRequest) -> HttpResponse:
    """Enqueue the job that downloads the OneStopEnglish corpus."""
    enqueue_job(Job.Kind.COLLECTION)
    return redirect("library")


def upload_collection(request: AuthenticatedRequest) -> HttpResponse:
    """Queue the OneStopEnglish corpus from an uploaded ZIP file, for a server that is offline."""
    if request.method == "POST":
        throttling.ADD_TEXT_RATE_LIMIT.consume(request.user)
        form = CollectionForm(request.POST, request.FILES)
    else:
        form = CollectionForm()
    if form.is_valid():
        # Only the articles are stored, which are a small part of the archive.
        source = make_records_source(COLLECTION_NAME, form.cleaned_data["archive"])
        try:
            return redirect(submit_upload(request.user, [source], options={}))
        except QuotaExceededError as error:
            form.add_error(None, str(error))
    return render(request, "scoring/sample_data/upload_collection.html", {"form": form})
