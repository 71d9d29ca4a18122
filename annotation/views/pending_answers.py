"""Stores answers from a signed-out client in its anonymous session until it signs in."""

from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import Http404, HttpRequest

from annotation.forms.rating import AnswerForm
from annotation.models import User
from annotation.ratings.answers import StaleAnswerError
from annotation.views.refused_answers import store_refused_answer

# The key under which existing sessions store their pending answers.
SESSION_KEY = "kept_answers"
# Bounds the session's size in the database, because anonymous clients can submit answers.
MAX_PENDING_ANSWER_COUNT = 20


def store_pending_answer(request: HttpRequest, assignment_id: int, form: AnswerForm) -> None:
    """Add the data of `form` to the session, keeping the last `MAX_PENDING_ANSWER_COUNT`."""
    answers = {**request.session.get(SESSION_KEY, {}), str(assignment_id): form.cleaned_data}
    request.session[SESSION_KEY] = dict(list(answers.items())[-MAX_PENDING_ANSWER_COUNT:])


def save_pending_answers(request: HttpRequest, user: User) -> None:
    """Save the session's pending answers to assignments of `user`, and discard the rest.

    Another user of the same browser may have submitted some of them.
    """
    for assignment_id, answer in request.session.pop(SESSION_KEY, {}).items():
        form = AnswerForm(answer)
        if form.is_valid():
            _save_pending_answer(request, user, int(assignment_id), form)


def _save_pending_answer(
    request: HttpRequest, user: User, assignment_id: int, form: AnswerForm
) -> None:
    """Save `form`, and add a message that reports the outcome."""
    try:
        form.save(user, assignment_id)
    except StaleAnswerError as error:
        store_refused_answer(request, assignment_id, str(error), form.cleaned_data["note"])
    except Http404, PermissionDenied, BadRequest:
        messages.warning(
            request,
            "The answer given before signing in was not saved: that text is not yours to rate now.",
        )
    else:
        messages.success(request, "The answer you gave before signing in is saved.")
