"""Computes and saves the analysis, spans and topic embedding of each text in a batch.

A text's spans are its serialized `SpanIndex`, stored as `TextSpans`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction

from annotation.models import Text
from annotation.models.tracking import lock_texts
from annotation.partitions import Partition
from scoring.engine.analyser import Analyser
from scoring.engine.core.patterns import compute_pattern_mask
from scoring.engine.span_building import build_span_index
from scoring.inference.pipeline import get_pipeline_version
from scoring.inference.scores import save_scores
from scoring.jobs.leases import filter_claimed_rows
from scoring.models import Analysis, TextSpans, TopicEmbedding, WorkStatus
from scoring.search.vector_index import build_topic_embeddings

RESULT_FIELDS = (
    "status",
    "error",
    "parser",
    "feature_version",
    "word_count",
    "sentence_count",
    "rejection_reason",
    "features",
    "embedding",
    "pattern_mask",
)


class AnalysisResults(NamedTuple):
    """The unsaved rows that analysing a batch produces."""

    analyses: list[Analysis]
    text_spans: list[TextSpans]
    topic_embeddings: list[TopicEmbedding]


def compute_analysis_results(texts: Sequence[Text], analyser: Analyser) -> AnalysisResults:
    """Parse and measure `texts` without writing to the database.

    A rejected text gets an analysis, but no spans and no topic embedding.
    """
    language = analyser.language
    analyses = []
    text_spans = []
    pipeline_version = get_pipeline_version(language.code)
    documents = list(analyser.parser.parse_texts([text.body for text in texts]))
    for text, document, measurement in zip(
        texts, documents, analyser.measure_documents(documents), strict=True
    ):
        analysis = Analysis(
            text=text,
            status=WorkStatus.DONE,
            word_count=measurement.word_count,
            sentence_count=measurement.sentence_count,
            features=measurement.features,
            rejection_reason=measurement.rejection_reason,
            embedding=measurement.embedding,
            **pipeline_version,
        )
        analyses.append(analysis)
        if not measurement.rejection_reason:
            span_index = build_span_index(text.body, document, language)
            pattern_keys = {match.key for match in span_index.matches.distinct_values}
            analysis.pattern_mask = compute_pattern_mask(language.patterns, pattern_keys)
            text_spans.append(TextSpans(text=text, spans=span_index.to_bytes()))
    accepted_texts = [spans.text for spans in text_spans]
    topic_embeddings = build_topic_embeddings(accepted_texts) if language.uses_encoder else []
    return AnalysisResults(analyses, text_spans, topic_embeddings)


def save_analysis_results(results: AnalysisResults, partition: Partition) -> None:
    """Save and score the `results` that this worker still holds a claim on.

    A rejected text that has no ratings is closed for rating.
    """
    _save_claimed_results(results, partition)
    rejected_ids = [analysis.text_id for analysis in results.analyses if analysis.rejection_reason]
    if rejected_ids:
        # Check the stored reason, because a text may have been edited since it was analysed.
        rejected_texts = Text.objects.filter(pk__in=rejected_ids).exclude(
            analysis__rejection_reason=""
        )
        rejected_texts.filter(rating_count=0).update(open_for_rating=False)


@transaction.atomic
def _save_claimed_results(results: AnalysisResults, partition: Partition) -> None:
    # Lock texts before analyses, in the same order as `update_text`, to avoid a deadlock.
    text_ids = lock_texts([analysis.text_id for analysis in results.analyses])
    # A worker whose lease expired has lost its claim, and must not overwrite newer results.
    claimed_analyses = filter_claimed_rows(Analysis.objects.filter(pk__in=text_ids))
    claimed_ids = set(claimed_analyses.select_for_update().values_list("pk", flat=True))
    analyses = [analysis for analysis in results.analyses if analysis.text_id in claimed_ids]
    Analysis.objects.bulk_create(
        analyses, update_conflicts=True, unique_fields=["text"], update_fields=RESULT_FIELDS
    )
    save_scores(analyses, partition)
    TextSpans.objects.filter(text__in=claimed_ids).delete()
    TextSpans.objects.bulk_create(
        spans for spans in results.text_spans if spans.text_id in claimed_ids
    )
    TopicEmbedding.objects.filter(text__in=claimed_ids).delete()
    TopicEmbedding.objects.bulk_create(
        embedding for embedding in results.topic_embeddings if embedding.text_id in claimed_ids
    )
