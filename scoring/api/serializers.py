"""Converts texts and search results to the API's response schemas."""

import html
from typing import Any

from django.utils.html import strip_tags
from django.utils.safestring import SafeString

from annotation.library.sources import load_source
from annotation.models import School, Text, User
from annotation.ratings.storage import record_level_exposures
from annotation.scales import Scale
from scoring.api.response_schemas import (
    EstimateSchema,
    ExplanationSchema,
    GrammarPointSchema,
    QuoteSchema,
    SearchResultSchema,
    TextDetailResponse,
    TextMetadataSchema,
)
from scoring.inference.effective_level import AssignedLevel
from scoring.models.results import get_score
from scoring.reports.class_report import ClassReport
from scoring.reports.reasons import QuotedReason
from scoring.reports.summary import build_text_summary
from scoring.search.results import SearchResult


def serialize_text_detail(text: Text, user: User, site_url: str) -> TextDetailResponse:
    """Return the full report of `text`.

    If `text` has a level, record a `LevelExposure`, which marks that `user` has seen the level.
    """
    partition = School.get_current().get_partition(text.partition)
    summary, analysis = build_text_summary(text, partition), text.analysis
    if summary.assigned_levels:
        record_level_exposures(user.rater_id, [text.pk])
    estimate = _serialize_estimate(text, partition.scale)
    if estimate or analysis.is_unfinished:
        no_estimate_reason = ""
    elif analysis.has_failed:
        no_estimate_reason = analysis.error
    else:
        no_estimate_reason = analysis.rejection_reason or summary.active_model.no_model_reason
    assigned_level = next(iter(summary.assigned_levels), None)
    class_report = ClassReport(text, partition, partition.scale.levels[0])
    source = load_source(text)
    return TextDetailResponse(
        **_serialize_metadata(text, assigned_level, partition.scale, site_url),
        text=text.body,
        whole_text=source.body if source else None,
        left_out=source.count_removed_words() if source else {},
        estimate=estimate,
        reason=no_estimate_reason or None,
        reasons=list(map(_serialize_reason, class_report.quote_reasons(summary.explanations))),
        grammar=[
            GrammarPointSchema(key=pattern.key, name=pattern.name, count=count)
            for pattern, count in class_report.grammar_counts
        ],
    )


def serialize_search_result(
    result: SearchResult, scale: Scale, site_url: str
) -> SearchResultSchema:
    """Return the metadata of `result`, with its snippet converted to plain text."""
    passage = result.snippet
    if isinstance(passage, SafeString):
        passage = html.unescape(strip_tags(passage))
    return SearchResultSchema(
        **_serialize_metadata(result.text, result.assigned_level, scale, site_url),
        passage=passage,
        level_hidden=result.is_level_hidden,
    )


def _serialize_metadata(
    text: Text, assigned_level: AssignedLevel | None, scale: Scale, site_url: str
) -> dict[str, Any]:
    """Return the `TextMetadataSchema` fields of `text`, with `assigned_level` on `scale`."""
    return TextMetadataSchema(
        id=text.pk,
        title=text.title,
        status=text.analysis.status,
        level=assigned_level.level.name if assigned_level else None,
        value=scale.to_value(assigned_level.difficulty) if assigned_level else None,
        level_given_by=assigned_level.source if assigned_level else None,
        scale=scale.key,
        language=text.language.code,
        shelf=text.partition,
        words=text.analysis.word_count or text.word_count,
        author=text.author,
        url=text.url,
        licence=text.licence,
        tags=[tag.name for tag in text.tags.all()],
        private=text.private_to_id is not None,
        added_at=text.added_at,
        page=site_url + text.get_absolute_url(),
    ).model_dump()


def _serialize_reason(reason: QuotedReason) -> ExplanationSchema:
    return ExplanationSchema(
        sentence=reason.sentence,
        makes_it="harder" if reason.is_harder else "easier",
        quotes_label=reason.label,
        quotes=[
            QuoteSchema(excerpt=excerpt, note=note, start=span.start, end=span.end)
            for span, excerpt, note, _ in reason.quotes
        ],
    )


def _serialize_estimate(text: Text, scale: Scale) -> EstimateSchema | None:
    """Return the model's estimate for `text` on `scale`, or None if there is none."""
    score = get_score(text)
    if not score or score.difficulty is None or score.low is None or score.high is None:
        return None
    value, low, high = map(scale.to_value, (score.difficulty, score.low, score.high))
    return EstimateSchema(
        level=scale.get_level(score.difficulty).name,
        sublevel=scale.get_sublevel(score.difficulty),
        value=value,
        low=low,
        high=high,
    )
