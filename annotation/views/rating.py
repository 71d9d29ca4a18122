"""Views for blind rating. URLs contain the assignment id, so they do not reveal the text id."""

from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from annotation.common.partition_selection import get_partitions_in_use, select_partition
from annotation.common.permissions import AuthenticatedRequest
from annotation.forms.rating import AnswerForm
from annotation.models import Assignment, Rater, School, User
from annotation.partitions import Partition
from annotation.ratings.answers import StaleAnswerError
from annotation.ratings.assignment import get_or_create_assignments
from annotation.ratings.history import (
    attach_rating_history,
    compute_rating_progress,
    get_answered_assignments,
)
from annotation.ratings.level_guides import get_level_guides
from annotation.views.pending_answers import store_pending_answer
from annotation.views.refused_answers import (
    get_refused_assignment_ids,
    pop_refused_answer,
    store_refused_answer,
)

ASSIGNMENTS_PER_PAGE = 25
# The query parameter that holds the page of "Your ratings" to return to after a correction.
LIST_PAGE_PARAMETER = "list_page"


@require_safe
def show_rating_page(request: AuthenticatedRequest) -> HttpResponse:
    """Render the user's pending assignments, or redirect to one whose answer was refused."""
    rater, school = request.user.rater, School.get_current()
    refused_assignments = rater.assignments.shared().filter(
        pk__in=get_refused_assignment_ids(request)
    )
    if refused_assignment := refused_assignments.first():
        return redirect("assignment", refused_assignment.pk)
    permitted_partitions, missing_language_names = _get_rating_permissions(request.user, school)
    context: dict[str, object] = {"missing_language_names": missing_language_names}
    if not permitted_partitions:
        return render(request, "annotation/rating/no_language.html", context)
    partitions = select_partition(request, permitted_partitions)
    partition = partitions.current
    context |= {
        **_build_assignment_context(rater, partition, school),
        "guides": get_level_guides(partition),
        "partitions": partitions,
    }
    return render(request, "annotation/rating/rate.html", context)


@require_POST
@login_not_required
def submit_answer(request: HttpRequest, assignment_id: int) -> HttpResponse:
    """Save the answer to the assignment `assignment_id`.

    A request from rating.js gets the pending assignments as an HTML fragment, or status 409 if
    the answer is stale. A plain form submission gets a redirect.
    """
    form = AnswerForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest("That is not an answer.", content_type="text/plain")
    if not isinstance(request.user, User):
        # The session expired after the page was loaded. The answer is saved at the next sign-in.
        store_pending_answer(request, assignment_id, form)
        return redirect_to_login(reverse("rate"))
    is_script_request = "X-Return-Assignments" in request.headers
    try:
        assignment = form.save(request.user, assignment_id)
    except StaleAnswerError as error:
        store_refused_answer(request, assignment_id, str(error), form.cleaned_data["note"])
        if is_script_request:
            return HttpResponse(str(error), status=HTTPStatus.CONFLICT, content_type="text/plain")
        return redirect(reverse("assignment", args=[assignment_id], query=request.GET))
    if is_script_request:
        school = School.get_current()
        partition = school.get_partition(assignment.text.partition)
        context = _build_assignment_context(request.user.rater, partition, school)
        return render(request, "annotation/rating/_pending_assignments.html", context)
    return redirect(_get_return_url(request))


@require_safe
def show_assignment(request: AuthenticatedRequest, assignment_id: int) -> HttpResponse:
    """Render an assignment with its stored answer, and the reason if an answer was refused."""
    assignments = request.user.rater.assignments.shared().select_related("text")
    assignment = get_object_or_404(assignments, pk=assignment_id)
    (history,) = attach_rating_history([assignment])
    refused_answer = pop_refused_answer(request, assignment_id)
    partition = School.get_current().get_partition(assignment.text.partition)
    context = {
        "history": history,
        "refused_answer": refused_answer,
        "note": (refused_answer["note"] if refused_answer else "") or history.note,
        "return_url": _get_return_url(request),
        "scale": partition.scale,
        "guides": get_level_guides(partition),
    }
    return render(request, "annotation/rating/assignment.html", context)


@require_safe
def redirect_to_previous_assignment(
    request: AuthenticatedRequest, assignment_id: int | None = None
) -> HttpResponse:
    """Redirect to the user's last answered assignment, before `assignment_id` if it is given.

    The search is limited to the partition of `assignment_id`, or else to the selected partition.
    """
    rater = request.user.rater
    if assignment := rater.assignments.filter(pk=assignment_id or 0).first():
        partition_key = assignment.text.partition
    else:
        permitted_partitions, _ = _get_rating_permissions(request.user, School.get_current())
        partition_key = select_partition(request, permitted_partitions).current.key
    assignments = (
        get_answered_assignments(rater)
        .filter(text__partition=partition_key)
        .exclude(status=Assignment.AssignmentStatus.IMPORTED)
    )
    if assignment_id:
        assignments = assignments.filter(pk__lt=assignment_id)
    previous_assignment = assignments.first()
    if previous_assignment is None:
        messages.info(request, "There is no earlier text.")
        return redirect("rate")
    return redirect("assignment", previous_assignment.pk)


@require_safe
def list_own_ratings(request: AuthenticatedRequest) -> HttpResponse:
    """Render one page of the user's answered assignments."""
    assignments = get_answered_assignments(request.user.rater)
    page = Paginator(assignments, ASSIGNMENTS_PER_PAGE).get_page(request.GET.get("page"))
    return render(
        request,
        "annotation/rating/history.html",
        {"page": page, "histories": attach_rating_history(list(page))},
    )


def _get_rating_permissions(user: User, school: School) -> tuple[list[Partition], list[str]]:
    """Return the partitions in use that `user` may rate, and the language names of the others."""
    partitions = get_partitions_in_use(user, school)
    permitted = [partition for partition in partitions if user.can_rate(partition.language)]
    missing_names = {
        partition.language.name for partition in partitions if partition not in permitted
    }
    return permitted, sorted(missing_names)


def _get_return_url(request: HttpRequest) -> str:
    """Return the URL of the page from which the user opened the assignment."""
    if page_number := request.GET.get(LIST_PAGE_PARAMETER):
        return reverse("own-ratings", query={"page": page_number})
    return reverse("rate")


def _build_assignment_context(
    rater: Rater, partition: Partition, school: School
) -> dict[str, object]:
    """Return the context of `_pending_assignments.html`, creating assignments as needed."""
    assignments = get_or_create_assignments(rater, partition, school)
    return {
        "assignments": assignments,
        "scale": partition.scale,
        "progress": compute_rating_progress(rater, partition),
    }
