"""API client and worker fixtures."""

from datetime import timedelta

import pytest
from django.utils import timezone

from scoring.api import score_client
from scoring.models import Worker
from scoring.worker.score_requests import process_score_requests
from tests.support.api_client import ApiClient


@pytest.fixture
def api_client(teacher_client):
    return ApiClient(teacher_client.user)


@pytest.fixture
def idle_worker(db):
    """Register a live worker that never processes a request."""
    return Worker.objects.create(name="idle", seen_at=timezone.now() + timedelta(hours=1))


@pytest.fixture
def worker(idle_worker, monkeypatch):
    """Process score requests synchronously, in this process, when they are enqueued."""
    monkeypatch.setattr(score_client, "enqueue_scoring", process_score_requests)
