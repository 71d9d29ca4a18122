"""A text's report page, its word panel, its similar texts and its handout."""

from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh, retarget

from annotation.common.http import build_download_response
from annotation.common.partition_selection import store_selected_partition
from annotation.common.permissions import AuthenticatedRequest
from annotation.forms.school import TextSettingsForm
from annotation.library.sources import load_spans
from annotation.models import School, Text
from annotation.partitions import Partition
from annotation.ratings.blindness import find_hidden_text_ids
from annotation.ratings.storage import record_level_exposures
from scoring.forms.apparatus import get_removed_kind_names
from scoring.forms.class_report import ClassReportForm
from scoring.forms.word_lookup import WordLookupForm
from scoring.jobs.activity import has_live_worker, has_old_levels
from scoring.jobs.dispatch import requeue_text_if_failed
from scoring.materials.docx import render_handout_docx
from scoring.materials.glossary import NO_SENSE_KEY, parse_glossary_choice
from scoring.materials.handout import build_handout
from scoring.reports.summary import build_text_summary
from scoring.reports.word_lookup import look_up_word
from scoring.search.similar import find_similar_texts
from scoring.views.uploader_copies import redirect_to_copy

# The query parameter and the session key for the level of the user's class.
CLASS_LEVEL_KEY = "class"
MAX_FILENAME_STEM_LENGTH = 60


@require_safe
@redirect_to_copy
def show_text(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    """Render a text's report, and record a `LevelExposure` if the text has a level.

    If the level is hidden from the user, render a confirmation form instead.

    htmx polls this view while the analysis is unfinished, and gets only the summary. The response
    to the last poll replaces the whole report.
    """
    text, partition = _get_text_and_partition(request, text_id)
    if text.pk in find_hidden_text_ids(request.user.rater_id):
        if request.htmx:
            return HttpResponseClientRefresh()
        return render(request, "scoring/texts/confirm_reveal.html", {"text": text})
    summary = build_text_summary(text, partition)
    if summary.assigned_levels:
        record_level_exposures(request.user.rater_id, [text.pk])
    context = {"text": text, "summary": summary, "has_worker": has_live_worker()}
    if request.htmx and text.analysis.is_unfinished:
        return render(request, "scoring/texts/_summary.html", context)
    store_selected_partition(request, partition.key)
    form = _build_class_report_form(request, text, partition)
    class_report = form.build_class_report()
    can_edit_settings = request.user.is_admin and text.is_shared
    apparatus_spans = load_spans(text)
    context |= {
        "apparatus_spans": apparatus_spans,
        "removed_kind_names": get_removed_kind_names(apparatus_spans),
        "form": form,
        "has_old_levels": has_old_levels(),
        "class_report": class_report,
        "reasons": class_report.quote_reasons(summary.explanations),
        "can_manage": Text.objects.managed_by(request.user).filter(pk=text.pk).exists(),
        "settings_form": TextSettingsForm(text, partition) if can_edit_settings else None,
    }
    if request.htmx:
        return retarget(render(request, "scoring/texts/_report.html", context), "#report-layout")
    return render(request, "scoring/texts/detail.html", context)


@require_POST
def reveal_level(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    """Record a `LevelExposure`, and redirect to the text's report with the same query string."""
    text, _ = _get_text_and_partition(request, text_id)
    record_level_exposures(request.user.rater_id, [text.pk])
    return redirect(reverse("text", args=[text.pk], query=request.GET))


@require_safe
def show_word_panel(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    """Render the word panel's content for the query's `offset` in its `revision` of the text.

    If the text has since been edited, or its report is hidden from the user, ask for a reload.
    """
    text, partition = _get_text_and_partition(request, text_id)
    form = WordLookupForm(request.GET)
    if not form.is_valid():
        raise BadRequest("offset must be a non-negative integer, and revision an integer.")
    is_hidden = text.pk in find_hidden_text_ids(request.user.rater_id)
    is_stale = is_hidden or form.cleaned_data["revision"] != text.revision
    word = None if is_stale else look_up_word(text, partition, form.cleaned_data["offset"])
    context = {
        "text": text,
        "scale": partition.scale,
        "is_stale": is_stale,
        "word": word,
        "no_sense_key": NO_SENSE_KEY,
    }
    return render(request, "scoring/texts/_word_panel.html", context)


@require_safe
def show_similar_texts(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    """Render the lists of easier and harder texts on the same topic."""
    text, partition = _get_text_and_partition(request, text_id)
    similar_texts = find_similar_texts(text, request.user, partition.scale)
    return render(request, "scoring/texts/_similar.html", {"similar_texts": similar_texts})


@require_safe
@redirect_to_copy
def show_handout(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    """Render a printable handout, or a DOCX file if the query has `format=docx`.

    Each `word` query parameter adds a row to the glossary.
    """
    text, partition = _get_text_and_partition(request, text_id)
    class_report = _build_class_report_form(request, text, partition).build_class_report()
    choices = list(map(parse_glossary_choice, request.GET.getlist("word")))
    handout = build_handout(class_report, choices)
    if request.GET.get("format") == "docx":
        stem = slugify(text.title, allow_unicode=True)[:MAX_FILENAME_STEM_LENGTH] or "handout"
        return build_download_response(f"{stem}.docx", render_handout_docx(handout))
    return render(request, "scoring/texts/handout.html", {"text": text, "handout": handout})


@require_POST
def retry_analysis(request: AuthenticatedRequest, text_id: int) -> HttpResponse:
    text, _ = _get_text_and_partition(request, text_id)
    requeue_text_if_failed(text)
    return redirect(text)


def _get_text_and_partition(request: AuthenticatedRequest, text_id: int) -> tuple[Text, Partition]:
    """Return the text `text_id` and its partition. Raise `Http404` if the user cannot see it."""
    texts = Text.objects.visible_to(request.user).select_related("analysis", "score")
    text = get_object_or_404(texts.defer("body") if request.htmx else texts, pk=text_id)
    return text, School.get_current().get_partition(text.partition)


def _build_class_report_form(
    request: AuthenticatedRequest, text: Text, partition: Partition
) -> ClassReportForm:
    """Bind the form to the query, and store its class level in the session for the next text."""
    session = request.session
    form = ClassReportForm(text, partition, request.GET, session.get(CLASS_LEVEL_KEY, ""))
    if CLASS_LEVEL_KEY in request.GET and session.get(CLASS_LEVEL_KEY) != form.class_level.name:
        session[CLASS_LEVEL_KEY] = form.class_level.name
    return form
