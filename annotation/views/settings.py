"""Admin views for the scale, level descriptions, anchor (example) texts and rating status."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.common.partition_selection import select_partition
from annotation.common.permissions import AuthenticatedRequest, require_admin
from annotation.forms.school import LevelDescriptionsForm, SchoolForm, TextSettingsForm
from annotation.library.storage import set_collection_open
from annotation.models import School, Text


@require_admin
def edit_settings(request: AuthenticatedRequest) -> HttpResponse:
    """Render or save the school's settings for the selected partition."""
    partitions = select_partition(request)
    partition = partitions.current
    descriptions_form = LevelDescriptionsForm(partition, request.POST or None)
    school_form = SchoolForm(
        partition.language, request.POST or None, instance=School.get_current()
    )
    if school_form.is_valid() and descriptions_form.is_valid():
        descriptions_form.save()
        school_form.save()
        messages.success(request, "Settings saved.")
        return redirect("settings")
    collections = (
        Text.objects.shared()
        .filter(partition=partition.key)
        .values("collection")
        .annotate(total=Count("*"), open=Count("collection", filter=Q(open_for_rating=True)))
        .order_by("collection")
    )
    context = {
        "partitions": partitions,
        "form": school_form,
        "guide_fields": list(zip(descriptions_form.guides, descriptions_form, strict=True)),
        "collections": collections,
    }
    return render(request, "annotation/settings/form.html", context)


@require_POST
@require_admin
def update_collection_status(request: AuthenticatedRequest) -> HttpResponse:
    """Open the posted `collection` for rating if `open` is `yes`; otherwise withdraw it."""
    is_open = request.POST.get("open") == "yes"
    partition = select_partition(request).current
    updated_count = set_collection_open(partition, request.POST.get("collection", ""), is_open)
    action_description = "put up for rating" if is_open else "withdrawn from rating"
    messages.success(request, f"Texts {action_description}: {updated_count}.")
    return redirect("settings")


@require_POST
@require_admin
@transaction.atomic
def update_text_settings(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    """Save the `TextSettingsForm` of the text `text_id`."""
    School.get_for_update()  # Excludes a concurrent edit, deletion or change of anchor.
    text = get_object_or_404(Text.objects.shared(), pk=text_id)
    form = TextSettingsForm(text, School.get_current().get_partition(text.partition), request.POST)
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
    else:
        messages.error(request, "Not saved: the school’s scale has changed. Please choose again.")
    return redirect(text)
