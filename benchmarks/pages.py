"""Times the pages, the API and retraining on large libraries: python -m benchmarks.pages DATA"""

import random
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.harness.installation import Installation
from benchmarks.harness.services import Postgres, Redis, build_service_environment
from benchmarks.other_commands import FILE_BUILDERS
from benchmarks.retraining import time_retraining
from benchmarks.session import BenchmarkSession
from benchmarks.timing import BenchmarkResult, measure_p95, print_results, time_call

SMALL_LIBRARY_SIZE = 500
LARGE_LIBRARY_SIZE = 100_000
UPLOAD_REPEAT_COUNT = 10
# Long enough for the worker to load its models and become idle.
WORKER_START_SECONDS = 15

PAGE_BUDGET_MS = 100
TOPIC_BUDGET_MS = 200
RATING_BUDGET_MS = 50
SCORE_BUDGET_MS = 500
SCORE_DURING_IMPORT_BUDGET_MS = 1000
MEMORY_BUDGET_MB = 900

# The budget and the path template of each page. Every request fills the placeholders at random.
PAGES = {
    "library": (PAGE_BUDGET_MS, "/"),
    "search by level": (PAGE_BUDGET_MS, "/?level={level}&page={page}"),
    "search by keyword": (PAGE_BUDGET_MS, "/?q={word}"),
    "search by phrase": (PAGE_BUDGET_MS, "/?q=%22{phrase}%22"),
    "search by keyword and level": (PAGE_BUDGET_MS, "/?q={word}&level={level}"),
    "search by level, grammar and length": (
        PAGE_BUDGET_MS,
        "/?level={level}&grammar=passive&min_words=160",
    ),
    "search by tag and licence": (PAGE_BUDGET_MS, "/?tag=unit+{page}&licence=CC+BY+4.0"),
    "search for a word in every text": (PAGE_BUDGET_MS, "/?q=the"),
    "search by topic": (TOPIC_BUDGET_MS, "/?topic={phrase}"),
    "search by topic, level and grammar": (
        TOPIC_BUDGET_MS,
        "/?topic={phrase}&level={level}&grammar=modal",
    ),
    "a text's report": (PAGE_BUDGET_MS, "/texts/{text}/?class={level}"),
    "same topic, easier and harder": (TOPIC_BUDGET_MS, "/texts/{text}/similar/"),
    "handout": (PAGE_BUDGET_MS, "/texts/{text}/handout/?word={word}"),
    "handout for Word": (PAGE_BUDGET_MS, "/texts/{text}/handout/?word={word}&format=docx"),
    "edit a text": (PAGE_BUDGET_MS, "/texts/{text}/edit/"),
    "add texts": (PAGE_BUDGET_MS, "/texts/new/"),
    "deleted texts": (PAGE_BUDGET_MS, "/texts/deleted/"),
    "suggested tags": (PAGE_BUDGET_MS, "/library/suggestions/"),
    "my ratings": (PAGE_BUDGET_MS, "/rate/mine/"),
    "rating page": (PAGE_BUDGET_MS, "/rate/"),
    "model page": (PAGE_BUDGET_MS, "/models/"),
    "advice on retraining": (PAGE_BUDGET_MS, "/models/advice/"),
    "ratings dashboard": (PAGE_BUDGET_MS, "/ratings/"),
    "moderation": (PAGE_BUDGET_MS, "/moderation/"),
    "study": (PAGE_BUDGET_MS, "/study/"),
    "people": (PAGE_BUDGET_MS, "/people/"),
    "import ratings": (PAGE_BUDGET_MS, "/ratings/import/"),
    "word lists": (PAGE_BUDGET_MS, "/settings/words/"),
    "jobs": (PAGE_BUDGET_MS, "/jobs/"),
    "settings": (PAGE_BUDGET_MS, "/settings/"),
    "API: fetch": (PAGE_BUDGET_MS, "/api/v1/texts/{text}"),
    "API: search": (PAGE_BUDGET_MS, "/api/v1/texts?q={word}&level={level}"),
}


