"""Fault injection tests: crashes of the worker, the server, the database and the broker."""

import os
import signal
import time
from functools import partial

import pytest

from benchmarks.harness.installation import wait_until
from benchmarks.harness.services import build_service_environment, find_free_port
from benchmarks.harness.teachers import (
    NO_RESPONSE_STATUS,
    SimulatedTeacher,
    count_unscored_texts,
    create_teachers,
    find_lost_or_duplicated_writes,
    run_teachers,
    write_generated_texts,
)

RECOVERY_TIMEOUT_SECONDS = 60
RUNNING_ANALYSES_SQL = "scoring_analysis WHERE status = 'running'"
ATTEMPT_COUNT_COLUMN = "attempts"  # The stored name of `Analysis.attempt_count`.


def restart_service(service):
    service.stop()
    time.sleep(2)  # Long enough for the current batch to finish during the outage.
    service.start()


def kill_worker(installation):
    """Wait until a worker claims an analysis, and kill it by the process id in its name."""
    ((worker_name,),) = wait_until(
        lambda: installation.query(f"SELECT DISTINCT claimed_by FROM {RUNNING_ANALYSES_SQL}")
    )
    os.kill(int(worker_name.split(":")[-2]), signal.SIGKILL)


def kill_server(installation, port):
    os.killpg(installation.server.pid, signal.SIGKILL)
    installation.server.wait()
    installation.serve(port=port)


def test_import_and_ratings_survive_process_and_service_crashes(
    stack_installation, tmp_path, request
):
    port = find_free_port()
    faults = [
        partial(kill_worker, stack_installation),
        partial(kill_server, stack_installation, port),
    ]
    if stack_installation.environment["REDIS_URL"]:
        faults += [
            partial(restart_service, service)
            for service in request.getfixturevalue("services")[::-1]
        ]
    teachers = create_teachers(stack_installation.serve(port=port), 2)

    def wait_for_increase(get_count):
        initial_count = get_count()
        wait_until(lambda: get_count() > initial_count, RECOVERY_TIMEOUT_SECONDS)

    def count_scores():
        return stack_installation.count_rows("scoring_score")

    with run_teachers(teachers, [SimulatedTeacher.rate_text], mean_pause_seconds=0.25):
        stack_installation.run(
            "import", write_generated_texts(tmp_path / "a.jsonl", 500, word_count=60), "--no-wait"
        )
        wait_until(count_scores, timeout_seconds=300)
        for inject_fault in faults:
            wait_for_increase(lambda: sum(len(teacher.ratings) for teacher in teachers))
            assert count_scores() < 500, "The import finished before the fault was injected."
            inject_fault()
            wait_for_increase(count_scores)
        wait_until(lambda: not count_unscored_texts(stack_installation), timeout_seconds=300)

    assert find_lost_or_duplicated_writes(stack_installation, teachers) == []
    assert (
        stack_installation.count_rows("scoring_analysis WHERE status = 'done'")
        == count_scores()
        == 500
    )
    # The faults took effect: requests had no response, and a killed worker's claims were retried.
    assert all(teacher.status_counts[NO_RESPONSE_STATUS] for teacher in teachers)
    assert stack_installation.count_rows(f"scoring_analysis WHERE {ATTEMPT_COUNT_COLUMN} > 1")


@pytest.mark.services
def test_installations_without_shared_disk_migrate_once_and_survive_database_restart(
    services, make_installation, tmp_path
):
    environment = build_service_environment(*services)
    import_installation = make_installation("importer", **environment)
    worker_installation = make_installation("worker", **environment)
    worker = worker_installation.start("worker")
    import_process = import_installation.start(
        "import", write_generated_texts(tmp_path / "a.jsonl", 200, word_count=60)
    )
    assert "New texts: 200" in import_process.stdout.readline()
    wait_until(lambda: import_installation.count_rows(RUNNING_ANALYSES_SQL), timeout_seconds=300)
    restart_service(services[0])

    assert import_process.wait(120) == 0
    states = import_installation.query(
        f"SELECT DISTINCT status, {ATTEMPT_COUNT_COLUMN} FROM scoring_analysis"
    )
    assert states == [("done", 1)]
    migrations = import_installation.query("SELECT app, name FROM django_migrations")
    assert len(migrations) == len(set(migrations))

    import_installation.run(
        "import", write_generated_texts(tmp_path / "b.jsonl", 201, word_count=60), "--no-wait"
    )
    wait_until(lambda: import_installation.count_rows("scoring_score") == 201)
    assert worker.poll() is None


@pytest.mark.services
def test_uploads_and_ratings_are_saved_while_broker_is_unresponsive_or_down(
    services, make_installation
):
    broker = services[1]
    installation = make_installation("data", REDIS_URL=broker.get_url())
    (teacher,) = create_teachers(installation.serve(worker_count=0), 1)
    try:
        for inject_fault in (partial(broker.process.send_signal, signal.SIGSTOP), broker.stop):
            inject_fault()
            teacher.paste_text()
            teacher.rate_text()
    finally:
        broker.stop()
        broker.start()
    assert (len(teacher.uploads), len(teacher.ratings)) == (2, 2)
    assert find_lost_or_duplicated_writes(installation, [teacher]) == []
