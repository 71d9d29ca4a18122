"""Records the changes that an import makes to ratings and moderated levels, and undoes them."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import batched

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotation.models import (
    Assignment,
    ImportedRating,
    ImportedText,
    Rating,
    RatingImport,
    School,
    Text,
    User,
)
from annotation.models.tracking import BATCH_SIZE, lock_texts
from annotation.ratings.consensus import refit_severities, update_consensus


@contextmanager
def open_import(
    name: str, imported_by: User | None = None, resume_since: datetime | None = None
) -> Iterator[RatingImport]:
    """Yield a new `RatingImport`, and delete it afterwards if it has recorded no change.

    A matching import that began after `resume_since` is yielded instead, so that one undo reverts
    an import that was interrupted and retried.
    """
    imports = RatingImport.objects.filter(name=name, imported_by=imported_by, undone_at=None)
    earlier_import = imports.filter(imported_at__gte=resume_since).first() if resume_since else None
    rating_import = earlier_import or RatingImport.objects.create(
        name=name, imported_by=imported_by
    )
    yield rating_import
    if not rating_import.ratings.exists() and not rating_import.texts.exists():
        rating_import.delete()


@contextmanager
def record_changes(
    rating_import: RatingImport, text_ids: Collection[int], added_text_ids: Collection[int]
) -> Iterator[None]:
    """Record the ratings and moderated difficulties that the block gives to `text_ids`.

    The caller must hold the locks on those texts, so that no other writer's change is recorded.
    """
    ratings = Rating.objects.filter(text__in=text_ids)
    previous_ratings = {rating.pk: rating for rating in ratings.all()}
    current_ratings = {
        rating.rater_and_text_ids: rating
        for rating in previous_ratings.values()
        if rating.is_current
    }
    statuses = {
        (assignment.rater_id, assignment.text_id): assignment.status
        for assignment in Assignment.objects.filter(text__in=text_ids)
    }
    moderation_rows = Text.objects.filter(pk__in=text_ids).values_list("pk", "moderated_difficulty")
    previous_moderation_rows = set(moderation_rows.all())
    yield
    ImportedRating.objects.bulk_create(
        ImportedRating(
            rating_import=rating_import,
            rating=rating,
            replaced_rating=current_ratings.get(rating.rater_and_text_ids),
            previous_assignment_status=statuses.get(rating.rater_and_text_ids, ""),
        )
        for rating in ratings.all()
        if rating.pk not in previous_ratings
    )
    new_difficulties = dict(set(moderation_rows.all()) - previous_moderation_rows)
    ImportedText.objects.bulk_create(
        ImportedText(
            rating_import=rating_import,
            text_id=text_id,
            is_added=text_id in added_text_ids,
            moderated_difficulty=new_difficulties.get(text_id),
        )
        for text_id in {*added_text_ids, *new_difficulties}
    )
    # If the import was undone while it ran, its remaining batches must be undoable too.
    RatingImport.objects.filter(pk=rating_import.pk).update(undone_at=None)


def detach_from_import(assignment: Assignment) -> None:
    """Make the current rating of an imported `assignment` its rater's own, which undo keeps.

    The caller must hold the lock on its text.
    """
    if assignment.status != Assignment.AssignmentStatus.IMPORTED:
        return
    ratings = Rating.objects.current().filter(rater=assignment.rater_id, text=assignment.text_id)
    ImportedRating.objects.filter(rating__in=ratings).delete()
    assignment.status = Assignment.AssignmentStatus.RATED
    assignment.save(update_fields=["status"])


def undo_import(rating_import: RatingImport, user: User, *, should_delete_texts: bool) -> int:
    """Delete the ratings and moderated levels of `rating_import`, and restore what they replaced.

    Later changes are kept. If `should_delete_texts` is true, `user` soft-deletes the shared texts
    that the import added, except anchors and those with a remaining level or a duplicate upload.
    Return their number. Idempotent.
    """
    deleted_count = 0
    with transaction.atomic():
        School.get_for_update()
        text_ids = {
            *rating_import.ratings.values_list("rating__text", flat=True),
            *rating_import.texts.values_list("text", flat=True),
        }
        batches = list(batched(sorted(text_ids), BATCH_SIZE, strict=False))
        for batch in batches:
            lock_texts(batch)
        for batch in batches:
            _revert_ratings(rating_import, batch)
            _revert_moderation(rating_import, batch)
            update_consensus(batch)
        if should_delete_texts:
            deleted_count = _delete_added_texts(rating_import, user)
        rating_import.texts.all().delete()
        RatingImport.objects.filter(pk=rating_import.pk, undone_at=None).update(
            undone_at=timezone.now()
        )
    refit_severities()
    return deleted_count


def _revert_ratings(rating_import: RatingImport, text_ids: Sequence[int]) -> None:
    """Delete the ratings of `text_ids` that `rating_import` created, and restore the previous."""
    entries = rating_import.ratings.filter(rating__text__in=text_ids)
    entries_by_rating_id = {entry.rating_id: entry for entry in entries.select_related("rating")}
    # A later import that replaced one of these ratings now replaces that rating's predecessor.
    successors = list(ImportedRating.objects.filter(replaced_rating__in=entries.values("rating")))
    for successor in successors:
        entry = entries_by_rating_id[successor.replaced_rating_id or 0]
        successor.replaced_rating_id = entry.replaced_rating_id
        successor.previous_assignment_status = entry.previous_assignment_status
    ImportedRating.objects.bulk_update(
        successors, ["replaced_rating", "previous_assignment_status"]
    )
    current_entries = [entry for entry in entries_by_rating_id.values() if entry.rating.is_current]
    Rating.objects.filter(pk__in=entries.values("rating")).delete()
    replaced_ids = [
        entry.replaced_rating_id for entry in current_entries if entry.replaced_rating_id
    ]
    Rating.objects.filter(pk__in=replaced_ids).update(is_current=True)
    _restore_assignments(current_entries, text_ids)


def _restore_assignments(entries: Sequence[ImportedRating], text_ids: Sequence[int]) -> None:
    """Restore the assignment status of each of `entries`, or delete a new, unflagged assignment."""
    statuses = {
        entry.rating.rater_and_text_ids: entry.previous_assignment_status for entry in entries
    }
    assignments = Assignment.objects.filter(text__in=text_ids)
    flagged_ids = set(assignments.exclude(flag=None).values_list("pk", flat=True))
    ids_by_status: dict[str, list[int]] = {}
    for pk, rater_id, text_id in assignments.values_list("pk", "rater", "text"):
        if (status := statuses.get((rater_id, text_id))) is not None:
            default_status = Assignment.AssignmentStatus.FLAGGED if pk in flagged_ids else ""
            ids_by_status.setdefault(status or default_status, []).append(pk)
    Assignment.objects.filter(pk__in=ids_by_status.pop("", [])).delete()
    for status, assignment_ids in ids_by_status.items():
        Assignment.objects.filter(pk__in=assignment_ids).update(status=status)


def _revert_moderation(rating_import: RatingImport, text_ids: Sequence[int]) -> None:
    """Clear the moderated difficulties of `text_ids` that still have their imported value."""
    unchanged_entries = rating_import.texts.filter(
        text=OuterRef("pk"), moderated_difficulty=OuterRef("moderated_difficulty")
    )
    Text.objects.filter(Exists(unchanged_entries), pk__in=text_ids).update(
        moderated_difficulty=None
    )


def _delete_added_texts(rating_import: RatingImport, user: User) -> int:
    added_texts = Text.objects.shared().filter(
        pk__in=rating_import.texts.filter(is_added=True).values("text")
    )
    unused_texts = added_texts.filter(teacher_difficulty=None, duplicate_uploads=None).exclude(
        anchored_guides__isnull=False
    )
    return unused_texts.update(deleted_at=timezone.now(), deleted_by=user)
