"""Validates a file's records for import, before anything is stored.

A `Label` is a rating parsed from a record and not yet stored.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from annotation.ingestion.records import Record
from annotation.models import Rating
from annotation.models.users import normalize_name
from annotation.ratings.checksums import match_whole_texts, resolve_checksums
from annotation.ratings.labels import Label, infer_scales, read_labels, read_moderation
from annotation.ratings.pseudonyms import find_local_pseudonyms, is_pseudonym
from annotation.ratings.rater_files import RatingValues
from annotation.scales import CEFR, ESL, Scale

SKIPPED_RECORD_DISPLAY_LIMIT = 10
PROBABLY_CEFR_WARNING = (
    "The values were read on the ESL scale, where they are all Elementary. "
    "If they are CEFR levels, import the file again on the CEFR scale."
)
INFERRED_CEFR_WARNING = "The values were read as CEFR levels, from 1 for A1 to 6 for C2."
PRIVATE_REASON = "marked private, because an import is shared with the whole school"
LOCAL_EXPORT_WARNING = (
    "Skipped {} from an anonymous export of this site: "
    "these ratings are already here, under the teachers’ names."
)


class PreparedImport(NamedTuple):
    """The importable records of a file, their labels, and warnings to display to the user."""

    records: list[Record]
    labels: list[Label | None]
    warnings: list[str]


def would_replace_unattributed_ratings(prepared: PreparedImport) -> bool:
    """Return whether a record without a rater name would change the value of a current rating."""
    imported_values = {
        (normalize_name(label.rater), checksum): label.value
        for checksum, label in _select_labels(prepared, lambda record: not record.rater)
    }
    current_ratings = Rating.objects.current().filter(
        rater__key__in={rater_key for rater_key, _ in imported_values}
    )
    rows = current_ratings.values_list("rater__key", "text__checksum", "value")
    return any(
        imported_values.get((rater_key, checksum), value) != value
        for rater_key, checksum, value in rows
    )


def collect_rating_values(prepared: PreparedImport, source: str) -> RatingValues:
    """Return the ratings in `prepared` that name no rater and are attributed to `source`."""
    return {
        (checksum, label.value)
        for checksum, label in _select_labels(prepared, lambda record: not record.rater)
        if label.rater == source
    }


def prepare_import(
    all_records: Sequence[Record], scale: Scale | None, source: str
) -> PreparedImport:
    """Parse the labels and moderated levels of the records that can be imported.

    Empty records, private records and this site's own anonymous ratings are dropped with a warning.
    `scale` and `source` are passed to `read_labels`, which raises `IngestionError` for invalid
    labels.
    """
    empty_records = [record for record in all_records if not record.text]
    private_records = [record for record in all_records if record.text and record.is_private]
    records = [record for record in all_records if record.text and not record.is_private]
    records = match_whole_texts(records)
    labels = read_labels(records, scale, source)
    warnings = [
        *_describe_skipped_records(empty_records, "with no text", source),
        *_describe_skipped_records(private_records, PRIVATE_REASON, source),
        *_describe_scales(records, labels, scale),
    ]
    records = [
        read_moderation(record, label.scale if label else scale)
        for record, label in zip(records, labels, strict=True)
    ]
    return _drop_local_ratings(PreparedImport(records, labels, warnings))


def _select_labels(
    prepared: PreparedImport, predicate: Callable[[Record], bool]
) -> list[tuple[str, Label]]:
    """Return (stored checksum, label) for each labelled record that satisfies `predicate`."""
    rows = [
        (record.text, label)
        for record, label in zip(prepared.records, prepared.labels, strict=True)
        if label and predicate(record)
    ]
    checksums = resolve_checksums(body for body, _ in rows)
    return [(checksums[body], label) for body, label in rows]


def _describe_skipped_records(records: Sequence[Record], reason: str, source: str) -> list[str]:
    locations = [record.location or source for record in records[:SKIPPED_RECORD_DISPLAY_LIMIT]]
    return [f"Skipped {len(records)} {reason}: {'; '.join(locations)}."] if records else []


def _describe_scales(
    records: Sequence[Record], labels: Sequence[Label | None], scale: Scale | None
) -> list[str]:
    """Return a warning if CEFR was inferred, or if the ESL values all look like CEFR values."""
    if not scale and CEFR in infer_scales(records).values():
        return [INFERRED_CEFR_WARNING]
    esl_values = [label.value for label in labels if label and label.scale is ESL]
    if esl_values and all(map(CEFR.is_valid_value, esl_values)):
        return [PROBABLY_CEFR_WARNING]
    return []


def _drop_local_ratings(prepared: PreparedImport) -> PreparedImport:
    """Return `prepared` without the records that an anonymous export of this site wrote."""
    keys_by_name = defaultdict(set)
    for checksum, label in _select_labels(prepared, lambda record: is_pseudonym(record.rater)):
        keys_by_name[label.rater].add((checksum, label.scale.key, label.value))
    local_names = find_local_pseudonyms(keys_by_name)
    if not local_names:
        return prepared
    rows = [
        (record, label)
        for record, label in zip(prepared.records, prepared.labels, strict=True)
        if record.rater not in local_names
    ]
    warning = LOCAL_EXPORT_WARNING.format(len(prepared.records) - len(rows))
    return PreparedImport(
        [record for record, _ in rows], [label for _, label in rows], [*prepared.warnings, warning]
    )
