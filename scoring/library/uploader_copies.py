"""Copies a text for its other uploaders when it is rewritten, deleted or made private."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from annotation.library.sources import convert_to_record
from annotation.models import DuplicateUpload, School, Text
from annotation.ratings.storage import record_level_exposures
from scoring.library.add_texts import add_records


@contextmanager
def copy_for_other_uploaders(text: Text) -> Iterator[None]:
    """Run a block that may unshare `text`, and create the copies in the same transaction.

    Nothing is copied if an admin deletes another user's text, which removes it for everyone.
    """
    with transaction.atomic():
        # Uploads take this lock too, so none is recorded after the copies are made.
        school = School.get_for_update()
        yield
        text = Text.objects.get(pk=text.pk)
        if text.is_shared or (text.deleted_at and text.deleted_by_id != text.added_by_id):
            return
        create_copies(text, school)


def create_copies(text: Text, school: School) -> None:
    """Copy `text` for each of its duplicate uploads that has no copy yet.

    The caller must hold the lock on `school`. The stored row of `text` must already be unshared or
    have other content, or each copy would be deduplicated against it.
    """
    # Private copies come first: a private upload of a shared text would create no copy.
    for upload in text.duplicate_uploads.filter(copy=None).order_by("-is_private", "pk"):
        _create_copy(text, upload, school)


def _create_copy(text: Text, upload: DuplicateUpload, school: School) -> None:
    """Add `text` again as the upload of `upload.user`. Its ratings stay with the original."""
    result = add_records(
        [convert_to_record(text)],
        scale=school.get_partition(text.partition).scale,
        added_by=upload.user,
        is_private=upload.is_private,
        is_urgent=True,
        should_match_whole_texts=False,
    )
    upload.copy_id = result.text_ids[0]
    upload.save(update_fields=["copy"])
    Text.objects.filter(pk__in=result.new_text_ids).update(open_for_rating=text.open_for_rating)
    for exposure in text.level_exposures.all():
        record_level_exposures(exposure.rater_id, result.text_ids)
