"""Tests of the worker subprocesses that a large import starts."""

import os

import pytest

from benchmarks.harness.installation import wait_until
from tests.support.factories import HARD_TEXT, write_jsonl

pytestmark = pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="There is no idle core.")


def test_large_import_starts_subprocess_that_exits_with_parent(installation, tmp_path):
    rows = [{"text": f"{HARD_TEXT} Number {number}."} for number in range(600)]
    installation.run("setup")
    import_process = installation.start("import", write_jsonl(tmp_path / "big.jsonl", rows))
    claiming_workers_sql = (
        "(SELECT DISTINCT claimed_by FROM scoring_analysis WHERE status = 'done') AS c"
    )
    wait_until(lambda: installation.count_rows(claiming_workers_sql) >= 2)

    import_process.kill()

    # The killed process cannot delete its `Worker` row, but its subprocesses delete theirs.
    wait_until(lambda: installation.count_rows("scoring_worker") == 1)
    assert installation.get_status()["pending"] > 0
