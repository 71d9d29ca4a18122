"""The library page: search results, their CSV export, filter suggestions and job progress."""

from django.core.paginator import Paginator
from django.db.models import Count, Model, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe
from django_htmx.http import trigger_client_event

from annotation.common import throttling
from annotation.common.http import build_download_response, get_site_url
from annotation.common.partition_selection import select_partition
from annotation.common.permissions import AuthenticatedRequest
from annotation.common.table_writers import serialize_csv
from annotation.models import Tag, Text
from scoring.forms.search import SearchForm
from scoring.jobs.activity import get_library_activity
from scoring.search.results import iter_search_result_rows, load_search_results

RESULTS_PER_PAGE = 20
MAX_SUGGESTION_COUNT = 200
# Filter suggestions are taken from this many of the newest texts.
MAX_SUGGESTION_TEXT_COUNT = 5000


@require_safe
def show_library(request: AuthenticatedRequest) -> HttpResponse:
    """Render the search form and one page of results from the selected partition."""
    user = request.user
    partitions = select_partition(request)
    scale = partitions.current.scale
    form = SearchForm(user, partitions.current, request.GET)
    search = form.build_search()
    page = Paginator(range(search.total_count), RESULTS_PER_PAGE).get_page(request.GET.get("page"))
    text_ids = search.get_text_ids(max(0, page.start_index() - 1), page.end_index())
    context = {
        "partitions": partitions,
        "form": form,
        "search": search,
        "level_counts": [(level, search.counts_by_level[level]) for level in scale.levels],
        "page": page,
        "results": load_search_results(user, text_ids, scale, search.query),
        "is_empty": not text_ids and not Text.objects.visible_to(user).exists(),
        "activity": get_library_activity(user),
    }
    return render(request, "scoring/library/library.html", context)


@require_safe
def download_search_results(request: AuthenticatedRequest) -> HttpResponse:
    """Return every result of the search in the query string as a CSV file."""
    throttling.EXPORT_RATE_LIMIT.consume(request.user)
    partition = select_partition(request).current
    form = SearchForm(request.user, partition, request.GET)
    if not form.is_valid():
        return redirect(reverse("library", query=request.GET))
    search = form.build_search()
    site_url = get_site_url(request)
    text_ids = search.get_text_ids(0, search.total_count)
    rows = iter_search_result_rows(request.user, text_ids, partition.scale, site_url)
    return build_download_response("texts.csv", serialize_csv(rows))


@require_safe
def show_filter_suggestions(request: AuthenticatedRequest) -> HttpResponse:
    """Render the most frequent tags and licences as `<datalist>` elements.

    The library page requests them only when the user opens the filters.
    """
    partition = select_partition(request).current
    visible_texts = Text.objects.visible_to(request.user).filter(partition=partition.key)
    texts = Text.objects.filter(pk__in=visible_texts.order_by("-pk")[:MAX_SUGGESTION_TEXT_COUNT])
    tags = Tag.objects.filter(text__in=texts).values_list("name", flat=True)
    licences = texts.exclude(short_licence="").values_list("short_licence", flat=True)
    context = {
        "tags": _get_most_frequent_values(tags),
        "licences": _get_most_frequent_values(licences),
    }
    return render(request, "scoring/library/_suggestions.html", context)


@require_safe
def show_activity(request: AuthenticatedRequest) -> HttpResponse:
    """Render the progress notice, which htmx polls while work is unfinished.

    The last response triggers the `library-changed` event, which reloads the search results.
    """
    activity = get_library_activity(request.user)
    response = render(request, "scoring/library/_activity.html", {"activity": activity})
    return response if activity.is_busy else trigger_client_event(response, "library-changed")


def _get_most_frequent_values(values: QuerySet[Model, str]) -> list[str]:
    """Return the `MAX_SUGGESTION_COUNT` most frequent of `values`, in alphabetical order."""
    by_frequency = values.alias(frequency=Count("pk")).order_by("-frequency")
    return sorted(by_frequency[:MAX_SUGGESTION_COUNT])
