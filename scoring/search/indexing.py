"""Derives each `SearchIndexEntry` from its text and score, and maintains their counts."""

from collections import Counter
from collections.abc import Collection
from itertools import batched
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import BigIntegerField, F, Q
from django.db.models.functions import Coalesce

from annotation.models import Text
from annotation.models.texts import NOT_DELETED
from annotation.models.tracking import BATCH_SIZE, lock_texts
from scoring.inference.effective_level import EFFECTIVE_DIFFICULTY
from scoring.models.search import SearchIndexCount, SearchIndexEntry, get_level_bin

COUNT_KEY_FIELDS = ("partition", "private_to_id", "level_bin")
type CountKey = tuple[str, int | None, int]

# Each field of an entry, as an expression on `Text`.
FIELD_EXPRESSIONS: dict[str, Any] = {
    "text_id": F("pk"),
    "partition": F("partition"),
    "private_to_id": F("private_to"),
    "added_by_id": F("added_by"),
    "difficulty": EFFECTIVE_DIFFICULTY,
    "is_rated": Q(teacher_difficulty__isnull=False),
    "word_count": Coalesce("score__word_count", "word_count"),
    "pattern_mask": Coalesce("score__pattern_mask", 0, output_field=BigIntegerField()),
    "short_licence": F("short_licence"),
}


def refresh_entries(text_ids: Collection[int], **signal_arguments: Any) -> None:
    """Replace the entries of `text_ids`.

    This is a receiver of `texts_changed`, whose sender holds the row locks of the texts.
    """
    rows = Text.objects.filter(NOT_DELETED, pk__in=text_ids).values_list(
        *FIELD_EXPRESSIONS.values()
    )
    entries = [SearchIndexEntry(**dict(zip(FIELD_EXPRESSIONS, row, strict=True))) for row in rows]
    for entry in entries:
        entry.level_bin = get_level_bin(entry.difficulty)
    old_entries = SearchIndexEntry.objects.filter(pk__in=text_ids)
    count_changes = Counter(map(attrgetter(*COUNT_KEY_FIELDS), entries))
    count_changes.subtract(old_entries.values_list(*COUNT_KEY_FIELDS))
    old_entries.delete()
    SearchIndexEntry.objects.bulk_create(entries)
    if any(count_changes.values()):
        _update_counts(count_changes)


@transaction.atomic
def rebuild_entries() -> None:
    """Replace all entries, after writes that bypassed the ORM."""
    text_ids = lock_texts(Text.objects.values("pk"))
    SearchIndexEntry.objects.all().delete()
    SearchIndexCount.objects.all().delete()
    for batch in batched(text_ids, BATCH_SIZE, strict=False):
        refresh_entries(batch)


def _update_counts(count_changes: Counter[CountKey]) -> None:
    """Merge `count_changes` into the unlocked count rows of their level bins, without blocking."""
    level_bins = {level_bin for _, _, level_bin in count_changes}
    unlocked_rows = SearchIndexCount.objects.select_for_update(skip_locked=True)
    rows = list(unlocked_rows.filter(level_bin__in=level_bins))
    totals = count_changes.copy()
    for row in rows:
        totals[row.partition, row.private_to_id, row.level_bin] += row.entry_count
    SearchIndexCount.objects.filter(pk__in=[row.pk for row in rows]).delete()
    SearchIndexCount.objects.bulk_create(
        SearchIndexCount(entry_count=total, **dict(zip(COUNT_KEY_FIELDS, key, strict=True)))
        for key, total in totals.items()
        if total
    )
