"""Changes a text between the shared, private and deleted states, preserving its ratings."""

from django.db import transaction
from django.utils import timezone

from annotation.ingestion.text.normalization import compute_checksum, compute_wording_checksum
from annotation.library.deduplication import group_near_duplicates
from annotation.library.duplicate_uploads import transfer_uploaders
from annotation.models import School, Text, User
from annotation.models.texts import DELETED_TEXT_RETENTION_PERIOD, TextQuerySet
from annotation.ratings.storage import transfer_ratings


class TextChangeRejectedError(Exception):
    """A change to a text is not allowed. The message is displayed to the user."""


class DuplicateTextError(TextChangeRejectedError):
    """The change would make the text a duplicate of `existing_text`."""

    def __init__(self, existing_text: Text) -> None:
        super().__init__(f"The same text is already in the library, as “{existing_text}”.")
        self.existing_text = existing_text


@transaction.atomic
def make_text_private(text: Text) -> None:
    """Make `text` private to the user who added it, unless another rater has rated it."""
    _lock_and_reload(text)
    # Otherwise deleting the private text would remove other raters' ratings, with no admin review.
    if text.ratings.not_withdrawn().exclude(rater__account=text.added_by).exists():
        raise TextChangeRejectedError(
            "Colleagues have rated it, so it cannot be private. You can delete it."
        )
    text.private_to = text.added_by
    save_unique_text(text)


def share_text(text: Text) -> None:
    _clear_visibility_field(text, "private_to")


def delete_text(text: Text, deleted_by: User | None = None) -> None:
    """Soft-delete `text`. It can be restored for `DELETED_TEXT_RETENTION_PERIOD`."""
    undeleted_texts = Text.objects.filter(pk=text.pk, deleted_at=None)
    undeleted_texts.update(deleted_at=timezone.now(), deleted_by=deleted_by)


def restore_text(text: Text) -> None:
    """Restore `text`, or merge it into its duplicate and raise `DuplicateTextError`."""
    _clear_visibility_field(text, "deleted_at")


def get_expired_texts() -> TextQuerySet:
    """Return the deleted texts whose `DELETED_TEXT_RETENTION_PERIOD` has ended."""
    return Text.objects.filter(deleted_at__lte=timezone.now() - DELETED_TEXT_RETENTION_PERIOD)


def save_unique_text(text: Text) -> None:
    """Save `text` with its checksum and MinHash keys, or raise `DuplicateTextError`.

    The caller must hold the locks on the `School` row and on `text`.
    """
    text.checksum = _select_checksum(text)
    text.save()
    text.minhash_keys.all().delete()
    if text.is_shared:
        group_near_duplicates([text])


def _select_checksum(text: Text) -> str:
    """Return a checksum for `text` that is unique among texts of its partition and visibility.

    It is the wording checksum if a text with other wording has the ordinary one. Raise
    `DuplicateTextError` if a text has the same wording.
    """
    checksum, wording_checksum = compute_checksum(text.body), compute_wording_checksum(text.body)
    conflicting_texts = Text.objects.filter(
        checksum__in=[checksum, wording_checksum],
        partition=text.partition,
        deleted_at=None,
        private_to__isnull=text.private_to is None,
        private_to=text.private_to,
    ).exclude(pk=text.pk)
    for existing_text in conflicting_texts:
        if compute_wording_checksum(existing_text.body) == wording_checksum:
            raise DuplicateTextError(existing_text)
    return wording_checksum if conflicting_texts else checksum


def _clear_visibility_field(text: Text, field_name: str) -> None:
    """Set `field_name` ("private_to" or "deleted_at") of `text` to None, and save it.

    If an identical text has been added in the meantime, transfer the ratings and uploaders to it,
    and raise `DuplicateTextError` after the commit. A deleted `text` then expires at once.
    """
    with transaction.atomic():
        _lock_and_reload(text)
        setattr(text, field_name, None)
        try:
            return save_unique_text(text)
        except DuplicateTextError as error:
            duplicate_error = error
            transfer_ratings(text, error.existing_text)
            if field_name == "deleted_at" and text.is_shared:
                transfer_uploaders(text, error.existing_text)
            Text.objects.filter(pk=text.pk, deleted_at__isnull=False).update(
                deleted_at=timezone.now() - DELETED_TEXT_RETENTION_PERIOD
            )
    raise duplicate_error


def _lock_and_reload(text: Text) -> None:
    """Lock the `School` row and `text`, and reload `text` from the database."""
    School.get_for_update()
    text.refresh_from_db(from_queryset=Text.objects.select_for_update())
