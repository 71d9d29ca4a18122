"""Times one user's requests while another uploads large PDFs: python -m benchmarks.uploads"""

import tempfile
import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks.harness.documents import make_docx, make_pdf
from benchmarks.harness.http_session import HttpSession
from benchmarks.harness.installation import Installation
from benchmarks.harness.services import Postgres, Redis, build_service_environment
from benchmarks.harness.teachers import (
    SimulatedTeacher,
    count_unread_uploads,
    count_unscored_texts,
    create_teachers,
    generate_text,
)
from benchmarks.timing import BenchmarkResult, print_results, time_call

PAGE_PATHS = ("/", "/?q=water", "/texts/1/", "/texts/new/", "/rate/")
PAGE_BUDGET_MS = 500
PASTE_BUDGET_SECONDS = 2
PARAGRAPH_WORD_COUNT = 100
SHORT_TEXT_WORD_COUNT = 500
PAUSE_SECONDS = 0.2

_text_numbers = count()


def generate_paragraphs(word_count: int) -> str:
    """Return a new text of at least `word_count` words, with one paragraph per line."""
    return "\n".join(
        generate_text(next(_text_numbers), PARAGRAPH_WORD_COUNT)
        for _ in range(word_count // PARAGRAPH_WORD_COUNT)
    )


def measure_requests(
    installation: Installation, pdfs: Sequence[bytes]
) -> dict[str, BenchmarkResult]:
    """Upload `pdfs` in concurrent requests, and time a colleague's until all have a level."""
    form_url = f"{installation.url}/texts/new/"
    uploader, colleague = map(_open_session, create_teachers(installation, 2))

    def level_text(text: str = "", **files: tuple[str, bytes]) -> None:
        colleague.wait_for_level(colleague.submit(form_url, files=files, text=text))

    def upload_pdf(index: int) -> None:
        uploader.submit(form_url, files={"file": (f"{index}.pdf", pdfs[index])})

    def load_page(path: str) -> None:
        colleague.get(installation.url + path).raise_for_status()

    level_text(generate_paragraphs(SHORT_TEXT_WORD_COUNT))  # Waits for a worker to start.
    durations = defaultdict(list)
    start_time = time.perf_counter()
    with ThreadPoolExecutor(len(pdfs)) as pool:
        futures = [pool.submit(upload_pdf, index) for index in range(len(pdfs))]
        while (
            not all(future.done() for future in futures)
            or count_unread_uploads(installation)
            or installation.count_rows("scoring_analysis WHERE status IN ('pending', 'running')")
        ):
            for path in PAGE_PATHS:
                durations["page"].append(time_call(partial(load_page, path)))
                time.sleep(PAUSE_SECONDS)
            text = generate_paragraphs(SHORT_TEXT_WORD_COUNT)
            durations["paste"].append(time_call(partial(level_text, text)))
            file = ("lesson.docx", make_docx(generate_paragraphs(SHORT_TEXT_WORD_COUNT)))
            durations["file"].append(time_call(partial(level_text, file=file)))
    total_seconds = time.perf_counter() - start_time
    for future in futures:
        future.result()
    added_count = installation.count_rows("scoring_uploaditem WHERE new_text_count = 1")
    assert added_count == len(pdfs) + len(durations["file"])
    assert not count_unscored_texts(installation)
    page_p95_ms = 1000 * float(np.percentile(durations["page"], 95))
    return {
        "colleague's pages, p95": BenchmarkResult(page_p95_ms, "ms", PAGE_BUDGET_MS),
        "pasted text to level, slowest": BenchmarkResult(
            max(durations["paste"]), "s", PASTE_BUDGET_SECONDS
        ),
        "Word file to level, slowest": BenchmarkResult(max(durations["file"]), "s"),
        "all PDFs levelled": BenchmarkResult(total_seconds, "s"),
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--pdf-count", type=int, default=24)
    parser.add_argument("--word-count", type=int, default=50_000, help="in each PDF")
    parser.add_argument("--worker-count", type=int, default=1)
    parser.add_argument("--postgresql", action="store_true", help="use PostgreSQL and Redis")
    arguments = parser.parse_args()
    pdfs = [make_pdf(generate_paragraphs(arguments.word_count)) for _ in range(arguments.pdf_count)]
    with ExitStack() as stack:
        environment = {}
        if arguments.postgresql:
            services = stack.enter_context(Postgres()), stack.enter_context(Redis())
            environment = build_service_environment(*services)
        data_directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        installation = stack.enter_context(Installation(data_directory, **environment))
        results = measure_requests(installation.serve(arguments.worker_count), pdfs)
    title = f"{len(pdfs)} PDFs of {arguments.word_count:,} words"
    print_results(title, {"PostgreSQL" if arguments.postgresql else "SQLite": results})


def _open_session(teacher: SimulatedTeacher) -> HttpSession:
    """Return a session with the cookies of `teacher`, and a CSRF cookie."""
    session = HttpSession()
    session.cookies.update(teacher.session.cookies)
    session.get(f"{teacher.site_url}/texts/new/").raise_for_status()
    return session


if __name__ == "__main__":
    main()
