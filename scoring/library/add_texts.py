"""The only entry point for new texts: stores and indexes records, and enqueues their analysis."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import chain

from django.db import connection, transaction

from annotation.ingestion.records import Record
from annotation.ingestion.text.normalization import compute_checksum
from annotation.library.duplicate_uploads import record_duplicate_uploads
from annotation.library.storage import IncomingText, store_labels, store_moderation, store_texts
from annotation.models import RatingImport, School, Text, User
from annotation.partitions import Partition, detect_language
from annotation.ratings.checksums import match_whole_texts
from annotation.ratings.consensus import refit_severities
from annotation.ratings.import_history import record_changes
from annotation.ratings.labels import Label
from annotation.ratings.storage import SavedRatingCounts
from annotation.scales import SCALES, Scale
from scoring.engine.core.batches import iter_batches
from scoring.jobs.activity import has_live_worker
from scoring.jobs.dispatch import enqueue_analysis, requeue_analyses
from scoring.models import Analysis
from scoring.search.full_text import index_texts

# Transactions are short, so that other users' writes are not blocked during a large import.
CHARACTERS_PER_TRANSACTION = 60_000
ROW_OVERHEAD_CHARACTERS = 500  # fixed cost of a row, in addition to its text
# SQLite does not queue writers. A newly blocked writer retries at about this interval, so the lock
# must be free for this long between transactions.
SQLITE_PAUSE_SECONDS = 0.03


@dataclass
class AddRecordsResult:
    """The text ids and rating counts that result from `add_records`."""

    text_ids: list[int]  # one for each record
    new_text_ids: set[int] = field(default_factory=set)
    new_rating_count: int = 0
    replaced_rating_count: int = 0
    regrouped_text_count: int = 0

    @property
    def new_text_count(self) -> int:
        return len(self.new_text_ids)

    def __str__(self) -> str:
        duplicate_count = len(set(self.text_ids)) - self.new_text_count
        return (
            f"New texts: {self.new_text_count}. Already in the library: {duplicate_count}. "
            f"New ratings: {self.new_rating_count}. Replaced: {self.replaced_rating_count}."
        ) + (f" Groups changed: {self.regrouped_text_count}." if self.regrouped_text_count else "")


def add_records(
    records: Sequence[Record],
    labels: Sequence[Label | None] = (),
    *,
    scale: Scale | None = None,
    added_by: User | None = None,
    is_private: bool = False,
    is_urgent: bool = False,
    rating_import: RatingImport | None = None,
    should_match_whole_texts: bool = True,
) -> AddRecordsResult:
    """Add `records` to the library, with `labels` (one per record) if given. Idempotent.

    A text's `Partition` is chosen by its language and by the scale of its label, or by `scale` if
    it has no label. If that scale is None or does not apply to the language, the school's scale is
    used. `is_urgent` prioritizes the analysis of new texts. The changes are recorded in
    `rating_import`, if given, so that they can be undone. `should_match_whole_texts` applies
    `match_whole_texts` first.
    """
    school = School.get_current()
    if should_match_whole_texts:
        records = match_whole_texts(records, None if any(labels) else added_by)
    incoming_texts = [
        IncomingText(
            record,
            compute_checksum(record.text),
            _choose_partition(record, _get_level_scale(record, label) or scale, school),
            label,
        )
        for record, label in zip(records, labels or [None] * len(records), strict=True)
    ]
    result = AddRecordsResult(text_ids=[0] * len(incoming_texts))
    for batch_index, indexes in enumerate(_iter_transaction_batches(incoming_texts)):
        if batch_index > 0:
            pause_for_other_writers()
        batch = [incoming_texts[index] for index in indexes]
        with transaction.atomic():
            texts, new_texts, regrouped_count = store_texts(batch, added_by, is_private)
            index_texts(new_texts)
            if added_by and not any(incoming_text.label for incoming_text in batch):
                record_duplicate_uploads(texts, added_by, is_private)
            Analysis.objects.bulk_create(
                Analysis(text=text, is_urgent=is_urgent, requested_by=added_by)
                for text in new_texts
            )
            if rating_import or any(incoming_text.has_level for incoming_text in batch):
                rating_counts = _store_levels(batch, texts, new_texts, rating_import)
                result.new_rating_count += rating_counts.created_count
                result.replaced_rating_count += rating_counts.replaced_count
        for index, text in zip(indexes, texts, strict=True):
            result.text_ids[index] = text.pk
        result.regrouped_text_count += regrouped_count
        result.new_text_ids.update(text.pk for text in new_texts)
    if result.new_rating_count or result.replaced_rating_count:
        refit_severities()
    if result.new_text_count:
        enqueue_analysis()
    return result


def requeue_analysis(text: Text) -> None:
    """Requeue the analysis of `text` as urgent, regardless of its status."""
    requeue_analyses(Analysis.objects.filter(text=text), is_urgent=True)


def pause_for_other_writers() -> None:
    """On SQLite, let a running server take the write lock. Call this between transactions."""
    if connection.vendor == "sqlite" and has_live_worker():
        time.sleep(SQLITE_PAUSE_SECONDS)


def _iter_transaction_batches(incoming_texts: Sequence[IncomingText]) -> Iterator[list[int]]:
    """Yield the indexes of `incoming_texts` in batches, one batch per transaction.

    Records with the same checksum share a batch, so that a text's ratings and their corrections are
    saved together.
    """
    indexes_by_checksum = defaultdict(list)
    for index, incoming_text in enumerate(incoming_texts):
        indexes_by_checksum[incoming_text.checksum].append(index)

    def estimate_cost(indexes: list[int]) -> int:
        return len(incoming_texts[indexes[0]].record.text) + ROW_OVERHEAD_CHARACTERS * len(indexes)

    for batch in iter_batches(
        indexes_by_checksum.values(), CHARACTERS_PER_TRANSACTION, estimate_cost
    ):
        yield list(chain.from_iterable(batch))


def _store_levels(
    batch: Sequence[IncomingText],
    texts: Sequence[Text],
    new_texts: Sequence[Text],
    rating_import: RatingImport | None,
) -> SavedRatingCounts:
    """Store the labels and moderated levels of `batch`, whose stored texts are `texts`."""
    text_ids, new_text_ids = {text.pk for text in texts}, {text.pk for text in new_texts}
    with record_changes(rating_import, text_ids, new_text_ids) if rating_import else nullcontext():
        store_moderation(texts, [incoming_text.record for incoming_text in batch])
        return store_labels(texts, [incoming_text.label for incoming_text in batch])


def _get_level_scale(record: Record, label: Label | None) -> Scale | None:
    """Return the scale of `label`, or else that of the moderated level of `record`."""
    if label:
        return label.scale
    return None if record.moderated_difficulty is None else SCALES[record.scale]


def _choose_partition(record: Record, scale: Scale | None, school: School) -> Partition:
    language = detect_language(record)
    return Partition(language, scale if scale in language.scales else school.get_scale(language))