def time_site(installation: Installation, data_directory: Path) -> dict[str, BenchmarkResult]:
    """Start the server of `installation`, and time every page and user action."""
    random.seed(0)
    session = BenchmarkSession(installation, data_directory, max_text_id=SMALL_LIBRARY_SIZE)
    time.sleep(WORKER_START_SECONDS)
    results = {
        name: measure_p95(partial(session.fetch_page, path), budget_ms)
        for name, (budget_ms, path) in PAGES.items()
    }
    submit_rating = session.make_rating_action()
    results["save a rating and get the next text"] = measure_p95(submit_rating, RATING_BUDGET_MS)
    results["ratings dashboard after a new rating"] = measure_p95(
        partial(session.fetch_page, "/ratings/"), PAGE_BUDGET_MS, setup=submit_rating
    )
    results["paste 500 words and see the level"] = measure_p95(session.paste_text, SCORE_BUDGET_MS)
    results["API: score 500 words"] = measure_p95(session.score_text, SCORE_BUDGET_MS)
    results["memory of the web server and a worker"] = BenchmarkResult(
        session.measure_memory_megabytes(), "MB", MEMORY_BUDGET_MB
    )
    results |= time_uploads(session) | time_book_report(session)
    session.start_import()
    results["paste 500 words during an import"] = measure_p95(
        session.paste_text, SCORE_DURING_IMPORT_BUDGET_MS
    )
    return results


def time_uploads(session: BenchmarkSession) -> dict[str, BenchmarkResult]:
    """Time Word and PDF uploads, from the request until the report shows a level."""
    results = {}
    for suffix in ("docx", "pdf"):
        # The files are built before timing starts. The extra one is for the warm-up call.
        contents = [
            FILE_BUILDERS[suffix](next(session.unused_passages))
            for _ in range(UPLOAD_REPEAT_COUNT + 1)
        ]
        upload_file = partial(session.upload_file, f"text.{suffix}", iter(contents))
        results[f"upload 500 words as .{suffix} and see the level"] = measure_p95(
            upload_file, SCORE_BUDGET_MS, UPLOAD_REPEAT_COUNT
        )
    return results


def time_book_report(session: BenchmarkSession) -> dict[str, BenchmarkResult]:
    """Time the first request for a book's report, and then requests for random pages of it."""
    open_page = partial(session.fetch_page, session.add_book() + "?page={page}")
    return {
        "a book's report, first opened": BenchmarkResult(
            1000 * time_call(open_page), "ms", PAGE_BUDGET_MS
        ),
        "a book's report, another page": measure_p95(open_page, PAGE_BUDGET_MS),
    }


def seed_installation(installation: Installation, text_count: int, data_directory: Path) -> None:
    """Set up `installation`, and fill it with `text_count` synthetic texts."""
    installation.run("setup")
    script = (
        "from benchmarks.seed import seed_database; "
        f"seed_database({str(data_directory)!r}, {text_count})"
    )
    installation.run("shell", "-c", script)


def main(data_directory: Path) -> None:
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        service_environment = build_service_environment(
            stack.enter_context(Postgres()), stack.enter_context(Redis())
        )
        libraries = {
            f"SQLite, {LARGE_LIBRARY_SIZE:,}": (
                Installation(directory / "large"),
                LARGE_LIBRARY_SIZE,
            ),
            f"PostgreSQL, {LARGE_LIBRARY_SIZE:,}": (
                Installation(directory / "services", **service_environment),
                LARGE_LIBRARY_SIZE,
            ),
            f"SQLite, {SMALL_LIBRARY_SIZE}": (
                Installation(directory / "small"),
                SMALL_LIBRARY_SIZE,
            ),
        }

        with ThreadPoolExecutor(2) as pool:
            futures = [
                pool.submit(seed_installation, installation, text_count, data_directory)
                for installation, text_count in libraries.values()
            ]
            for future in futures:
                future.result()
        # Retraining uses a copy, because the page benchmarks add texts and ratings.
        copy_directory = shutil.copytree(directory / "large", directory / "copy")
        columns = {}
        for name, (installation, _) in libraries.items():
            with installation:
                columns[name] = time_site(installation, data_directory)
        print_results("request", columns)
        with Installation(copy_directory) as installation:
            print_results(
                "operation", {f"SQLite, {LARGE_LIBRARY_SIZE:,}": time_retraining(installation)}
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
