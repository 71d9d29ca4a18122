"""Saves a rater's answer to an assignment, unless the page that submitted it is stale.

A page is stale if the text or the stored answer has changed since the page was rendered.
"""

from dataclasses import dataclass

from django.db import transaction

from annotation.models import Assignment, Flag
from annotation.partitions import PARTITIONS
from annotation.ratings.history import SKIP, AssignmentHistory, attach_rating_history
from annotation.ratings.import_history import detach_from_import
from annotation.ratings.storage import make_rating, save_flag, save_ratings, skip_assignment
from annotation.scales import find_scale_and_level

NON_LEVEL_CHOICES = (SKIP, *Flag.Reason.values)
TEXT_CHANGED_MESSAGE = (
    "Your answer was not saved, because the text was edited after you opened it. "
    "Here it is as it is now. Please read it and answer again."
)
ANSWER_CHANGED_MESSAGE = (
    "Your answer was not saved, because your answer for this text had changed since you opened "
    "the page, perhaps on another device. You can leave it as it is, or change it here."
)


class StaleAnswerError(Exception):
    """An answer was submitted from a stale page. The message is displayed to the user."""


class InvalidLevelError(Exception):
    """An answer names a level that is not on a scale of its text's partition."""


@dataclass(frozen=True)
class Answer:
    """A submitted answer, with the state that its page displayed."""

    choice: str  # a level name, or one of `NON_LEVEL_CHOICES`
    note: str
    duration_seconds: float | None
    text_revision: int
    answer_fingerprint: str  # `AssignmentHistory.fingerprint`


@transaction.atomic
def save_answer(assignment: Assignment, answer: Answer) -> None:
    """Replace the stored answer to `assignment` with `answer`. A repeated submission is ignored.

    An answer that equals an imported rating confirms it, so that undoing the import keeps it.
    The caller must have loaded `assignment` while holding the lock on its text.

    Raises:
        StaleAnswerError: `answer` is from a stale page and differs from the stored answer.
        InvalidLevelError: `answer.choice` is a level of another partition.
    """
    (history,) = attach_rating_history([assignment])
    if stale_message := _get_stale_message(history, answer):
        if (answer.choice, answer.note) != (history.choice, history.note):
            raise StaleAnswerError(stale_message)
        if answer.text_revision == assignment.text.revision:
            detach_from_import(assignment)
        return
    flag_reason = answer.choice if answer.choice in Flag.Reason.values else ""
    if answer.choice in NON_LEVEL_CHOICES:
        skip_assignment(assignment, is_flagged=bool(flag_reason))
    else:
        _save_level(assignment, answer)
    save_flag(assignment, flag_reason, answer.note)


def _get_stale_message(history: AssignmentHistory, answer: Answer) -> str | None:
    """Return the reason why the page of `answer` is stale, or None if it is up to date."""
    if answer.text_revision != history.assignment.text.revision:
        return TEXT_CHANGED_MESSAGE
    if answer.answer_fingerprint != history.fingerprint:
        return ANSWER_CHANGED_MESSAGE
    return None


def _save_level(assignment: Assignment, answer: Answer) -> None:
    partition_key = assignment.text.partition
    scale_and_level = find_scale_and_level(answer.choice, PARTITIONS[partition_key].scales)
    if not scale_and_level:
        raise InvalidLevelError(
            f"choice={answer.choice!r} is not a level of partition={partition_key!r}"
        )
    scale, level = scale_and_level
    rating = make_rating(
        assignment.text_id,
        assignment.rater,
        scale,
        level.value,
        duration_seconds=answer.duration_seconds,
    )
    save_ratings([rating])
    detach_from_import(assignment)
