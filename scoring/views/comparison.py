"""The page that compares texts with a target level. Its URL holds the texts and the target."""

from collections.abc import Sequence
from typing import NamedTuple

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from annotation.accounts.drafts import pop_draft
from annotation.common import throttling
from annotation.common.form_fields import LevelField
from annotation.common.permissions import AuthenticatedRequest
from annotation.models import Text
from annotation.ratings.blindness import find_hidden_text_ids
from annotation.ratings.storage import record_level_exposures
from annotation.scales import Level, Scale
from scoring.forms.comparison import (
    MAX_COMPARED_TEXT_COUNT,
    PastedTextForm,
    TextSelection,
    parse_text_ids,
    select_texts,
)
from scoring.jobs.activity import has_live_worker
from scoring.library.add_texts import add_records
from scoring.reports.comparison import TextComparison, compare_texts
from scoring.reports.scale_bar import compute_level_segment
from scoring.views.texts import CLASS_LEVEL_KEY

# The session keys of the last comparison shown, to which the `append` query parameter adds.
TEXT_IDS_SESSION_KEY = "compared_text_ids"
TARGET_SESSION_KEY = "comparison_target"


class ComparisonColumn(NamedTuple):
    text: Text
    comparison: TextComparison | None  # None if the text's level is hidden from the user
    removal_url: str


@require_http_methods(["GET", "HEAD", "POST"])
def show_comparison(request: AuthenticatedRequest) -> HttpResponse:
    """Compare the query's `text` ids with its `target`. A POST adds a pasted text.

    A query with `append` or without a valid `target` redirects to the complete, shareable URL.
    """
    text_ids = parse_text_ids(request.GET.getlist("text"))
    if "append" in request.GET:
        text_ids = list(dict.fromkeys([*request.session.get(TEXT_IDS_SESSION_KEY, []), *text_ids]))
    selection = select_texts(request.user, text_ids)
    target = _choose_target(request, selection.partition.scale)
    if request.method == "POST":
        return _add_pasted_text(request, selection, target)
    if text_ids and ("append" in request.GET or request.GET.get("target") != target.name):
        return redirect(_build_url(text_ids, target))
    _store_comparison(request, selection, target)
    form = PastedTextForm(initial=pop_draft(request))
    return _render_comparison(request, selection, target, form)


def _choose_target(request: AuthenticatedRequest, scale: Scale) -> Level:
    """Return the query's target, or else the last target, the class's level or the middle one."""
    return (
        scale.find_level(request.GET.get("target", ""))
        or scale.find_level(request.session.get(TARGET_SESSION_KEY, ""))
        or scale.find_level(request.session.get(CLASS_LEVEL_KEY, ""))
        or scale.levels[len(scale.levels) // 2]
    )


def _store_comparison(
    request: AuthenticatedRequest, selection: TextSelection, target: Level
) -> None:
    """Store the selection in the session. A poll is skipped, as it may come from an older tab."""
    if not request.htmx:
        request.session[TEXT_IDS_SESSION_KEY] = [text.pk for text in selection.texts]
        if selection.texts:
            request.session[TARGET_SESSION_KEY] = target.name


def _add_pasted_text(
    request: AuthenticatedRequest, selection: TextSelection, target: Level
) -> HttpResponse:
    form = PastedTextForm(request.POST)
    if not form.is_valid():
        return _render_comparison(request, selection, target, form)
    try:
        throttling.ADD_TEXT_RATE_LIMIT.consume(request.user)
    except throttling.TooManyRequestsError as error:
        form.add_error(None, str(error))
        return error.apply_to_response(_render_comparison(request, selection, target, form))
    result = add_records(
        [form.cleaned_data["record"]],
        scale=selection.partition.scale if selection.texts else None,
        added_by=request.user,
        is_private=form.cleaned_data["is_private"],
        is_urgent=True,
    )
    if not result.new_text_count:
        messages.info(
            request, "This text was already in the library, and stays shared or private as it was."
        )
    return redirect(_build_url([*(text.pk for text in selection.texts), *result.text_ids], target))


def _render_comparison(
    request: AuthenticatedRequest, selection: TextSelection, target: Level, form: PastedTextForm
) -> HttpResponse:
    """Render the page, and record a `LevelExposure` for each text whose level it shows."""
    texts, rater_id = selection.texts, request.user.rater_id
    hidden_ids = find_hidden_text_ids(rater_id)
    comparisons = compare_texts(
        [text for text in texts if text.pk not in hidden_ids], selection.partition, target
    )
    record_level_exposures(
        rater_id, [text_id for text_id, result in comparisons.items() if result.assigned_level]
    )
    target_form = forms.Form(initial={"target": target.name})
    target_form.fields["target"] = LevelField(selection.partition.scale, label="Target level")
    context = {
        "selection": selection,
        "scale": selection.partition.scale,
        "target": target,
        "target_segment": compute_level_segment(target, selection.partition.scale),
        "target_form": target_form,
        "form": form,
        "columns": [
            ComparisonColumn(
                text,
                comparisons.get(text.pk),
                _build_url([other.pk for other in texts if other != text], target),
            )
            for text in texts
        ],
        "is_full": len(texts) == MAX_COMPARED_TEXT_COUNT,
        "has_private_texts": any(text.private_to_id for text in texts),
        "is_busy": any(text.analysis.is_unfinished for text in texts),
        "has_worker": has_live_worker(),
    }
    return render(request, "scoring/comparison/comparison.html", context)


def _build_url(text_ids: Sequence[int], target: Level) -> str:
    return reverse("compare-texts", query={"text": text_ids, "target": target.name})
