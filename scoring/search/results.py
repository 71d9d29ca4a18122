"""Loads the texts of a result list, with their levels and snippets, for pages and CSV export."""

from collections.abc import Iterator, Sequence
from itertools import batched
from typing import Any, NamedTuple

from django.db.models.functions import Left

from annotation.ingestion.table_types import Row
from annotation.models import Text, User
from annotation.ratings.blindness import find_hidden_text_ids, record_list_exposures
from annotation.scales import Scale
from scoring.inference.effective_level import AssignedLevel, get_assigned_levels
from scoring.search.full_text import KeywordQuery
from scoring.search.snippets import build_snippet

EXCERPT_LENGTH = 400
EXPORT_BATCH_SIZE = 900
# No column is named "level" or "text", so an exported estimate cannot be imported as a rating.
CSV_COLUMNS = (
    "title",
    "library level",
    "level given by",
    "words",
    "tags",
    "author",
    "source",
    "licence",
    "page",
)
HIDDEN_LEVEL_SOURCE = "hidden until you rate it"


class SearchResult(NamedTuple):
    text: Text
    assigned_level: AssignedLevel | None  # None if `is_level_hidden`
    snippet: str
    is_level_hidden: bool


def load_search_results(
    user: User, text_ids: Sequence[int], scale: Scale, query: KeywordQuery | None = None
) -> list[SearchResult]:
    """Return a result for each of `text_ids` that `user` may see, in the same order.

    With a `query`, the snippet shows the first match; otherwise it is the start of the body.
    A text that awaits a blind rating by `user` has no level. Records a level exposure for each
    text that has a level and that `user` has already answered.
    """
    deferred_fields = ["analysis__features", "analysis__embedding"]
    if not query:
        deferred_fields.append("body")
    texts_by_id: dict[int, Any] = (
        Text.objects.visible_to(user)
        .select_related("score", "analysis")
        .prefetch_related("tags")
        .defer(*deferred_fields)
        .annotate(excerpt=Left("body", EXCERPT_LENGTH))
        .in_bulk(text_ids)
    )
    texts = [texts_by_id[text_id] for text_id in text_ids if text_id in texts_by_id]
    hidden_ids = find_hidden_text_ids(user.rater_id)
    results = [
        SearchResult(
            text,
            None if text.pk in hidden_ids else next(iter(get_assigned_levels(text, scale)), None),
            build_snippet(text, query) if query else text.excerpt,
            is_level_hidden=text.pk in hidden_ids,
        )
        for text in texts
    ]
    record_list_exposures(
        user.rater_id, [result.text.pk for result in results if result.assigned_level]
    )
    return results


def iter_search_result_rows(
    user: User, text_ids: Sequence[int], scale: Scale, site_url: str
) -> Iterator[Row]:
    """Yield the CSV header and a row per text. `site_url` is the prefix of the page URLs."""
    yield CSV_COLUMNS
    for batch in batched(text_ids, EXPORT_BATCH_SIZE, strict=False):
        for text, assigned_level, _, is_level_hidden in load_search_results(user, batch, scale):
            level_source = assigned_level.source if assigned_level else ""
            yield (
                text.title,
                assigned_level.level.name if assigned_level else "",
                HIDDEN_LEVEL_SOURCE if is_level_hidden else level_source,
                text.analysis.word_count or text.word_count,
                ", ".join(str(tag) for tag in text.tags.all()),
                text.author,
                text.url,
                text.licence,
                site_url + text.get_absolute_url(),
            )
