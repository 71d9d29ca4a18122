"""Tests of the content security policy and cache headers."""

import pytest

EXPECTED_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


@pytest.mark.django_db
@pytest.mark.parametrize("path", ["/", "/healthz", "/api/v1/texts", "/missing/"])
def test_dynamic_response_has_content_security_policy_and_is_not_cached(client, path):
    response = client.get(path)
    assert response["Content-Security-Policy"] == EXPECTED_POLICY
    assert "no-store" in response["Cache-Control"]


def test_static_file_is_cacheable(client):
    response = client.get("/static/css/base.css")
    assert response.status_code == 200
    assert "no-store" not in response["Cache-Control"]
