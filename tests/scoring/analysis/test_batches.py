"""Tests of batch analysis: ordering, failures, expired claims and outdated results."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.ingestion.records import Record
from annotation.scales import CEFR
from scoring.analysis.batches import (
    WORKER_BATCH_WORD_COUNT,
    analyse_batch,
    analyse_unfinished_texts,
)
from scoring.analysis.status import count_texts_by_status
from scoring.engine.analyser import Analyser
from scoring.inference.predict import score_records
from scoring.jobs.leases import release_expired_claims
from scoring.library.add_texts import add_records
from scoring.models import Analysis, Job, Score, Worker
from scoring.worker.maintenance import requeue_outdated_results
from tests.support.factories import HARD_TEXT, add_scored_text, add_text, add_texts

pytestmark = pytest.mark.django_db


def test_analyse_batch_claims_urgent_text_first():
    add_texts(50)
    (urgent_text_id,) = add_records([Record(HARD_TEXT)], is_urgent=True).text_ids
    analyse_batch(Analysis.objects.all())
    assert Score.objects.get().text_id == urgent_text_id


def test_worker_batch_limits_count_of_short_texts():
    add_records([Record(f"Text {number}.") for number in range(50)])
    analyse_batch(Analysis.objects.all(), WORKER_BATCH_WORD_COUNT)
    assert 1 < Score.objects.count() < 10


def test_repeatedly_failing_text_is_marked_failed_without_blocking_others(monkeypatch):
    measure_documents = Analyser.measure_documents

    def measure_with_injected_failure(self, documents):
        if any(document.words[0].text == "Poison" for document in documents):
            raise ValueError("cannot parse")
        return measure_documents(self, documents)

    monkeypatch.setattr(Analyser, "measure_documents", measure_with_injected_failure)
    add_texts(2)
    failing_text = add_text(f"Poison. {HARD_TEXT}")
    analyse_unfinished_texts()

    assert count_texts_by_status() == {"texts": 3, "scored": 2, "pending": 0, "failed": 1}
    assert Analysis.objects.get(text=failing_text).error == "ValueError: cannot parse"


@pytest.mark.parametrize(
    ("heartbeat_age_seconds", "attempt_count", "expected_status"),
    [(1, 1, "running"), (60, 1, "pending"), (60, 3, "failed")],
)
def test_release_expired_claims_affects_only_expired_workers(
    heartbeat_age_seconds, attempt_count, expected_status
):
    add_text()
    Job.objects.create(kind="train")
    Worker.objects.create(
        name="other", seen_at=timezone.now() - timedelta(seconds=heartbeat_age_seconds)
    )
    for rows in (Analysis.objects, Job.objects):
        rows.update(status="running", claimed_by="other", attempt_count=attempt_count)
    release_expired_claims()
    assert Analysis.objects.get().status == Job.objects.get().status == expected_status


def test_outdated_analysis_is_requeued_and_keeps_its_score():
    add_scored_text()
    Analysis.objects.update(feature_version="0")
    requeue_outdated_results()
    assert (count_texts_by_status()["pending"], Score.objects.count()) == (1, 1)
    analyse_unfinished_texts()
    requeue_outdated_results()
    assert count_texts_by_status()["pending"] == 0


def test_outdated_scores_enqueue_rescore_job():
    add_scored_text()
    requeue_outdated_results()
    assert not Job.objects.exists()
    Score.objects.update(model_fingerprint="outdated")
    requeue_outdated_results()
    assert Job.objects.get().kind == "rescore"


def test_score_records_matches_stored_score(db):
    (result,) = score_records([Record(HARD_TEXT)], CEFR, print)
    assert result.value == pytest.approx(add_scored_text(HARD_TEXT).score.difficulty, abs=1e-9)
