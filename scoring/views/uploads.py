"""The view that adds a pasted text, and queues uploaded files and a URL for the workers."""

from dataclasses import asdict, replace
from datetime import datetime

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.accounts.drafts import pop_draft, read_form_token
from annotation.common import throttling
from annotation.common.partition_selection import get_partitions_in_use
from annotation.common.permissions import AuthenticatedRequest
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.records import make_record
from annotation.models import School
from scoring.forms.texts import AddTextsForm
from scoring.library.uploads import add_uploaded_records
from scoring.models import UploadItem, WorkStatus
from scoring.uploads.storage import ItemSource, QuotaExceededError
from scoring.uploads.submission import make_file_source, make_url_source, submit_upload
from scoring.views.upload_results import (
    FAILED_ITEM_PARAMETER,
    get_recent_uploads,
    redirect_to_report,
)

PASTED_TEXT_NAME = "Pasted text"


def add_texts(request: AuthenticatedRequest) -> HttpResponse:
    """Render the upload form, or accept its texts.

    A pasted text alone redirects to its report, and anything else to the upload's results.
    """
    partitions_in_use = get_partitions_in_use(request.user, School.get_current())
    if request.method != "POST":
        failed_item = _find_failed_item(request)
        initial = _get_submitted_values(failed_item) if failed_item else pop_draft(request)
        return _render_form(request, AddTextsForm(partitions_in_use, initial=initial), failed_item)
    form = AddTextsForm(partitions_in_use, request.POST, request.FILES)
    if not form.is_valid():
        return _render_form(request, form)
    try:
        throttling.ADD_TEXT_RATE_LIMIT.consume(request.user)
        if form.cleaned_data["address"]:
            throttling.URL_FETCH_RATE_LIMIT.consume(request.user)
    except throttling.TooManyRequestsError as error:
        form.add_error(None, str(error))
        return error.apply_to_response(_render_form(request, form))
    return _submit_form(request, form)


def _submit_form(request: AuthenticatedRequest, form: AddTextsForm) -> HttpResponse:
    """Add the pasted text and queue the rest. After an error, render `form` with its input."""
    data = form.cleaned_data
    form_token = read_form_token(request)
    rendered_at = form_token.rendered_at if form_token else None
    sources = [make_url_source(data["address"])] if data["address"] else []
    sources += map(make_file_source, data["file"] or ())
    pasted_item = _add_pasted_text(request, form, rendered_at) if data["text"] else None
    if not sources:
        if pasted_item:
            return redirect_to_report(request, pasted_item)
        return _render_form(request, form)
    if pasted_item:
        sources.insert(0, ItemSource(pasted_item))
    try:
        upload = submit_upload(request.user, sources, asdict(form.text_options), rendered_at)
    except QuotaExceededError as error:
        form.add_error(None, str(error))
        return _render_form(request, form)
    if form.errors:
        messages.info(request, "The rest is being read: see “Recent uploads” below.")
        return _render_form(request, form)
    return redirect(upload)


def _add_pasted_text(
    request: AuthenticatedRequest, form: AddTextsForm, form_rendered_at: datetime | None
) -> UploadItem | None:
    """Add the pasted text, and return its result as an unsaved item. An error goes to `form`."""
    data, options = form.cleaned_data, form.text_options
    if data["file"] or data["address"]:
        options = replace(options, title="")
    try:
        records = [make_record({"text": data["text"]})]
        result = add_uploaded_records(
            records, request.user, options, is_urgent=True, new_since=form_rendered_at
        )
    except IngestionError as error:
        form.add_error(None, f"{PASTED_TEXT_NAME}: {error}")
        return None
    return UploadItem(
        kind=UploadItem.Kind.RECORDS,
        name=PASTED_TEXT_NAME,
        status=WorkStatus.DONE,
        **asdict(result),
    )


def _find_failed_item(request: AuthenticatedRequest) -> UploadItem | None:
    """Return the user's failed item that `FAILED_ITEM_PARAMETER` identifies, if any."""
    item_id = request.GET.get(FAILED_ITEM_PARAMETER, "")
    items = UploadItem.objects.filter(upload__user=request.user, status=WorkStatus.FAILED)
    return items.filter(pk=item_id).first() if item_id.isdecimal() else None


def _get_submitted_values(item: UploadItem) -> dict[str, object]:
    """Return the form's values as they were submitted for `item`."""
    address = item.name if item.kind == UploadItem.Kind.URL else ""
    return {**item.upload.options, "address": address}


def _render_form(
    request: AuthenticatedRequest, form: AddTextsForm, failed_item: UploadItem | None = None
) -> HttpResponse:
    context = {
        "form": form,
        "failed_item": failed_item,
        "recent_uploads": get_recent_uploads(request.user),
    }
    return render(request, "scoring/uploads/form.html", context)
