"""Claims pending analyses in batches, and parses and scores their texts.

A batch holds texts of one `Partition`: one language on one difficulty axis.
"""

import logging
import time
from collections.abc import Callable, Sequence
from functools import partial

from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.db.models import QuerySet

from annotation.models import Text
from annotation.partitions import ENGLISH, PARTITIONS, Partition
from scoring.analysis.storage import compute_analysis_results, save_analysis_results
from scoring.inference.pipeline import get_parser_name, load_analyser
from scoring.inference.scores import iter_non_empty_partitions
from scoring.jobs.leases import (
    claim_rows,
    format_error,
    release_claims,
    release_expired_claims,
    retry_or_fail_rows,
)
from scoring.jobs.retry import is_transient_error, retry_on_database_error
from scoring.jobs.timeouts import enforce_timeout
from scoring.models import Analysis, WorkStatus
from scoring.models.jobs import UNFINISHED_STATUSES

logger = logging.getLogger(__name__)

# Batch sizes are in words. The encoder's fixed cost per text equals the cost of this many words.
TEXT_OVERHEAD_WORD_COUNT = 250
# A worker's batch takes about 0.25 seconds, which bounds the queueing delay of an urgent text.
WORKER_BATCH_WORD_COUNT = 1800
IMPORT_BATCH_WORD_COUNT = 8000
POLL_INTERVAL_SECONDS = 0.1
# A batch's timeout is `BASE_TIMEOUT_SECONDS` plus its parsing time at a conservative rate.
BASE_TIMEOUT_SECONDS = 60
DEFAULT_CHARACTERS_PER_SECOND = 1000
STANZA_CHARACTERS_PER_SECOND = 50


def preload_analysers(warn: Callable[[str], object]) -> None:
    """Load the analyser of each language in the library, to reduce the first text's latency.

    `warn` receives the error message of each analyser that cannot be loaded.
    """
    language_codes = {partition.language.code for partition in iter_non_empty_partitions()}
    for language_code in language_codes or {ENGLISH.code}:
        try:
            load_analyser(language_code).preload_resources()
        except ImproperlyConfigured as error:
            warn(str(error))


def analyse_batch(
    analyses: QuerySet[Analysis], max_word_count: int = IMPORT_BATCH_WORD_COUNT
) -> bool:
    """Analyse one batch of the pending `analyses`, and return whether any were pending.

    A batch holds up to `max_word_count` words, or a single longer text.
    """
    return retry_on_database_error(
        partial(_claim_and_analyse_batch, analyses, max_word_count),
        before_retry=partial(release_claims, analyses),
    )


def analyse_unfinished_texts(
    report_remaining: Callable[[int], object] = lambda remaining_count: None, **lookups: object
) -> None:
    """Run batches, alongside other workers, until all analyses matching `lookups` are finished.

    `report_remaining` receives the number of unfinished analyses before each batch, and finally 0.
    """
    analyses = Analysis.objects.filter(**lookups)
    while remaining_count := retry_on_database_error(
        analyses.filter(status__in=UNFINISHED_STATUSES).count
    ):
        report_remaining(remaining_count)
        if not analyse_batch(analyses):
            time.sleep(POLL_INTERVAL_SECONDS)
            retry_on_database_error(release_expired_claims)
    report_remaining(0)


def compute_timeout_seconds(character_count: int, parser_name: str) -> float:
    """Return the timeout for analysing `character_count` characters with `parser_name`."""
    characters_per_second = (
        STANZA_CHARACTERS_PER_SECOND if parser_name == "stanza" else DEFAULT_CHARACTERS_PER_SECOND
    )
    return BASE_TIMEOUT_SECONDS + character_count / characters_per_second


def _claim_and_analyse_batch(analyses: QuerySet[Analysis], max_word_count: int) -> bool:
    pending_analyses = analyses.filter(status=WorkStatus.PENDING).order_by("-is_urgent", "text")
    partition_key = pending_analyses.values_list("text__partition", flat=True).first()
    if partition_key is None:
        return False
    partition = PARTITIONS[partition_key]
    try:
        # Load before claiming, so that a load error does not count as an attempt on the texts.
        analyser = load_analyser(partition.language.code)
    except ImproperlyConfigured:
        if _claim_and_analyse_batch(
            analyses.exclude(text__partition=partition_key), max_word_count
        ):
            return True
        raise
    with transaction.atomic():
        text_ids = _select_batch_ids(pending_analyses, partition, max_word_count)
        batch = claim_rows(Analysis.objects.filter(pk__in=text_ids))
    try:
        texts = list(Text.objects.filter(analysis__in=batch).only("title", "body"))
        character_count = sum(len(text.body) for text in texts)
        parser_name = get_parser_name(partition.language.code)
        with enforce_timeout(compute_timeout_seconds(character_count, parser_name)):
            results = compute_analysis_results(texts, analyser)
        save_analysis_results(results, partition)
    except Exception as error:
        if is_transient_error(error):
            raise
        logger.exception("Could not analyse text_ids=%s.", list(batch.values_list("pk", flat=True)))
        retry_or_fail_rows(batch, format_error(error))
    return True


def _select_batch_ids(
    pending_analyses: QuerySet[Analysis], partition: Partition, max_word_count: int
) -> Sequence[int]:
    """Lock the first `pending_analyses`, and return the text ids that form the next batch."""
    rows = pending_analyses.select_for_update(skip_locked=True, of=["self"]).values_list(
        "pk", "text__partition", "text__word_count", "is_urgent", "attempt_count"
    )
    batch: list[int] = []
    batch_word_count = 0
    max_text_count = max_word_count // TEXT_OVERHEAD_WORD_COUNT
    for text_id, partition_key, word_count, is_urgent, attempt_count in rows[:max_text_count]:
        if partition_key != partition.key:
            continue
        # A retried text gets its own batch, so that its error cannot fail other texts.
        needs_own_batch = is_urgent or attempt_count > 0
        batch_word_count += word_count + TEXT_OVERHEAD_WORD_COUNT
        if batch and (needs_own_batch or batch_word_count > max_word_count):
            break
        batch.append(text_id)
        if needs_own_batch:
            break
    return batch
