"""Tests of recovery from timeouts, database outages, clock skew and an unresponsive broker."""

import sqlite3
import subprocess
import sys
import threading
import time
from datetime import timedelta

import psycopg
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection
from django.utils import timezone

from scoring.analysis import batches
from scoring.analysis.batches import analyse_unfinished_texts, compute_timeout_seconds
from scoring.analysis.status import count_texts_by_status
from scoring.engine.analyser import Analyser
from scoring.jobs import retry
from scoring.jobs.dispatch import enqueue_analysis
from scoring.jobs.leases import CURRENT_WORKER_NAME, release_expired_claims, renew_lease
from scoring.models import Analysis, Job, Worker
from scoring.worker import runner
from tests.support.factories import HARD_TEXT, add_text, add_texts

pytestmark = pytest.mark.django_db


def make_operational_error(cause):
    """Wrap the driver exception `cause` as Django does."""
    error = OperationalError(str(cause))
    error.__cause__ = cause
    return error


def inject_failure(monkeypatch, trigger_failure):
    """Call `trigger_failure` whenever a batch contains a text that starts with "Poison"."""
    measure_documents = Analyser.measure_documents

    def measure_with_injected_failure(self, documents):
        if any(document.words[0].text == "Poison" for document in documents):
            trigger_failure()
        return measure_documents(self, documents)

    monkeypatch.setattr(Analyser, "measure_documents", measure_with_injected_failure)


@pytest.fixture
def inject_transient_errors(monkeypatch):
    """Return a decorator that raises transient errors more than `MAX_ATTEMPT_COUNT` times."""
    monkeypatch.setattr(retry, "RETRY_INTERVAL_SECONDS", 0)
    monkeypatch.setattr(
        connection, "close", lambda: None
    )  # Closing would end the test transaction.
    failures = [
        make_operational_error(psycopg.errors.AdminShutdown()),
        make_operational_error(psycopg.OperationalError()),
    ] * 2

    def wrap_function(function):
        def call_with_injected_errors(*arguments):
            if failures:
                raise failures.pop()
            return function(*arguments)

        return call_with_injected_errors

    return wrap_function


def test_timed_out_text_is_marked_failed_without_blocking_others(monkeypatch):
    hanging_text = add_text(f"Poison. {HARD_TEXT}")
    Analysis.objects.update(attempt_count=1)  # A retried text gets its own batch.
    add_texts(2)
    monkeypatch.setattr(
        batches,
        "compute_timeout_seconds",
        lambda character_count, _: 0.3 if character_count == len(hanging_text.body) else 60,
    )
    inject_failure(monkeypatch, lambda: time.sleep(60))
    analyse_unfinished_texts()
    assert count_texts_by_status() == {"texts": 3, "scored": 2, "pending": 0, "failed": 1}
    assert "still not finished" in Analysis.objects.get(text=hanging_text).error


def test_enforce_timeout_exits_process_in_uninterruptible_code():
    script = """if True:
        import itertools
        from scoring.jobs import timeouts
        timeouts.GRACE_PERIOD_SECONDS = 0.1
        with timeouts.enforce_timeout(0.1):
            sum(itertools.repeat(0))"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=30)
    assert result.returncode == 1
    assert result.stderr.startswith(b"Timeout")


def test_compute_timeout_seconds_grows_with_text_length():
    assert compute_timeout_seconds(100, "spacy") < 120
    assert compute_timeout_seconds(1_200_000, "spacy") > 1000


def test_error_with_unprintable_characters_is_stored(monkeypatch):
    # pytest-xdist cannot serialize a captured log that contains a lone surrogate.
    monkeypatch.setattr(batches.logger, "disabled", True)

    def trigger_failure():
        raise ValueError("\0\ud800" * 10_000)

    inject_failure(monkeypatch, trigger_failure)
    add_text(f"Poison. {HARD_TEXT}")
    analyse_unfinished_texts()
    assert Analysis.objects.get(status="failed").error.strip() == "ValueError:"


def test_missing_models_do_not_block_other_languages(monkeypatch):
    load_analyser = batches.load_analyser

    def load_english_analyser(language_code):
        if language_code != "en":
            raise ImproperlyConfigured("A model could not be downloaded.")
        return load_analyser(language_code)

    monkeypatch.setattr(batches, "load_analyser", load_english_analyser)
    russian_text = add_text("Мама мыла раму. " * 10, language="ru")
    add_text()
    with pytest.raises(ImproperlyConfigured):
        analyse_unfinished_texts()
    assert count_texts_by_status()["scored"] == 1
    assert Analysis.objects.get(status="pending", attempt_count=0).text == russian_text


def test_transient_error_does_not_count_as_analysis_attempt(monkeypatch, inject_transient_errors):
    monkeypatch.setattr(
        batches, "save_analysis_results", inject_transient_errors(batches.save_analysis_results)
    )
    add_text()
    analyse_unfinished_texts()
    assert list(Analysis.objects.values_list("status", "attempt_count")) == [("done", 1)]


def test_transient_error_does_not_fail_job(monkeypatch, inject_transient_errors):
    monkeypatch.setitem(
        runner.JOB_HANDLERS, "rescore", inject_transient_errors(lambda job, report_progress: 7)
    )
    runner.run_job(Job.objects.create(kind="rescore").pk)
    assert list(Job.objects.values_list("status", "attempt_count", "result")) == [("done", 1, 7)]


def test_is_transient_error_is_false_for_permanent_errors():
    with pytest.raises(sqlite3.OperationalError) as exception_info:
        sqlite3.connect(":memory:").execute("SELECT * FROM missing_table")
    for cause in (exception_info.value, psycopg.errors.ProgramLimitExceeded()):
        assert not retry.is_transient_error(make_operational_error(cause))


@pytest.mark.parametrize("first_operation", [renew_lease, release_expired_claims])
def test_claims_survive_shared_database_outage(first_operation):
    add_text()
    Analysis.objects.update(status="running", claimed_by="other", attempt_count=3)
    for name in (CURRENT_WORKER_NAME, "other"):
        Worker.objects.create(name=name, seen_at=timezone.now() - timedelta(minutes=5))
    first_operation()
    release_expired_claims()
    assert Analysis.objects.get().status == "running"


def test_leases_ignore_local_clock_skew(monkeypatch):
    add_text()
    Analysis.objects.update(status="running", claimed_by=CURRENT_WORKER_NAME, attempt_count=1)
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now - timedelta(hours=1))
    renew_lease()
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(hours=1))
    release_expired_claims()
    assert Analysis.objects.get().status == "running"


def test_enqueue_analysis_does_not_wait_for_unresponsive_broker(
    monkeypatch, django_capture_on_commit_callbacks
):
    broker_response, completed_sends = threading.Event(), []
    monkeypatch.setattr(
        "celery.Celery.send_task",
        lambda *_, **options: completed_sends.append(broker_response.wait(30)),
    )
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(50):
            enqueue_analysis()
    assert not completed_sends
    broker_response.set()
