"""Tests for row locks on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from annotation.models import Rater, School, Severity
from annotation.partitions import ENGLISH_PARTITION
from annotation.ratings.assignment import get_or_create_assignments


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has no row locks.")
@pytest.mark.django_db(transaction=True)
def test_assignment_lock_does_not_block_severity_insert():
    rater = Rater.objects.get_or_create_by_name("one")

    def save_severity():
        try:
            connection.cursor().execute("SET lock_timeout = '2s'")
            Severity.objects.create(rater=rater, partition=ENGLISH_PARTITION.key, value=1)
        finally:
            connection.close()

    with transaction.atomic(), ThreadPoolExecutor(1) as pool:
        get_or_create_assignments(rater, ENGLISH_PARTITION, School.get_current())
        pool.submit(save_severity).result()
    assert Severity.objects.count() == 1
