"""Tests for the OneStopEnglish corpus reader."""

import pytest

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.readers.onestopenglish import read_corpus_archive
from benchmarks.harness.documents import make_zip
from tests.annotation.ingestion.helpers import read_single_record
from tests.support.corpus_archive import CORPUS_DIRECTORY, make_article_csv


def test_read_corpus_archive_returns_record_per_level_with_shared_metadata():
    rows = [("One\nTwo", "Three", "Four"), ("Five", "", "Six")]
    records = read_corpus_archive(
        make_zip({f"{CORPUS_DIRECTORY}/WNL Big Cats.csv": make_article_csv(*rows)})
    )
    assert [(record.text, record.publisher_difficulty) for record in records] == [
        ("One Two\n\nFive", 3),
        ("Three", 4),
        ("Four\n\nSix", 5),
    ]
    assert {
        (record.title, record.group, record.licence, record.level, record.value)
        for record in records
    } == {("Big Cats", "wnl-big-cats", "CC BY-SA 4.0", "", "")}


def test_read_corpus_archive_restores_truncated_characters():
    corrupt_csv = make_article_csv(["\x1cThe cafe\x01\x19s shut\x1d \x13 El Nin\x03o"])
    (record,) = read_corpus_archive(make_zip({f"{CORPUS_DIRECTORY}/a.csv": corrupt_csv}))
    assert record.text == "“The café’s shut” – El Niño"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"<html>", "not a readable ZIP"),
        (make_zip({"notes.txt": "Hello"}), "not the OneStopEnglish"),
        (make_zip({f"{CORPUS_DIRECTORY}/a.csv": bytes(30 * 2**20)}), "unpacks to far more"),
    ],
    ids=["not a zip", "unrelated zip", "too large"],
)
def test_read_corpus_archive_rejects_invalid_archive(data, message):
    with pytest.raises(IngestionError, match=message):
        read_corpus_archive(data)


@pytest.mark.parametrize(
    ("collection", "expected"), [("OneStopEnglish", "My first day."), ("Gaps", "My rst day.")]
)
def test_read_file_restores_ligatures_in_export_of_the_corpus(collection, expected):
    record = read_single_record("a.csv", f"text,collection\nMy rst day.,{collection}".encode())
    assert record.text == expected
