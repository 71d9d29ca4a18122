"""The form that answers a rating assignment."""

from django import forms
from django.core.exceptions import BadRequest, PermissionDenied
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotation.models import Assignment, User
from annotation.models.tracking import lock_texts
from annotation.ratings.answers import (
    NON_LEVEL_CHOICES,
    Answer,
    InvalidLevelError,
    StaleAnswerError,
    save_answer,
)
from annotation.scales import SCALES, find_scale_and_level


class AnswerForm(forms.Form):
    """A rater's answer to an assignment: a level name, `skip` or a flag reason."""

    answer = forms.CharField(max_length=40)
    note = forms.CharField(required=False, max_length=1000)
    seconds = forms.FloatField(required=False, min_value=0)
    # The state that the page displayed. If omitted: an unedited text and a pending assignment.
    text_revision = forms.IntegerField(required=False, min_value=1)
    answer_fingerprint = forms.CharField(required=False, max_length=64)

    def clean_answer(self) -> str:
        answer: str = self.cleaned_data["answer"]
        if answer not in NON_LEVEL_CHOICES and not find_scale_and_level(answer, SCALES.values()):
            raise forms.ValidationError("That is not a level.")
        return answer

    @transaction.atomic
    def save(self, user: User, assignment_id: int) -> Assignment:
        """Save the answer to the assignment `assignment_id` of `user`, and return the assignment.

        Raises:
            Http404: `user` has no such assignment, its text is private, or the answer is
                stale and the text, being deleted, cannot be displayed again.
            PermissionDenied: `user` may not rate the text's language.
            BadRequest: the answer is a level that is not on a scale of the text's partition.
            StaleAnswerError: the text or the stored answer changed after the page was rendered.
        """
        # Deleted texts are included, so that the answer counts if the text is restored.
        assignments = user.rater.assignments.filter(text__private_to=None).select_related("text")
        # Another edit or answer may commit first, so fetch the assignment again under the lock.
        lock_texts([get_object_or_404(assignments, pk=assignment_id).text_id])
        assignment = get_object_or_404(assignments, pk=assignment_id)
        if not user.can_rate(assignment.text.language):
            raise PermissionDenied(
                f"user_id={user.pk} may not rate language={assignment.text.language.code!r}"
            )
        answer = Answer(
            choice=self.cleaned_data["answer"],
            note=self.cleaned_data["note"],
            duration_seconds=self.cleaned_data["seconds"],
            text_revision=self.cleaned_data["text_revision"] or 1,
            answer_fingerprint=self.cleaned_data["answer_fingerprint"],
        )
        try:
            save_answer(assignment, answer)
        except InvalidLevelError as error:
            raise BadRequest(str(error)) from error
        except StaleAnswerError as error:
            if assignment.text.is_shared:
                raise
            raise Http404(f"text_id={assignment.text_id} is deleted") from error
        return assignment
