"""Adds the records of a pasted text or an uploaded file to the library, with the form's options."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.records import Record
from annotation.ingestion.text.normalization import compute_checksum
from annotation.library.sources import load_source
from annotation.library.visibility import TextChangeRejectedError, make_text_private
from annotation.models import Text, User
from annotation.partitions import PARTITIONS
from scoring.library.add_texts import AddRecordsResult, add_records
from scoring.library.uploader_copies import copy_for_other_uploaders

# A larger upload is treated as a bulk import, so that it does not delay another user's single text.
MAX_URGENT_TEXT_COUNT = 5
LEVELS_IGNORED_WARNING = "Its levels were not taken as ratings. An admin can import them as such."
APPARATUS_NOT_STORED_WARNING = (
    "Its reading passage was already in the library, so its questions or other extra parts "
    "were not saved."
)
STILL_SHARED_WARNING = "It is not private: your colleagues can see the copy that was already there."
STILL_PRIVATE_WARNING = "Your earlier copy is private, and stays so until you share it on its page."


@dataclass(frozen=True)
class TextOptions:
    """The upload form's values for its texts, by field name. An empty one changes nothing."""

    title: str = ""
    author: str = ""
    url: str = ""
    licence: str = ""
    tags: str = ""
    shelf: str = ""  # the key of a `Partition`
    is_private: bool = False
    by_chapter: bool = False


@dataclass(frozen=True)
class UploadResult:
    """The result of adding the records of one source. `UploadItem` has the same fields."""

    warnings: list[str]
    text_id: int | None  # set only if the source contains exactly one text
    character_count: int
    new_text_count: int
    duplicate_count: int


def add_uploaded_records(
    records: Sequence[Record],
    user: User,
    options: TextOptions,
    *,
    is_urgent: bool = False,
    new_since: datetime | None = None,
) -> UploadResult:
    """Add `records` as texts of `user`. Raise `IngestionError` if all of them are empty.

    Levels in the records are not imported as ratings. A text that `user` has added since
    `new_since` counts as new, so that a repeated call has the same result.
    """
    if len(records) > 1:
        options = replace(options, title="")
    empty_row_count = sum(not record.text for record in records)
    records = [_apply_options(record, options) for record in records if record.text]
    if not records:
        raise IngestionError("There is no text in it.")
    add_result = add_records(
        records,
        scale=PARTITIONS[options.shelf].scale if options.shelf else None,
        added_by=user,
        is_private=options.is_private,
        is_urgent=is_urgent and len(records) <= MAX_URGENT_TEXT_COUNT,
    )
    warnings = [record.warning for record in records if record.warning]
    if empty_row_count:
        warnings.append(f"Rows with no text were skipped: {empty_row_count}.")
    if any(record.level or record.value for record in records):
        warnings.append(LEVELS_IGNORED_WARNING)
    if _has_unstored_apparatus(records, add_result):
        warnings.append(APPARATUS_NOT_STORED_WARNING)
    for is_private in (False, True):
        selected_ids = [
            text_id
            for text_id, record in zip(add_result.text_ids, records, strict=True)
            if (options.is_private or record.is_private) == is_private
        ]
        warnings += apply_privacy_to_duplicates(
            replace(add_result, text_ids=selected_ids), user, is_private
        )
    text_ids = set(add_result.text_ids)
    duplicate_ids = text_ids - add_result.new_text_ids - _get_text_ids_added_since(user, new_since)
    return UploadResult(
        warnings=warnings,
        text_id=add_result.text_ids[0] if len(text_ids) == 1 else None,
        character_count=sum(len(record.text) for record in records),
        new_text_count=len(text_ids - duplicate_ids),
        duplicate_count=len(duplicate_ids),
    )


def apply_privacy_to_duplicates(
    add_result: AddRecordsResult, user: User, is_private: bool
) -> list[str]:
    """Apply `is_private` to the texts in `add_result` that already existed, and return warnings.

    If `is_private` is true, the duplicates that `user` added are made private where allowed. A
    private duplicate is never shared. A warning is returned if any duplicate's visibility still
    differs from `is_private`.
    """
    duplicates = Text.objects.filter(pk__in=set(add_result.text_ids) - add_result.new_text_ids)
    if not is_private:
        return [STILL_PRIVATE_WARNING] if duplicates.filter(private_to=user).exists() else []
    for text in duplicates.shared().filter(added_by=user):
        with suppress(TextChangeRejectedError), copy_for_other_uploaders(text):
            make_text_private(text)
    return [STILL_SHARED_WARNING] if duplicates.shared().exists() else []


def _has_unstored_apparatus(records: Sequence[Record], add_result: AddRecordsResult) -> bool:
    """Return whether any of `records` matched an existing text that has other apparatus or none."""
    for record, text_id in zip(records, add_result.text_ids, strict=True):
        if record.source and text_id not in add_result.new_text_ids:
            text = Text.objects.get(pk=text_id)
            stored_body = (load_source(text) or text).body
            if compute_checksum(stored_body) != compute_checksum(record.source.body):
                return True
    return False


def _apply_options(record: Record, options: TextOptions) -> Record:
    """Return `record` with `options` overriding its fields. Tags are appended, not replaced."""
    return replace(
        record,
        title=options.title or record.title,
        author=options.author or record.author,
        url=options.url or record.url,
        licence=options.licence or record.licence,
        tags=f"{record.tags},{options.tags}",
        language=PARTITIONS[options.shelf].language.code if options.shelf else record.language,
    )


def _get_text_ids_added_since(user: User, start_time: datetime | None) -> set[int]:
    """Return the ids of the texts that `user` has added since `start_time`, if it is given."""
    if start_time is None:
        return set()
    return set(user.texts.filter(added_at__gte=start_time).values_list("pk", flat=True))
