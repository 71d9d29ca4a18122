"""Tests for the scoring endpoints and the score client."""

import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from annotation.models import Text
from scoring import tasks
from scoring.api import score_client
from scoring.models import ScoreRequest, Worker
from scoring.models.jobs import SCORE_REQUEST_TIMEOUT
from scoring.worker import score_requests
from scoring.worker.maintenance import run_maintenance
from tests.support.factories import EASY_TEXT, HARD_TEXT, WORKSHEET_TEXT, add_texts, write_jsonl


def test_score_batch_matches_score_command(api_client, worker, tmp_path):
    rows = [
        {"id": "a", "text": HARD_TEXT, "title": "Hard"},
        {"id": 7, "text": EASY_TEXT},
        {"id": "7", "text": "Welcome!"},
        {"id": "worksheet", "text": WORKSHEET_TEXT},
        {"id": "empty", "text": " "},
    ]
    stdout = StringIO()
    path = write_jsonl(tmp_path / "texts.jsonl", rows)
    call_command("score", path, "--format=jsonl", "--scale=cefr", stdout=stdout)
    results = api_client.post("score/batch", texts=rows, scale="cefr").json()["results"]
    assert results == [json.loads(line) for line in stdout.getvalue().splitlines()]
    assert results[0]["value"] > results[1]["value"]
    assert results[2]["reason"]


def test_score_text_returns_result_and_stores_nothing(api_client, worker):
    result = api_client.post("score", text=EASY_TEXT).json()
    assert result["id"] == 1
    assert result["low"] < result["value"] < result["high"]
    assert not Text.objects.exists()
    assert not ScoreRequest.objects.exists()


def test_score_text_returns_503_without_worker(api_client):
    response = api_client.post("score", text=EASY_TEXT)
    assert (response.status_code, response.json()) == (
        503,
        {"detail": score_client.NO_WORKER_MESSAGE},
    )
    assert response["Retry-After"]


def test_score_text_stops_polling_when_worker_exits(api_client, idle_worker, monkeypatch):
    monkeypatch.setattr(score_client, "enqueue_scoring", Worker.objects.all().delete)
    assert api_client.post("score", text=EASY_TEXT).json() == {
        "detail": score_client.NO_WORKER_MESSAGE
    }
    assert not ScoreRequest.objects.exists()


def test_score_text_times_out_when_worker_does_not_respond(api_client, idle_worker, monkeypatch):
    monkeypatch.setattr(score_client, "SCORE_REQUEST_TIMEOUT", timedelta(seconds=0.1))
    assert api_client.post("score", text=EASY_TEXT).json() == {
        "detail": score_client.TIMEOUT_MESSAGE
    }
    assert not ScoreRequest.objects.exists()


def test_score_text_enqueues_again_after_lost_message(api_client, idle_worker, monkeypatch):
    enqueue_stubs = iter([lambda: None, score_requests.process_score_requests])
    monkeypatch.setattr(score_client, "POLLS_PER_RESEND", 2)
    monkeypatch.setattr(score_client, "enqueue_scoring", lambda: next(enqueue_stubs)())
    assert api_client.post("score", text=EASY_TEXT).status_code == 200


def test_score_text_reports_worker_failure(api_client, worker, monkeypatch):
    def raise_error(*args):
        raise RuntimeError("injected score_records failure")

    monkeypatch.setattr(score_requests, "score_records", raise_error)
    assert api_client.post("score", text=EASY_TEXT).json() == {
        "detail": score_client.WORKER_FAILED_MESSAGE
    }


def test_score_text_limits_concurrent_requests(api_client, idle_worker, monkeypatch):
    rejections = []

    def send_nested_request():
        if (response := api_client.post("score", text=EASY_TEXT)).status_code == 429:
            rejections.append((ScoreRequest.objects.count(), response["Retry-After"]))
            score_requests.process_score_requests()

    monkeypatch.setattr(score_client, "enqueue_scoring", send_nested_request)
    assert api_client.post("score", text=EASY_TEXT).status_code == 200
    assert rejections == [(score_client.MAX_CONCURRENT_REQUEST_COUNT, "1")]


def test_worker_prioritizes_score_request_and_clears_its_texts(db):
    add_texts(40)
    ScoreRequest.objects.create(texts=[[EASY_TEXT, ""]])
    tasks.analyse_pending_texts()
    (row,) = ScoreRequest.objects.values()
    assert row["results"]
    assert EASY_TEXT[:12] not in str(row)
    assert Text.objects.filter(score=None).exists()


def test_run_maintenance_deletes_expired_score_requests(db):
    ScoreRequest.objects.create(
        texts=[[EASY_TEXT, ""]], created_at=timezone.now() - 2 * SCORE_REQUEST_TIMEOUT
    )
    recent_request = ScoreRequest.objects.create(texts=[[HARD_TEXT, ""]])
    run_maintenance()
    assert list(ScoreRequest.objects.all()) == [recent_request]


@pytest.mark.parametrize(
    ("texts", "expected_status"),
    [([], 422), ([{"text": "a"}] * 101, 422), ([{"text": "word " * 30_000}] * 2, 413)],
    ids=["none", "too many texts", "too many words"],
)
def test_score_batch_enforces_size_limits(api_client, texts, expected_status):
    assert api_client.post("score/batch", texts=texts).status_code == expected_status
