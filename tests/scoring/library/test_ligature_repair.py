"""Tests for restoring the ligatures of stored OneStopEnglish texts."""

import pytest

from annotation.ingestion.readers.onestopenglish import COLLECTION_NAME, read_corpus_archive
from annotation.ingestion.records import Record
from annotation.models import Text
from annotation.ratings.labels import Label
from annotation.scales import CEFR
from benchmarks.harness.documents import make_zip
from scoring.library.add_texts import add_records
from scoring.models import Analysis, WorkStatus
from scoring.worker.maintenance import requeue_outdated_results
from tests.support.corpus_archive import CORPUS_DIRECTORY, make_article_csv

pytestmark = pytest.mark.django_db

DAMAGED_BODY = "The rst day at school was dif cult."
REPAIRED_BODY = "The first day at school was difficult."
DAMAGED_RECORD = Record(DAMAGED_BODY, collection=COLLECTION_NAME)


def download_article():
    archive = make_zip({f"{CORPUS_DIRECTORY}/School.csv": make_article_csv([DAMAGED_BODY])})
    return add_records(read_corpus_archive(archive))


def test_worker_start_repairs_text_in_place_and_keeps_its_rating():
    (text_id,) = add_records([DAMAGED_RECORD], [Label("Zoë", CEFR, 3, True)]).text_ids
    Analysis.objects.update(status=WorkStatus.FAILED)
    requeue_outdated_results()
    text = Text.objects.get()
    assert (text.pk, text.body, text.ratings.get().value) == (text_id, REPAIRED_BODY, 3)
    assert text.analysis.status != WorkStatus.FAILED
    assert download_article().text_ids == [text_id]


def test_worker_start_keeps_texts_of_other_collections():
    add_records([Record(DAMAGED_BODY)])
    requeue_outdated_results()
    assert Text.objects.get().body == DAMAGED_BODY


def test_worker_start_keeps_damaged_text_whose_repair_is_already_stored():
    add_records([DAMAGED_RECORD])
    download_article()
    requeue_outdated_results()
    assert set(Text.objects.values_list("body", flat=True)) == {DAMAGED_BODY, REPAIRED_BODY}
