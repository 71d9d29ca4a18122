"""Records the users who upload a text that a colleague has already shared."""

from collections.abc import Iterable

from annotation.models import DuplicateUpload, Text, User


def record_duplicate_uploads(texts: Iterable[Text], user: User, is_private: bool) -> None:
    """Record that `user` uploaded each of `texts` that another user or a command added."""
    DuplicateUpload.objects.bulk_create(
        [
            DuplicateUpload(text=text, user=user, is_private=is_private)
            for text in set(texts)
            if text.added_by_id != user.pk
        ],
        update_conflicts=True,
        unique_fields=["text", "user"],
        update_fields=["is_private", "copy"],
    )


def find_copy_id(text_id: int, user: User) -> int | None:
    """Return the id of the copy that `user` received of the text `text_id`, if there is one."""
    uploads = DuplicateUpload.objects.filter(text=text_id, user=user)
    return uploads.values_list("copy", flat=True).first()


def transfer_uploaders(source: Text, target: Text) -> None:
    """Record the owner and the pending uploaders of `source` as uploaders of `target`."""
    pending_uploads = source.duplicate_uploads.filter(copy=None)
    for upload in pending_uploads.select_related("user"):
        record_duplicate_uploads([target], upload.user, upload.is_private)
    pending_uploads.delete()
    if source.added_by:
        record_duplicate_uploads([target], source.added_by, is_private=False)
