"""Views in which the uploader checks OCR text beside its picture, and adds or discards it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.accounts.drafts import pop_draft
from annotation.common.permissions import AuthenticatedRequest
from annotation.ingestion.records import make_record
from scoring.forms.ocr_reviews import OcrReviewForm
from scoring.models import UploadItem
from scoring.uploads.ocr_reviews import OCR_REVIEW_URL_NAME, OcrReviewData, get_preview_name
from scoring.uploads.reviews import accept_review, discard_review
from scoring.uploads.storage import RETENTION_PERIOD, read_attachment

TEMPLATE_NAME = "scoring/uploads/ocr_review.html"


def check_ocr_text(request: AuthenticatedRequest, item_id: int) -> HttpResponse:
    """Render the editable text beside its previews, or queue the corrected text."""
    item = _get_own_item(request, item_id)
    if item.review_url_name != OCR_REVIEW_URL_NAME:
        if request.method != "POST":
            return redirect(item.upload)
        context = {"item": item, "form": OcrReviewForm(request.POST), "has_ended": True}
        return render(request, TEMPLATE_NAME, context, status=409)
    data: OcrReviewData = item.review_data
    if request.method != "POST":
        form_title = "" if _has_other_items(item) else item.upload.options.get("title")
        initial = {"title": form_title or data["title"], "text": data["text"]}
        return _render_review(request, item, OcrReviewForm(initial=initial | pop_draft(request)))
    form = OcrReviewForm(request.POST)
    if not form.is_valid():
        return _render_review(request, item, form)
    record = make_record({**form.cleaned_data, "author": data["author"], "url": data["url"]})
    accept_review(item, [replace(record, id=item.name)])
    return redirect(item.upload)


@require_POST
def discard_ocr_text(request: AuthenticatedRequest, item_id: int) -> HttpResponse:
    item = _get_own_item(request, item_id)
    if item.review_url_name == OCR_REVIEW_URL_NAME:
        discard_review(item)
        messages.info(request, f"“{item.name}” was discarded, with its pictures.")
    return redirect(item.upload if _has_other_items(item) else "new-text")


@require_safe
def show_ocr_preview(request: AuthenticatedRequest, item_id: int, page_number: int) -> HttpResponse:
    items = UploadItem.objects.awaiting_review(request.user, OCR_REVIEW_URL_NAME)
    item = get_object_or_404(items.only("pk"), pk=item_id)
    if jpeg := read_attachment(item, get_preview_name(page_number)):
        return HttpResponse(jpeg, content_type="image/jpeg")
    raise Http404


def _get_own_item(request: AuthenticatedRequest, item_id: int) -> UploadItem:
    items = UploadItem.objects.filter(upload__user=request.user).select_related("upload")
    return get_object_or_404(items, pk=item_id)


def _has_other_items(item: UploadItem) -> bool:
    return item.upload.items.committed().exclude(pk=item.pk).exists()


def _render_review(
    request: AuthenticatedRequest, item: UploadItem, form: OcrReviewForm
) -> HttpResponse:
    data: OcrReviewData = item.review_data
    text = form["text"].value() or ""
    # The spans are offsets in the recognized text, so they do not apply to an edited one.
    spans = data["doubtful_spans"] if text == data["text"] else []
    context = {
        "item": item,
        "form": form,
        "warning": data["warning"],
        "page_numbers": data["page_numbers"],
        "segments": list(_iter_segments(text, spans)),
        "doubtful_count": len(spans),
        "expires_at": item.upload.created_at + RETENTION_PERIOD,
    }
    return render(request, TEMPLATE_NAME, context)


def _iter_segments(text: str, spans: Sequence[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    """Yield the consecutive parts of `text`, each with whether it is one of the sorted `spans`."""
    offset = 0
    for start, end in spans:
        if start >= offset:
            yield text[offset:start], False
            yield text[start:end], True
            offset = end
    yield text[offset:], False
