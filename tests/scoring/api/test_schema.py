"""Schemathesis tests of every operation in the OpenAPI document, with valid and invalid input."""

import os
from collections import Counter

import hypothesis
import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from annotation.common import throttling
from tests.support.api_client import API_ROOT
from tests.support.factories import HARD_TEXT, add_scored_text

EXAMPLE_COUNT = int(os.environ.get("TEST_API_EXAMPLES", 25))
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


@pytest.fixture
def openapi_schema(db, worker, monkeypatch):
    add_scored_text(HARD_TEXT)
    # Disable rate limiting: a 429 conforms to the schema, so it would mask failures.
    monkeypatch.setattr(throttling.RateLimit, "consume", lambda limit, user: None)
    # Like Django's test client, keep the connection open: closing it ends the test's transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi(f"{API_ROOT}openapi.json", get_wsgi_application())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode), ids=str)
def test_responses_conform_to_openapi_schema(openapi_schema, api_client, mode):
    status_counts = Counter()
    for operation in (result.ok() for result in openapi_schema.get_all_operations()):

        @hypothesis.given(operation.as_strategy(generation_mode=mode))
        @hypothesis.settings(
            max_examples=EXAMPLE_COUNT, suppress_health_check=hypothesis.HealthCheck
        )
        def validate_case(case):
            response = case.call_and_validate(headers=api_client.headers, checks=CHECKS)
            status_counts[response.status_code] += 1

        validate_case()
    assert status_counts[200 if mode.is_positive else 422] > EXAMPLE_COUNT
