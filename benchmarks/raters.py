"""Measures the Ratings page with 5,000 raters: python -m benchmarks.raters

The ratings are random. Each measurement is the first request for the page after the server starts,
so no cache is filled.
"""

import tempfile
from pathlib import Path

from benchmarks.harness.http_session import create_admin_session
from benchmarks.harness.installation import Installation
from benchmarks.timing import BenchmarkResult, print_results, time_call

RATER_COUNT = 5000
RATINGS_PER_RATER = 10
TEXT_COUNTS = (RATINGS_PER_RATER, 500, 15_000)
TIME_BUDGET_SECONDS = 2
MEMORY_BUDGET_MB = 300


def read_peak_memory_megabytes(process_id: int) -> float:
    """Return the peak resident set size of the Linux process `process_id`."""
    status = Path(f"/proc/{process_id}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def measure_ratings_page(text_count: int) -> dict[str, BenchmarkResult]:
    """Return the page's time and the web server's peak memory, in a library of `text_count`."""
    with tempfile.TemporaryDirectory() as directory, Installation(Path(directory)) as installation:
        installation.run("setup")
        script = (
            "from benchmarks.seed import seed_raters; "
            f"seed_raters({RATER_COUNT}, {RATINGS_PER_RATER}, {text_count})"
        )
        installation.run("shell", "-c", script)
        session = create_admin_session(installation.serve(worker_count=0))
        url = f"{installation.url}/ratings/"
        seconds = time_call(lambda: session.get(url).raise_for_status())
        megabytes = read_peak_memory_megabytes(installation.server.pid)
        assert "Pages of teachers" in session.get(url).text, "the page lists no seeded raters"
    return {
        "Ratings page": BenchmarkResult(seconds, "s", TIME_BUDGET_SECONDS),
        "peak memory of the web server": BenchmarkResult(megabytes, "MB", MEMORY_BUDGET_MB),
    }


def main() -> None:
    columns = {f"{count:,} texts": measure_ratings_page(count) for count in TEXT_COUNTS}
    print_results(f"{RATER_COUNT:,} raters, {RATINGS_PER_RATER} ratings each", columns)


if __name__ == "__main__":
    main()
