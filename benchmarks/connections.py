"""Times a page with and without idle keep-alive connections: python -m benchmarks.connections"""

import tempfile
from pathlib import Path

from benchmarks.harness.http_session import create_admin_session, open_idle_connections
from benchmarks.harness.installation import Installation
from benchmarks.timing import BenchmarkResult, measure_p95, print_results

IDLE_CONNECTION_COUNTS = (0, 300)
REPEAT_COUNT = 200
BUDGET_MS = 100


def main() -> None:
    results: dict[str, BenchmarkResult] = {}
    with (
        tempfile.TemporaryDirectory() as data_directory,
        Installation(Path(data_directory)) as installation,
    ):
        url = installation.serve(worker_count=0).url
        session = create_admin_session(installation)

        def load_page() -> None:
            session.close()  # Reconnect for each request, so that the time includes `accept`.
            session.get(url, timeout=10).raise_for_status()

        measure_p95(load_page, BUDGET_MS)  # Warm up every web thread's database connection.
        for connection_count in IDLE_CONNECTION_COUNTS:
            with open_idle_connections(url, connection_count):
                results[str(connection_count)] = measure_p95(load_page, BUDGET_MS, REPEAT_COUNT)
    print_results("idle connections", {"Library page, p95": results})


if __name__ == "__main__":
    main()
