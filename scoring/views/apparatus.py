"""The page that shows the apparatus of a text, and changes which of it is levelled."""

from http import HTTPStatus

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.common.permissions import AuthenticatedRequest
from annotation.library.sources import convert_to_record, load_or_find_source
from annotation.library.visibility import DuplicateTextError
from annotation.models import School, Text
from scoring.forms.apparatus import ApparatusForm
from scoring.library.editing import has_human_label, update_text
from scoring.views.text_management import NEW_VERSION_MESSAGE


@require_safe
def show_apparatus(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    text = get_object_or_404(Text.objects.visible_to(request.user), pk=text_id)
    return _render_apparatus_page(request, text, ApparatusForm(load_or_find_source(text)))


@require_POST
@transaction.atomic
def update_apparatus(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    """Make the checked apparatus part of the passage, as an edit of the text.

    A form for an earlier state of the text is rendered again with status 409.
    """
    school = School.get_for_update()
    texts = Text.objects.managed_by(request.user).select_for_update()
    text = get_object_or_404(texts, pk=text_id, deleted_at=None)
    form = ApparatusForm(load_or_find_source(text), request.POST)
    if not form.is_valid():
        return _render_apparatus_page(request, text, form)
    source = form.build_source()
    if source == form.source:
        return redirect(text)
    record = convert_to_record(text).with_source(source)
    try:
        result = update_text(text.pk, record, school.get_partition(text.partition), request.user)
    except DuplicateTextError as error:
        messages.info(request, str(error))
        return redirect(error.existing_text)
    messages.success(request, "Saved." if result.is_original else NEW_VERSION_MESSAGE)
    return redirect("text", result.text_id)


def _render_apparatus_page(
    request: AuthenticatedRequest, text: Text, form: ApparatusForm
) -> HttpResponse:
    context = {
        "text": text,
        "form": form,
        "checked_keys": form.get_checked_keys(),
        "can_manage": Text.objects.managed_by(request.user).filter(pk=text.pk).exists(),
        "has_human_label": has_human_label(text),
    }
    status = HTTPStatus.CONFLICT if form.errors else HTTPStatus.OK
    return render(request, "scoring/apparatus/detail.html", context, status=status)
