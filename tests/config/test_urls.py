"""Tests of the health check."""

import pytest
from django.db import InterfaceError, OperationalError, connection


@pytest.mark.parametrize("error_class", [InterfaceError, OperationalError])
def test_health_check_fails_while_open_connection_cannot_run_query(client, db, error_class):
    def raise_error(*arguments):
        raise error_class("the connection is closed")

    with connection.execute_wrapper(raise_error):
        assert client.get("/healthz").status_code == 503
    assert client.get("/healthz").status_code == 200
