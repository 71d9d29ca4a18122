"""Database fixtures for the backup tests."""

import pytest
from django.core.management import call_command
from django.db import connection

from scoring.search import full_text
from tests.fixtures import V1_BACKUP


@pytest.fixture
def empty_database(transactional_db):
    """Allow real transactions. Afterwards, clear the full-text table, which `flush` skips."""
    yield
    connection.cursor().execute(f"DELETE FROM {full_text.FULL_TEXT_TABLE}")


@pytest.fixture
def restored_database(empty_database):
    """Restore `V1_BACKUP` into the test database."""
    call_command("restore", V1_BACKUP)
