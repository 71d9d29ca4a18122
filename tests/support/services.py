"""Runs the database tests on temporary PostgreSQL and Redis servers.

    python -m tests.support.services [PYTEST ARGUMENTS]

The module is also the pytest plugin that selects those tests.
"""

import os
import subprocess
import sys

import pytest

from benchmarks.harness.services import Postgres, Redis, build_service_environment

# Node id substrings of slow, CPU-bound tests whose queries other tests already cover.
EXCLUDED_NODE_ID_PARTS = (
    "test_evaluate.py",
    "comparison/",
    "reports/",
    "test_assignments_overlap_between_raters_in_large_library",
    "views/test_study.py",
)


def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    """Select the database tests and the `services` tests, except `EXCLUDED_NODE_ID_PARTS`."""
    items[:] = [
        item
        for item in items
        if item.get_closest_marker("django_db")
        or item.get_closest_marker("services")
        or {"db", "transactional_db"} & set(item.fixturenames)
        if not any(part in item.nodeid for part in EXCLUDED_NODE_ID_PARTS)
    ]


def main() -> int:
    with Postgres() as postgres, Redis() as broker:
        environment = {
            f"TEST_{name}": url for name, url in build_service_environment(postgres, broker).items()
        }
        command = [sys.executable, "-m", "pytest", "-p", "tests.support.services", *sys.argv[1:]]
        return subprocess.call(command, env=os.environ | environment)


if __name__ == "__main__":
    sys.exit(main())
