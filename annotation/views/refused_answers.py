"""Stores refused answers in the session until their assignment is displayed again."""

from typing import TypedDict

from django.http import HttpRequest

SESSION_KEY = "refused_answers"


class RefusedAnswer(TypedDict):
    message: str
    note: str


def store_refused_answer(request: HttpRequest, assignment_id: int, message: str, note: str) -> None:
    """Store the `message` that explains the refusal, and the `note` that the user typed."""
    answer = RefusedAnswer(message=message, note=note)
    answers = request.session.get(SESSION_KEY, {})
    request.session[SESSION_KEY] = {**answers, str(assignment_id): answer}


def get_refused_assignment_ids(request: HttpRequest) -> list[int]:
    return [int(assignment_id) for assignment_id in request.session.get(SESSION_KEY, {})]


def pop_refused_answer(request: HttpRequest, assignment_id: int) -> RefusedAnswer | None:
    """Remove and return the refused answer to the assignment `assignment_id`, if there is one."""
    answers: dict[str, RefusedAnswer] = request.session.get(SESSION_KEY, {})
    if answer := answers.pop(str(assignment_id), None):
        request.session[SESSION_KEY] = answers
    return answer
