"""Views that show the progress and the results of an upload, and cancel it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from annotation.common.permissions import AuthenticatedRequest
from annotation.models import School, Text, User
from annotation.ratings.blindness import find_hidden_text_ids
from annotation.ratings.storage import record_level_exposures
from scoring.inference.effective_level import AssignedLevel, get_assigned_levels
from scoring.jobs.activity import has_live_worker
from scoring.models import Upload, UploadItem
from scoring.models.uploads import UploadQuerySet
from scoring.uploads import submission

ITEMS_PER_PAGE = 50
RECENT_UPLOAD_COUNT = 10
# The query parameter that makes the upload form show the error and the input of a failed item.
FAILED_ITEM_PARAMETER = "failed"


class ResultRow(NamedTuple):
    item: UploadItem
    text: Text | None  # only if the user may still see it
    is_level_hidden: bool
    assigned_levels: Sequence[AssignedLevel]


@require_safe
def show_latest_upload(request: AuthenticatedRequest) -> HttpResponse:
    return redirect(Upload.objects.owned_by(request.user).first() or "new-text")


@require_safe
def show_upload_results(request: AuthenticatedRequest, upload_id: int) -> HttpResponse:
    """List the state of each item. htmx polls until all are read and analysed.

    An upload of one item redirects, once it is read, to its report, its review or the form.
    """
    upload = get_object_or_404(Upload.objects.owned_by(request.user), pk=upload_id)
    items = upload.items.committed().defer("review_data").order_by("index", "pk")
    page = Paginator(items, ITEMS_PER_PAGE).get_page(request.GET.get("page"))
    rows = _build_rows(request.user, list(page))
    is_single_item = page.paginator.count == 1
    if is_single_item and _has_next_page(rows[0]):
        # Unlike a client-side redirect, a refresh leaves no history entry for this page.
        if "HX-Request" in request.headers:
            return HttpResponseClientRefresh()
        return _redirect_to_next_page(request, rows[0].item)
    unfinished_count = items.unfinished().count()
    context = {
        "upload": upload,
        "page": page,
        "rows": rows,
        "unfinished_count": unfinished_count,
        "finished_count": page.paginator.count - unfinished_count,
        # The rows were queried before `unfinished_count`, so they may be older.
        "is_busy": unfinished_count or any(map(_is_unfinished, rows)),
        "is_interactive": is_single_item and rows[0].item.is_urgent,
        "has_worker": has_live_worker(),
    }
    return render(request, "scoring/uploads/results.html", context)


@require_POST
def cancel_upload(request: AuthenticatedRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(Upload.objects.owned_by(request.user), pk=upload_id)
    submission.cancel_upload(upload)
    return redirect(upload)


def get_recent_uploads(user: User) -> UploadQuerySet:
    return Upload.objects.owned_by(user)[:RECENT_UPLOAD_COUNT]


def redirect_to_report(request: AuthenticatedRequest, item: UploadItem) -> HttpResponse:
    """Redirect to the report of the text of `item`, with its warnings as messages."""
    if item.duplicate_count:
        messages.info(request, "This text is already in the library. Here is the first copy.")
    for warning in item.warnings:
        messages.warning(request, warning)
    return redirect("text", item.text_id)


def _build_rows(user: User, items: Sequence[UploadItem]) -> list[ResultRow]:
    """Return a row for each of `items`, and record the levels that they expose to `user`."""
    texts_by_id = (
        Text.objects.visible_to(user)
        .select_related("score", "analysis")
        .defer("body", "analysis__features", "analysis__embedding")
        .in_bulk([item.text_id for item in items if item.text_id])
    )
    school = School.get_current()
    hidden_ids = find_hidden_text_ids(user.rater_id)
    rows = []
    for item in items:
        text, is_hidden = texts_by_id.get(item.text_id), item.text_id in hidden_ids
        levels = []
        if text and not is_hidden:
            levels = get_assigned_levels(text, school.get_partition(text.partition).scale)
        rows.append(ResultRow(item, text, is_hidden, levels))
    record_level_exposures(
        user.rater_id, {row.text.pk for row in rows if row.text and row.assigned_levels}
    )
    return rows


def _is_unfinished(row: ResultRow) -> bool:
    return row.item.is_unfinished or (row.text is not None and row.text.analysis.is_unfinished)


def _has_next_page(row: ResultRow) -> bool:
    is_from_text_form = row.item.kind != UploadItem.Kind.RATINGS
    return is_from_text_form and bool(row.text or row.item.review_url_name or row.item.has_failed)


def _redirect_to_next_page(request: AuthenticatedRequest, item: UploadItem) -> HttpResponse:
    if item.has_failed:
        return redirect(reverse("new-text", query={FAILED_ITEM_PARAMETER: item.pk}))
    return redirect(item.review_url) if item.review_url else redirect_to_report(request, item)
