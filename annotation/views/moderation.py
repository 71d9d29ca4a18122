"""Admin views for rating statistics, moderation and export."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.common import throttling
from annotation.common.http import build_download_response
from annotation.common.partition_selection import select_partition
from annotation.common.permissions import AuthenticatedRequest, require_admin
from annotation.common.table_writers import TooLongForSpreadsheetError
from annotation.forms.school import ModerationForm
from annotation.models import Assignment, Flag, Rating, School, Text
from annotation.ratings.agreement import get_cached_agreement
from annotation.ratings.blindness import find_hidden_text_ids
from annotation.ratings.coverage import (
    compute_coverage,
    compute_level_distribution,
    find_largest_disagreements,
)
from annotation.ratings.exports import EXPORT_WRITERS, export_ratings
from annotation.ratings.storage import record_level_exposures

RATERS_PER_PAGE = 50
PAIRS_PER_PAGE = 100


@require_safe
@require_admin
def show_dashboard(request: AuthenticatedRequest) -> HttpResponse:
    """Render the coverage, level distribution and agreement of the selected partition.

    The query parameter `page` selects the raters, and `pair_page` a page of the pairs whose first
    rater is one of those.
    """
    partitions = select_partition(request)
    agreement = get_cached_agreement(partitions.current)
    raters = agreement.raters
    page = Paginator(range(len(raters)), RATERS_PER_PAGE).get_page(request.GET.get("page"))
    pairs = raters.find_pairs(page)
    pair_page = Paginator(range(len(pairs)), PAIRS_PER_PAGE).get_page(request.GET.get("pair_page"))
    distribution = compute_level_distribution(partitions.current)
    context = {
        "partitions": partitions,
        "coverage": compute_coverage(partitions.current, School.get_current()),
        "distribution": distribution,
        "max_level_count": max(count for _, count in distribution),
        "agreement": agreement,
        "page": page,
        "raters": raters.compute_statistics(page),
        "pair_page": pair_page,
        "pairs": [raters.compute_pair_statistics(*pairs[index]) for index in pair_page],
    }
    return render(request, "annotation/moderation/dashboard.html", context)


@require_safe
@require_admin
def show_moderation_queue(request: AuthenticatedRequest) -> HttpResponse:
    """Render the unresolved flags and the texts with the largest rating disagreements."""
    partitions = select_partition(request)
    hidden_text_ids = find_hidden_text_ids(request.user.rater_id)
    disagreements = [
        disagreement
        for disagreement in find_largest_disagreements(partitions.current)
        if disagreement.text.pk not in hidden_text_ids
    ]
    record_level_exposures(request.user.rater_id, [item.text.pk for item in disagreements])
    assignments = Assignment.objects.shared().filter(
        pk=OuterRef("assignment"), text__partition=partitions.current.key
    )
    unresolved_flags = Flag.objects.filter(Exists(assignments), resolution="").order_by("pk")
    flags = unresolved_flags.select_related("assignment__text", "assignment__rater")
    context = {"partitions": partitions, "disagreements": disagreements, "flags": flags}
    return render(request, "annotation/moderation/queue.html", context)


@require_POST
@require_admin
def moderate_text(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    """Set the moderated level of the text `text_id`."""
    text = get_object_or_404(Text.objects.shared(), pk=text_id)
    form = ModerationForm(School.get_current().get_partition(text.partition).scale, request.POST)
    if form.is_valid():
        form.save(text)
        record_level_exposures(request.user.rater_id, [text.pk])
        messages.success(request, f"“{text}” is now {form.cleaned_data['level'].name}.")
    else:
        messages.error(request, "Not saved. Please choose a level.")
    return redirect("moderation")


@require_POST
@require_admin
@transaction.atomic
def resolve_flag(request: AuthenticatedRequest, flag_id: int) -> HttpResponse:
    """Dismiss the flag `flag_id`, or withdraw its text from rating if POST has `withdraw`."""
    text_id = get_object_or_404(
        Flag, pk=flag_id, assignment__in=Assignment.objects.shared()
    ).assignment.text_id
    if "withdraw" in request.POST:
        Text.objects.filter(pk=text_id).update(open_for_rating=False)
        Flag.objects.filter(assignment__text=text_id).update(resolution=Flag.Resolution.WITHDRAWN)
        messages.success(request, "The text is withdrawn from rating.")
    else:
        Flag.objects.filter(pk=flag_id).update(resolution=Flag.Resolution.DISMISSED)
        messages.success(request, "Dismissed.")
    return redirect("moderation")


@require_safe
@require_admin
def download_ratings(request: AuthenticatedRequest) -> HttpResponse:
    """Return the ratings as a file, without rater names if the query has `anonymous`.

    Record a `LevelExposure` for each shared text that has a rating or a moderated level.
    """
    throttling.EXPORT_RATE_LIMIT.consume(request.user)
    file_format = request.GET.get("format", "csv")
    if file_format not in EXPORT_WRITERS:
        raise Http404(f"format={file_format!r} is not an export format")
    try:
        content = export_ratings(file_format, anonymous="anonymous" in request.GET)
    except TooLongForSpreadsheetError as error:
        messages.error(request, str(error))
        return redirect("dashboard")
    labelled_texts = Text.objects.shared().filter(
        Q(pk__in=Rating.objects.values("text")) | Q(moderated_difficulty__isnull=False)
    )
    record_level_exposures(request.user.rater_id, labelled_texts.values_list("pk", flat=True))
    return build_download_response(f"ratings.{file_format}", content)
