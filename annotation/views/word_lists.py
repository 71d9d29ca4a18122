"""Views for the school's word lists, which admins manage, and teachers' word corrections."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from annotation.common.partition_selection import (
    PARTITION_PARAMETER,
    get_partitions_in_use,
    select_partition,
    store_selected_partition,
)
from annotation.common.permissions import AuthenticatedRequest, require_admin
from annotation.forms.word_lists import WordCorrectionForm, WordListForm
from annotation.models import School, WordCorrection, WordList
from annotation.partitions import PARTITIONS, Partition

CORRECTIONS_PER_PAGE = 50


@require_admin
def manage_word_lists(request: AuthenticatedRequest) -> HttpResponse:
    """List the selected partition's word lists and corrections, and save an uploaded list."""
    partitions = select_partition(request, _get_available_partitions(request))
    partition = partitions.current
    form = WordListForm(partition, request.POST or None, request.FILES or None)
    if form.is_valid() and (word_list := form.save()):
        store_selected_partition(request, form.partition.key)
        messages.success(
            request,
            f"Saved “{word_list}” for the {form.partition.name} shelf, "
            f"with {word_list.word_count:,} words.",
        )
        return redirect("word-lists")
    word_lists = WordList.objects.filter(partition=partition.key).defer("difficulties")
    corrections = WordCorrection.objects.filter(partition=partition.key)
    page = Paginator(
        corrections.select_related("corrected_by").order_by("-corrected_at", "key"),
        CORRECTIONS_PER_PAGE,
    ).get_page(request.GET.get("page"))
    context = {
        "partitions": partitions,
        "form": form,
        "word_lists": word_lists.order_by("name"),
        "page": page,
        "corrections": [(row, partition.scale.get_level(row.difficulty)) for row in page],
    }
    return render(request, "annotation/word_lists/list.html", context)


def _get_available_partitions(request: AuthenticatedRequest) -> list[Partition]:
    """Return the partitions that have texts, word lists or corrections, and the POSTed one."""
    school = School.get_current()
    keys = {
        *(partition.key for partition in get_partitions_in_use(request.user, school)),
        *WordList.objects.values_list("partition", flat=True).distinct(),
        *WordCorrection.objects.values_list("partition", flat=True).distinct(),
        request.POST.get(PARTITION_PARAMETER),
    }
    return [school.get_partition(key) for key in PARTITIONS if key in keys]


@require_POST
@require_admin
def delete_word_list(request: AuthenticatedRequest, list_id: int) -> HttpResponse:
    get_object_or_404(WordList, pk=list_id).delete()
    return redirect("word-lists")


@require_POST
def correct_word(request: AuthenticatedRequest) -> HttpResponse:
    """Set or delete the school's level for a word, then redirect to the local URL in `next`."""
    if (partition_key := request.POST.get(PARTITION_PARAMETER, "")) not in PARTITIONS:
        raise BadRequest(f"{PARTITION_PARAMETER} must be one of {', '.join(PARTITIONS)}.")
    form = WordCorrectionForm(School.get_current().get_partition(partition_key), request.POST)
    if form.is_valid():
        form.save(request.user)
        word = form.cleaned_data["spelling"] or form.cleaned_data["word"]
        level = form.cleaned_data["level"]
        messages.success(
            request,
            f"“{word}” is now {level.name} for the whole school."
            if level
            else f"The correction for “{word}” is removed.",
        )
    else:
        messages.error(request, f"Nothing was changed. {next(iter(form.errors.values()))[0]}")
    next_url = request.POST.get("next", "")
    is_local = next_url.startswith("/") and url_has_allowed_host_and_scheme(next_url, None)
    return redirect(next_url if is_local else "library")
