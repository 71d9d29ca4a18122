"""Stores ratings, flags and level exposures. All ratings are written through this module.

A `LevelExposure` records that a rater has seen a text's level. An anchor is a level's example text.
"""

from collections.abc import Iterable, Sequence
from itertools import batched
from typing import NamedTuple

from django.db import transaction

from annotation.models import (
    Assignment,
    Flag,
    ImportedRating,
    LevelExposure,
    LevelGuide,
    Rater,
    Rating,
    Text,
)
from annotation.models.tracking import lock_texts
from annotation.ratings.consensus import update_consensus
from annotation.scales import Scale

# Keeps a query below the database's limit on the number of parameters.
EXPOSURE_BATCH_SIZE = 2000


class SavedRatingCounts(NamedTuple):
    created_count: int
    replaced_count: int


class Answer(NamedTuple):
    """A rater's answer for a text. `rating` is None if the text was skipped or flagged."""

    assignment: Assignment
    rating: Rating | None

    @property
    def is_imported(self) -> bool:
        return self.assignment.status == Assignment.AssignmentStatus.IMPORTED


def make_rating(
    text_id: int,
    rater: Rater,
    scale: Scale,
    value: float,
    *,
    is_blind: bool = True,
    duration_seconds: float | None = None,
) -> Rating:
    """Return an unsaved rating, with its difficulty computed from `scale` and `value`."""
    return Rating(
        text_id=text_id,
        rater=rater,
        scale=scale.key,
        value=value,
        difficulty=scale.to_difficulty(value),
        is_blind=is_blind,
        duration_seconds=duration_seconds,
    )


@transaction.atomic
def save_ratings(
    ratings: Sequence[Rating],
    assignment_status: Assignment.AssignmentStatus = Assignment.AssignmentStatus.RATED,
) -> SavedRatingCounts:
    """Store `ratings`, update the consensus, and set their assignments to `assignment_status`.

    `ratings` must have at most one item per rater and text. A rating equal to the current one is
    ignored. A rating is not blind if its text is an anchor or its rater has seen the text's level.

    `text_revision` is set to the text's current revision. The caller must have verified, in the
    same transaction, that the rater saw that revision.
    """
    text_ids = sorted({rating.text_id for rating in ratings})
    lock_texts(text_ids)
    revisions = dict(Text.objects.filter(pk__in=text_ids).values_list("pk", "revision"))
    current_ratings = {
        rating.rater_and_text_ids: rating
        for rating in Rating.objects.current().filter(text__in=text_ids)
    }
    exposures = set(LevelExposure.objects.filter(text__in=text_ids).values_list("rater", "text"))
    anchor_ids = set(LevelGuide.objects.values_list("anchor", flat=True))

    changed_ratings = [
        rating
        for rating in ratings
        if rating.rater_and_text_ids not in current_ratings
        or current_ratings[rating.rater_and_text_ids].scale_and_value != rating.scale_and_value
    ]
    for rating in changed_ratings:
        rating.text_revision = revisions[rating.text_id]
        if rating.rater_and_text_ids in exposures or rating.text_id in anchor_ids:
            rating.is_blind = False
    replaced_ids = [
        current_ratings[rating.rater_and_text_ids].pk
        for rating in changed_ratings
        if rating.rater_and_text_ids in current_ratings
    ]
    Rating.objects.filter(pk__in=replaced_ids).update(is_current=False)
    Rating.objects.bulk_create(changed_ratings)
    Assignment.objects.bulk_create(
        [
            Assignment(rater=rating.rater, text_id=rating.text_id, status=assignment_status)
            for rating in changed_ratings
        ],
        update_conflicts=True,
        unique_fields=["rater", "text"],
        update_fields=["status"],
    )
    update_consensus([rating.text_id for rating in changed_ratings])
    return SavedRatingCounts(
        created_count=len(changed_ratings) - len(replaced_ids), replaced_count=len(replaced_ids)
    )


def import_ratings(ratings: Sequence[Rating]) -> SavedRatingCounts:
    """Store `ratings` from a file. The last rating of a text by a rater becomes the current one."""
    text_ids = {rating.text_id for rating in ratings}
    stored_rating_keys = {
        (rating.rater_and_text_ids, rating.scale_and_value)
        for rating in Rating.objects.filter(text__in=text_ids)
    }
    interactive_assignments = Assignment.objects.filter(text__in=text_ids).exclude(
        status=Assignment.AssignmentStatus.IMPORTED
    )
    assigned_interactively = set(interactive_assignments.values_list("rater", "text"))

    latest = {rating.rater_and_text_ids: rating for rating in ratings}
    latest_blind = {rating.rater_and_text_ids: rating for rating in ratings if rating.is_blind}
    # The agreement statistics need the blind rating that preceded a correction.
    superseded_blind = [
        rating
        for rating in latest_blind.values()
        if rating is not latest[rating.rater_and_text_ids]
    ]
    blind_counts = save_ratings(
        [
            rating
            for rating in superseded_blind
            if (rating.rater_and_text_ids, rating.scale_and_value) not in stored_rating_keys
        ],
        Assignment.AssignmentStatus.IMPORTED,
    )
    # Importing an old export must not revert a later correction or withdrawal on the rating page.
    applicable_ratings = [
        rating
        for rating in latest.values()
        if rating.rater_and_text_ids not in assigned_interactively
        or (rating.rater_and_text_ids, rating.scale_and_value) not in stored_rating_keys
    ]
    latest_counts = save_ratings(applicable_ratings, Assignment.AssignmentStatus.IMPORTED)
    return SavedRatingCounts(
        created_count=blind_counts.created_count + latest_counts.created_count,
        replaced_count=max(0, latest_counts.replaced_count - blind_counts.created_count),
    )


