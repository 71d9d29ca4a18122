"""A short run of the load benchmark."""

import pytest

from benchmarks.load import TEACHER_COUNT, simulate_load


# Only SQLite, whose single writer causes more contention. `benchmarks.load` also runs PostgreSQL.
@pytest.mark.services
@pytest.mark.parametrize("stack_installation", ["sqlite"], indirect=True)
def test_concurrent_teachers_cause_no_errors_or_lost_writes(stack_installation):
    result = simulate_load(stack_installation, duration_seconds=2, library_size=30, worker_count=1)
    assert (result.error_count, result.lost_write_count) == (0, 0)
    assert result.rating_count >= 3 * TEACHER_COUNT
    assert result.upload_count >= TEACHER_COUNT
    assert stack_installation.count_rows("annotation_rating") == result.rating_count
