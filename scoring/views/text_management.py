"""Views that edit, delete and restore a text, and change its privacy."""

from collections.abc import Sequence
from http import HTTPStatus

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.accounts.drafts import pop_draft
from annotation.common.partition_selection import get_partitions_in_use
from annotation.common.permissions import AuthenticatedRequest
from annotation.library import visibility
from annotation.models import School, Text
from annotation.models.texts import DELETED_TEXT_RETENTION_PERIOD, TextQuerySet
from scoring.forms.text_editing import EditTextForm, FieldConflict, get_initial_values
from scoring.library.editing import has_human_label, update_text
from scoring.views.uploader_copies import preserve_for_colleagues

DELETED_TEXTS_PER_PAGE = 50
NEW_VERSION_MESSAGE = "Your version is a text of its own. The original stays, with its level."


def edit_text(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    """Render the edit form, or save it and redirect to the updated text or its new version.

    A rejected submission is rendered again with its input, even if the text is no longer available.
    """
    school = School.get_current()
    partitions_in_use = get_partitions_in_use(request.user, school)
    texts = Text.objects.managed_by(request.user).filter(pk=text_id, deleted_at=None)
    if request.method != "POST":
        # A draft includes its base revision, so a later edit is still detected as a conflict.
        initial_values = pop_draft(request) or get_initial_values(get_object_or_404(texts))
        form = EditTextForm(partitions_in_use, initial=initial_values)
        return _render_edit_page(request, texts.first(), form)
    form = EditTextForm(partitions_in_use, request.POST)
    if not form.is_valid():
        return _render_edit_page(request, texts.first(), form)
    conflicts: list[FieldConflict] = []
    with transaction.atomic():
        if text := _lock_for_update(texts).first():
            record, partition_key, conflicts = form.merge_into(text)
            if not conflicts:
                partition = school.get_partition(partition_key)
                try:
                    result = update_text(text.pk, record, partition, request.user)
                except visibility.TextChangeRejectedError as error:
                    form.add_error(None, str(error))
                else:
                    message = "Saved." if result.is_original else NEW_VERSION_MESSAGE
                    messages.success(request, message)
                    return redirect("text", result.text_id)
    return _render_edit_page(request, text, form, conflicts)


@require_POST
def set_privacy(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    """Make the user's own text private if the POST parameter `private` is "yes", else shared."""
    text = get_object_or_404(Text, pk=text_id, added_by=request.user, deleted_at=None)
    try:
        if request.POST.get("private") == "yes":
            with preserve_for_colleagues(request, text):
                visibility.make_text_private(text)
        else:
            visibility.share_text(text)
    except visibility.TextChangeRejectedError as error:
        messages.error(request, f"Not changed. {error}")
    return redirect(text)


@require_POST
@transaction.atomic
def delete_text(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    """Soft-delete a text, idempotently. It can be restored for `DELETED_TEXT_RETENTION_PERIOD`."""
    text = get_object_or_404(_lock_for_update(Text.objects.managed_by(request.user)), pk=text_id)
    if text.deleted_at:
        return redirect("deleted-texts")
    with preserve_for_colleagues(request, text):
        visibility.delete_text(text, deleted_by=request.user)
    warning = "" if text.added_by_id == request.user.pk else " Only an admin can restore it."
    messages.success(request, f"Deleted “{text}”.{warning}")
    if text.rating_count:
        messages.warning(request, "It has ratings, which no longer count unless you restore it.")
    return redirect("deleted-texts")


@require_safe
def show_deleted_texts(request: AuthenticatedRequest) -> HttpResponse:
    texts = Text.objects.managed_by(request.user).filter(deleted_at__isnull=False)
    texts = texts.exclude(pk__in=visibility.get_expired_texts())
    paginator = Paginator(texts.defer("body").order_by("-deleted_at"), DELETED_TEXTS_PER_PAGE)
    context = {
        "page": paginator.get_page(request.GET.get("page")),
        "retention_days": DELETED_TEXT_RETENTION_PERIOD.days,
    }
    return render(request, "scoring/text_management/deleted.html", context)


@require_POST
def restore_text(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    """Restore a deleted text, or redirect to its duplicate if one was added in the meantime."""
    text = get_object_or_404(Text.objects.managed_by(request.user), pk=text_id)
    try:
        visibility.restore_text(text)
    except visibility.DuplicateTextError as error:
        messages.info(request, f"{error} Any ratings have gone to that copy.")
        return redirect(error.existing_text)
    messages.success(request, "Restored.")
    return redirect(text)


def _lock_for_update(texts: TextQuerySet) -> TextQuerySet:
    """Lock the `School` row, and return a queryset that locks `texts` when it is evaluated."""
    School.get_for_update()
    return texts.select_for_update()


def _render_edit_page(
    request: AuthenticatedRequest,
    text: Text | None,
    form: EditTextForm,
    conflicts: Sequence[FieldConflict] = (),
) -> HttpResponse:
    """Render `form`. `text` is None if it does not exist or the user may not edit it."""
    context = {
        "text": text,
        "form": form,
        "conflicts": conflicts,
        "has_human_label": text and has_human_label(text),
    }
    status = HTTPStatus.CONFLICT if conflicts else HTTPStatus.OK if text else HTTPStatus.NOT_FOUND
    return render(request, "scoring/text_management/edit.html", context, status=status)