@transaction.atomic
def transfer_ratings(source: Text, target: Text) -> None:
    """Move the ratings of `source` to its duplicate `target`.

    If a rater has answered both, `_is_source_preferred` selects the answer that stays in effect.
    Level exposures are copied, and so is the moderated difficulty if `target` has none.
    """
    lock_texts([source.pk, target.pk])
    target_answers = _load_answers(target)
    for rater_id, answer in _load_answers(source).items():
        target_answer = target_answers.get(rater_id)
        if target_answer is None or _is_source_preferred(answer, target_answer):
            _supersede_ratings(target, answer)
            _move_assignment(answer.assignment, target)
        else:
            _supersede_ratings(source, target_answer)
            _record_as_replaced_by_import(answer, target)
            answer.assignment.delete()
    source.ratings.update(text=target, text_revision=target.revision)
    for rater_id in source.level_exposures.values_list("rater", flat=True):
        record_level_exposures(rater_id, [target.pk])
    unmoderated_target = Text.objects.filter(pk=target.pk, moderated_difficulty=None)
    unmoderated_target.update(moderated_difficulty=source.moderated_difficulty)
    update_consensus([source.pk, target.pk])


def _load_answers(text: Text) -> dict[int, Answer]:
    """Return the answers for `text` by rater id."""
    ratings = {rating.rater_id: rating for rating in text.ratings.current()}
    statuses = Assignment.AssignmentStatus
    return {
        assignment.rater_id: Answer(assignment, ratings.get(assignment.rater_id))
        for assignment in text.assignments.all()
        if assignment.rater_id in ratings
        or assignment.status in (statuses.SKIPPED, statuses.FLAGGED)
    }


def _is_source_preferred(source: Answer, target: Answer) -> bool:
    """Return whether the answer `source` takes precedence over the same rater's answer `target`.

    An answer given on the site takes precedence over an imported one, and the later of two ratings
    given on the site over the earlier. A skip or a flag has no timestamp, so `target` is kept.
    """
    if source.is_imported or target.is_imported:
        return not source.is_imported
    if source.rating is None or target.rating is None:
        return False
    return source.rating.created_at > target.rating.created_at


def _supersede_ratings(text: Text, answer: Answer) -> None:
    """Supersede the ratings of `text` by the rater of `answer`. A skip or flag withdraws them."""
    ratings = text.ratings.filter(rater=answer.assignment.rater_id)
    if answer.rating is None:
        ratings.update(is_current=False, is_withdrawn=True)
    else:
        ratings.update(is_current=False)


def _move_assignment(assignment: Assignment, target: Text) -> None:
    """Move `assignment` to `target`, or merge it into its rater's existing assignment there."""
    existing_assignment = target.assignments.filter(rater=assignment.rater_id).first()
    if existing_assignment is None:
        assignment.text = target
        assignment.save(update_fields=["text"])
        return
    existing_assignment.status = assignment.status
    existing_assignment.save(update_fields=["status"])
    if not Flag.objects.filter(assignment=existing_assignment).exists():
        Flag.objects.filter(assignment=assignment).update(assignment=existing_assignment)
    assignment.delete()


def _record_as_replaced_by_import(answer: Answer, target: Text) -> None:
    """Record `answer` as replaced by the rater's first import on `target`, for `undo_import`."""
    ImportedRating.objects.filter(
        rating__text=target,
        rating__rater=answer.assignment.rater_id,
        previous_assignment_status__in=["", Assignment.AssignmentStatus.PENDING],
    ).update(replaced_rating=answer.rating, previous_assignment_status=answer.assignment.status)


@transaction.atomic
def save_flag(assignment: Assignment, reason: str, note: str) -> None:
    """Set the `reason` and `note` of the flag of `assignment`. Either may be empty.

    A reason or a new note opens the flag. Removing the reason or the note retracts it. The
    resolution `WITHDRAWN` is never changed, because it keeps the text closed for rating.
    """
    flag = Flag.objects.select_for_update().filter(assignment=assignment).first()
    flag = flag or Flag(assignment=assignment)
    if not reason and (flag.reason, flag.note) == (reason, note):
        return
    if flag.resolution != Flag.Resolution.WITHDRAWN:
        is_open = reason or note not in ("", flag.note)
        flag.resolution = "" if is_open else Flag.Resolution.RETRACTED
    flag.reason, flag.note = reason, note
    flag.save()


@transaction.atomic
def skip_assignment(assignment: Assignment, *, is_flagged: bool = False) -> None:
    """Mark `assignment` as skipped or flagged, and withdraw its rater's ratings of its text."""
    lock_texts([assignment.text_id])
    ratings = Rating.objects.filter(rater=assignment.rater_id, text=assignment.text_id)
    if ratings.update(is_current=False, is_withdrawn=True):
        update_consensus([assignment.text_id])
    statuses = Assignment.AssignmentStatus
    assignment.status = statuses.FLAGGED if is_flagged else statuses.SKIPPED
    assignment.save(update_fields=["status"])


def record_level_exposures(rater_id: int, text_ids: Iterable[int]) -> None:
    """Record that the rater `rater_id` has seen the levels of the texts in `text_ids`."""
    for batch in batched(sorted(text_ids), EXPOSURE_BATCH_SIZE, strict=False):
        # Reading first avoids a write on most page views.
        exposures = LevelExposure.objects.filter(rater=rater_id, text__in=batch)
        unexposed_text_ids = set(batch) - set(exposures.values_list("text", flat=True))
        LevelExposure.objects.bulk_create(
            [LevelExposure(rater_id=rater_id, text_id=text_id) for text_id in unexposed_text_ids],
            ignore_conflicts=True,
        )
