"""Fixtures that run real processes on each stack: SQLite alone, and PostgreSQL with Redis."""

import os
from contextlib import ExitStack

import pytest

from benchmarks.harness.installation import Installation
from benchmarks.harness.services import (
    ARE_SERVICES_INSTALLED,
    NOT_INSTALLED_MESSAGE,
    Postgres,
    Redis,
    build_service_environment,
)


@pytest.fixture(scope="session")
def services():
    """Yield running PostgreSQL and Redis servers. If they are missing, skip, or fail in CI."""
    if not ARE_SERVICES_INSTALLED:
        if os.environ.get("CI"):
            pytest.fail(NOT_INSTALLED_MESSAGE)
        pytest.skip(NOT_INSTALLED_MESSAGE)
    with Postgres() as postgres, Redis() as broker:
        yield postgres, broker


@pytest.fixture
def make_installation(tmp_path):
    """Yield a factory for installations with separate data directories and secret keys."""
    with ExitStack() as exit_stack:
        yield lambda name, **environment: exit_stack.enter_context(
            Installation(tmp_path / name, **environment)
        )


@pytest.fixture(
    params=[pytest.param(stack, marks=pytest.mark.services) for stack in ("sqlite", "postgresql")]
)
def stack_installation(request, make_installation):
    """Return an `Installation` on each stack (combination of database and broker)."""
    if request.param == "sqlite":
        return make_installation("data")
    return make_installation(
        "data", **build_service_environment(*request.getfixturevalue("services"))
    )
