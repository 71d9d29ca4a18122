"""Fills the database with a large synthetic library for the page benchmarks."""

import json
import random
from collections.abc import Sequence
from copy import copy
from pathlib import Path

from django.db import connection, models, transaction

from annotation.ingestion.records import Record
from annotation.models import Rater, Rating, Text
from annotation.ratings.consensus import update_consensus
from annotation.ratings.labels import Label
from annotation.ratings.storage import make_rating
from annotation.scales import CEFR, ESL
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.library.add_texts import add_records
from scoring.models import Analysis, Score, TextSpans, TopicEmbedding

MAX_ANALYSED_TEXT_COUNT = 500
RATED_FRACTION = 0.05
RATER_COUNT = 12
RATINGS_PER_TEXT = 3
LICENCES = ("CC BY 4.0", "CC BY-SA 4.0", "Public domain", "")
TAG_COUNT = 50
BATCH_SIZE = 5000


def seed_database(data_directory: str, text_count: int) -> None:
    """Add `text_count` copies of CLEAR excerpts, each with a unique suffix, and rate some.

    `RATED_FRACTION` of the texts get random ratings. Only the first `MAX_ANALYSED_TEXT_COUNT` are
    analysed; the rest get copies of their results, with random difficulties.
    """
    random.seed(0)
    with (Path(data_directory) / "english/clear.jsonl").open(encoding="utf-8") as lines:
        excerpts = random.sample(
            list(map(json.loads, lines)), min(text_count, MAX_ANALYSED_TEXT_COUNT)
        )
    records = [
        Record(
            f"{excerpts[index % len(excerpts)]['text']} Copy {index}.",
            title=excerpts[index % len(excerpts)]["title"],
            group=str(index % len(excerpts) // 3),
            licence=random.choice(LICENCES),
            tags=f"unit {random.randrange(TAG_COUNT)}",
        )
        for index in range(text_count)
    ]
    text_ids = add_records(records).text_ids

    rated_records = [
        record
        for record in records[: int(text_count * RATED_FRACTION)]
        for _ in range(RATINGS_PER_TEXT)
    ]
    labels = [
        Label(f"rater {rater}", ESL, random.choice(ESL.levels).value, is_blind=True)
        for _ in range(len(rated_records) // RATINGS_PER_TEXT)
        for rater in random.sample(range(RATER_COUNT), RATINGS_PER_TEXT)
    ]
    add_records(rated_records, labels)

    original_ids, copy_ids = text_ids[: len(excerpts)], text_ids[len(excerpts) :]
    analyse_unfinished_texts(pk__in=original_ids)
    Analysis.objects.exclude(pk__in=original_ids).delete()
    for model in (Analysis, Score, TextSpans, TopicEmbedding):
        _copy_rows(model, original_ids, copy_ids)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # Autovacuum would run within a few minutes.


def seed_raters(rater_count: int, ratings_per_rater: int, text_count: int) -> None:
    """Add `text_count` texts, and `rater_count` raters with `ratings_per_rater` ratings each."""
    rng = random.Random(0)
    texts = Text.objects.bulk_create(
        Text(title=f"Text {index}", body=f"Text {index}.", checksum=str(index), word_count=2)
        for index in range(text_count)
    )
    raters = Rater.objects.bulk_create(
        Rater(name=f"rater {index}", key=f"rater {index}") for index in range(rater_count)
    )
    Rating.objects.bulk_create(
        make_rating(text.pk, rater, CEFR, 1 + text.pk % 5 + rng.randrange(2), duration_seconds=30)
        for rater in raters
        for text in rng.sample(texts, ratings_per_rater)
    )
    update_consensus([text.pk for text in texts])


@transaction.atomic
def _copy_rows(
    model: type[models.Model], original_ids: Sequence[int], copy_ids: Sequence[int]
) -> None:
    """Create a `model` row for each of `copy_ids`, cycling over the rows of `original_ids`."""
    rows_by_text_id = {vars(row)["text_id"]: row for row in model._default_manager.all()}
    for start in range(0, len(copy_ids), BATCH_SIZE):
        new_rows = []
        for index, text_id in enumerate(copy_ids[start : start + BATCH_SIZE], start):
            if row := copy(rows_by_text_id.get(original_ids[index % len(original_ids)])):
                vars(row).update(id=None, text_id=text_id)
                if isinstance(row, Score):
                    row.difficulty = random.uniform(1, 6)
                    row.low, row.high = row.difficulty - 1, row.difficulty + 1
                new_rows.append(row)
        model._default_manager.bulk_create(new_rows)
