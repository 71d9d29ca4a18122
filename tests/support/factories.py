"""Factories for test data. The texts and labels are model-written, and measure no accuracy."""

import json

from annotation.ingestion.files import read_records
from annotation.ingestion.records import Record
from annotation.ingestion.sources.samples import load_sample_records
from annotation.models import Assignment, Rater, Text, User
from annotation.partitions import ENGLISH, Partition
from annotation.ratings.import_history import open_import
from annotation.ratings.imports import prepare_import
from annotation.ratings.storage import make_rating, save_ratings
from annotation.scales import CEFR
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.library.add_texts import add_records
from scoring.library.editing import update_text

CEFR_PARTITION = Partition(ENGLISH, CEFR)
SAMPLE_TEXTS = [record.text for record in load_sample_records()]
EASY_TEXT, MEDIUM_TEXT, HARD_TEXT = SAMPLE_TEXTS[0], SAMPLE_TEXTS[9], SAMPLE_TEXTS[16]
WORKSHEET_TEXT = (
    f"Name: ______\n\n{EASY_TEXT}\n\nQuestions\n1. Who is <b>Zanzibar</b>?\n2. Where is it?"
)
RUSSIAN_TEXT = (
    "Ёжик жил в старом лесу около реки. Каждое утро он шёл к воде и долго смотрел на облака. "
    "Люди, гулявшие по берегу, редко замечали его. Осенью он собирал яблоки, грибы, орехи и "
    "ягоды, а зимой спал в тёплой норе под корнями высокой сосны."
)


def get_sample_text(title):
    return next(record.text for record in load_sample_records() if record.title == title)


def search_titles(client, **query):
    """Return the titles that the library page lists for the parameters in `query`."""
    return [result.text.title for result in client.get("/", query).context["results"]]


def make_numbered_text(number):
    return f"This is text number {number}. {EASY_TEXT}"


def add_text(body=EASY_TEXT, *, added_by=None, is_private=False, **metadata):
    """Store a text and return it. `metadata` holds `Record` fields."""
    result = add_records([Record(body, **metadata)], added_by=added_by, is_private=is_private)
    return Text.objects.get(pk=result.text_ids[0])


def add_texts(count, **metadata):
    """Store `count` distinct texts, and return them in id order."""
    start = Text.objects.count()
    # The texts are near-duplicates, so without explicit groups they would all share one group.
    records = [
        Record(make_numbered_text(number), **{"group": f"text {number}", **metadata})
        for number in range(start, start + count)
    ]
    return list(Text.objects.filter(pk__in=add_records(records).text_ids).order_by("pk"))


def add_scored_text(body=EASY_TEXT, **metadata):
    """Store, analyse and score a text, and return it."""
    text = add_text(body, **metadata)
    analyse_unfinished_texts()
    return Text.objects.get(pk=text.pk)


def rate_text(text, rater, value, scale=CEFR):
    """Save a rating of `value` by the rater named `rater`, and refresh `text`."""
    save_ratings([make_rating(text.pk, Rater.objects.get_or_create_by_name(rater), scale, value)])
    text.refresh_from_db()


def add_rated_versions():
    """Store a text rated 1 and its correction rated 4, which `compute_checksum` conflates."""
    editor = User.objects.create_user("editor", None)
    text = add_text("It costs $5.", added_by=editor)
    rate_text(text, "one", 1)
    result = update_text(text.pk, Record("It costs £5."), CEFR_PARTITION, editor)
    version = Text.objects.get(pk=result.text_id)
    rate_text(version, "two", 4)
    return text, version


def assign_text(text, user):
    """Create a pending assignment of `text` to the rater of `user`."""
    return Assignment.objects.create(rater=user.rater, text=text)


def import_content(content, name="a.csv", scale=None):
    """Import the bytes `content` as the file `name`, and return the `RatingImport` and warnings."""
    records, labels, warnings = prepare_import(read_records(name, content), scale, name)
    with open_import(name) as rating_import:
        add_records(records, labels, scale=scale, rating_import=rating_import)
    return rating_import, warnings


def make_graded_rows(count=24, level_offset=1):
    """Return `count` import rows, each rated `level_offset` levels above its sample text."""
    return [
        {
            "id": f"t{number}",
            "text": f"{SAMPLE_TEXTS[number % 18]}\n\nThis is part {number}.",
            "value": min(7, 1 + number % 18 // 3 + level_offset),
        }
        for number in range(count)
    ]


def add_graded_texts(count=24, level_offset=1):
    """Store, rate and analyse the texts of `make_graded_rows`, and return them."""
    texts = []
    for row in make_graded_rows(count, level_offset):
        texts.append(add_text(row["text"]))
        rate_text(texts[-1], "head", row["value"])
    analyse_unfinished_texts()
    return texts


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
