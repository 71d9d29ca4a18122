"""Load test of 50 concurrent teachers on each database and broker: python -m benchmarks.load"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness.installation import Installation, wait_until
from benchmarks.harness.services import Postgres, Redis, build_service_environment
from benchmarks.harness.teachers import (
    SimulatedTeacher,
    count_unread_uploads,
    count_unscored_texts,
    create_teachers,
    find_lost_or_duplicated_writes,
    run_teachers,
    write_generated_texts,
)

TEACHER_COUNT = 50
DURATION_SECONDS = 120
LIBRARY_SIZE = 500
MEAN_PAUSE_SECONDS = 1
ACTIONS = (
    [SimulatedTeacher.rate_text] * 3
    + [SimulatedTeacher.search_library] * 2
    + [SimulatedTeacher.upload_text]
)


class LoadResult(NamedTuple):
    request_count: int
    rating_count: int
    upload_count: int
    error_count: int  # 4xx responses, 5xx responses and requests with no response
    lost_write_count: int  # acknowledged writes that are not stored exactly once


def simulate_load(
    installation: Installation, duration_seconds: float, library_size: int, worker_count: int
) -> LoadResult:
    """Run the teachers for `duration_seconds`, then wait until every text is scored."""
    installation.serve(worker_count)
    library_path = write_generated_texts(
        installation.data_directory / "library.jsonl", library_size, word_count=100
    )
    installation.run("import", library_path, "--no-wait")
    teachers = create_teachers(installation, TEACHER_COUNT)
    with run_teachers(teachers, ACTIONS, MEAN_PAUSE_SECONDS):
        time.sleep(duration_seconds)
    wait_until(lambda: not count_unread_uploads(installation), timeout_seconds=600)
    wait_until(lambda: not count_unscored_texts(installation), timeout_seconds=600)
    status_counts: Counter[int] = sum((teacher.status_counts for teacher in teachers), Counter())
    return LoadResult(
        request_count=status_counts.total(),
        rating_count=sum(len(teacher.ratings) for teacher in teachers),
        upload_count=sum(len(teacher.uploads) for teacher in teachers),
        error_count=status_counts.total() - status_counts[200] - status_counts[302],
        lost_write_count=len(find_lost_or_duplicated_writes(installation, teachers)),
    )


def main() -> int:
    print("| stack | requests | ratings | uploads | errors | lost |")
    print("| --- " * (1 + len(LoadResult._fields)) + "|")
    failure_count = 0
    with Postgres() as postgres, Redis() as broker:
        stacks = {"SQLite": {}, "PostgreSQL and Redis": build_service_environment(postgres, broker)}
        for name, environment in stacks.items():
            with (
                tempfile.TemporaryDirectory() as data_directory,
                Installation(Path(data_directory), **environment) as installation,
            ):
                result = simulate_load(installation, DURATION_SECONDS, LIBRARY_SIZE, worker_count=2)
            print(f"| {name} |", " | ".join(f"{count:,}" for count in result), "|", flush=True)
            failure_count += result.error_count + result.lost_write_count
    return int(failure_count > 0)


if __name__ == "__main__":
    sys.exit(main())
