"""Exports the ratings in the formats that the importer reads."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from django.db.models import Max, Q

from annotation.common.table_writers import serialize_csv, serialize_xlsx
from annotation.ingestion.table_types import Row
from annotation.models import Rating, Text
from annotation.partitions import PARTITIONS
from annotation.ratings.pseudonyms import generate_pseudonyms
from annotation.scales import SCALES, Scale

COLUMNS = (
    "id",
    "title",
    "level",
    "value",
    "scale",
    "rater",
    "blind",
    "group",
    "collection",
    "author",
    "url",
    "licence",
    "language",
    "text",
    "moderated_value",
)
NUMERIC_COLUMNS = ("value", "moderated_value")
# Removes the rounding error of converting a difficulty to a value.
DECIMAL_COUNT = 9
# A text imported without an id has its file name as `source_id`, which may contain a rater's name.
FILE_NAME_PATTERN = re.compile(r"\.[a-z]{2,8}(?::\d+)?$", re.IGNORECASE)


def _serialize_jsonl(rows: Iterable[Row]) -> bytes:
    header, *records = rows
    lines = (json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False) for row in records)
    return "".join(line + "\n" for line in lines).encode()


EXPORT_WRITERS: dict[str, Callable[[Iterable[Row]], bytes]] = {
    "csv": serialize_csv,
    "xlsx": serialize_xlsx,
    "jsonl": _serialize_jsonl,
}


def export_ratings(file_format: str, *, anonymous: bool) -> bytes:
    """Return the ratings of shared texts in `file_format`, a key of `EXPORT_WRITERS`.

    If `anonymous` is true, rater names are replaced with pseudonyms.
    """
    return EXPORT_WRITERS[file_format](_iter_rows(anonymous))


def _iter_rows(anonymous: bool) -> Iterator[Row]:
    """Yield the header row, then one row per exported rating or unrated, moderated text."""
    yield COLUMNS
    pseudonyms = generate_pseudonyms() if anonymous else {}
    # Export the current ratings, and the replaced blind ratings that the agreement statistics use.
    latest_blind = (
        Rating.objects.filter(is_blind=True).values("rater", "text").annotate(last=Max("pk"))
    )
    ratings = Rating.objects.filter(Q(is_current=True) | Q(pk__in=latest_blind.values("last")))
    shared_ratings = ratings.not_withdrawn().filter(text__in=Text.objects.shared())
    ordered_ratings = shared_ratings.select_related("text", "rater").order_by(
        "text", "is_current", "pk"
    )
    for rating in ordered_ratings.iterator():
        rating_cells = {
            "level": rating.level.name,
            "value": rating.value,
            "rater": pseudonyms[rating.rater_id] if anonymous else rating.rater.name,
            "blind": "yes" if rating.is_blind else "no",
        }
        yield _make_row(rating.text, SCALES[rating.scale], rating_cells, anonymous)
    moderated_texts = Text.objects.shared().filter(moderated_difficulty__isnull=False)
    for text in moderated_texts.exclude(pk__in=shared_ratings.values("text")).order_by("pk"):
        yield _make_row(text, PARTITIONS[text.partition].scale, {}, anonymous)


def _make_row(text: Text, scale: Scale, rating_cells: Mapping[str, object], anonymous: bool) -> Row:
    """Return the row of `text`. `rating_cells` is empty if it has only a moderated level."""
    source_id = "" if anonymous and FILE_NAME_PATTERN.search(text.source_id) else text.source_id
    cells = {
        "id": source_id or str(text.pk),
        "title": text.title,
        "scale": scale.key,
        "group": text.group,
        "collection": text.collection,
        "author": text.author,
        "url": text.url,
        "licence": text.licence,
        "language": text.language.code,
        "text": text.body,
        **rating_cells,
    }
    if text.moderated_difficulty is not None:
        cells["moderated_value"] = round(scale.to_value(text.moderated_difficulty), DECIMAL_COUNT)
    return [cells.get(column, None if column in NUMERIC_COLUMNS else "") for column in COLUMNS]
