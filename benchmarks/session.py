"""The HTTP requests that the page benchmarks time."""

import random
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

from annotation.scales import ESL
from benchmarks.harness.http_session import HttpSession, create_admin_session
from benchmarks.harness.installation import Installation, wait_until
from benchmarks.workloads import make_book, read_texts, write_texts

IMPORT_TEXT_COUNT = 5000


class BenchmarkSession:
    """Starts the server of `installation`, and sends requests as an admin and as an API client."""

    def __init__(self, installation: Installation, data_directory: Path, max_text_id: int) -> None:
        self.data_directory = data_directory
        self.max_text_id = max_text_id
        self.installation = installation
        self.site_url = installation.serve().url
        self.admin_session = create_admin_session(installation)
        page = self.admin_session.submit(f"{self.site_url}/tokens/", name="Benchmark").text
        self.api_session = HttpSession()
        self.api_session.headers["Authorization"] = (
            "Bearer " + re.findall(r'readonly value="(.+?)"', page)[0]
        )
        self.excerpts = read_texts(data_directory / "english/clear.jsonl")
        # Duplicates are retained, so that keywords are sampled in proportion to their frequency.
        self.words = re.findall(r"\b[a-z]{5,}\b", " ".join(self.excerpts))
        self.phrases = re.findall(r"\b[a-z]+ [a-z]{5,}\b", " ".join(self.excerpts))
        self.unused_passages = _iter_passages(read_texts(data_directory / "english/gum.jsonl"))

    def fetch_page(self, path: str) -> None:
        """GET `path`, after filling its placeholders with random values."""
        url = self.site_url + path.format(
            word=random.choice(self.words),
            phrase=quote(random.choice(self.phrases)),
            level=quote(random.choice(ESL.levels).name),
            text=random.randint(1, self.max_text_id),
            page=random.randint(1, 5),
        )
        session = self.api_session if path.startswith("/api/") else self.admin_session
        session.get(url).raise_for_status()

    def make_rating_action(self) -> Callable[[], None]:
        """Return a function that saves a rating and fetches the next text, as a key press does."""
        page = self.admin_session.get(f"{self.site_url}/rate/").text
        self.admin_session.headers["X-Return-Assignments"] = "1"

        def submit_rating() -> None:
            nonlocal page
            form_path = re.findall(r'action="(/rate/[^"]+)"', page)[0]
            page = self.admin_session.submit(self.site_url + form_path, answer="Intermediate").text

        return submit_rating

    def paste_text(self) -> None:
        """Submit a new passage, and wait for its score."""
        text = next(self.unused_passages)
        self.admin_session.wait_for_level(
            self.admin_session.submit(f"{self.site_url}/texts/new/", text=text)
        )

    def upload_file(self, name: str, contents: Iterator[bytes]) -> None:
        """Upload the next item of `contents` as the file `name`, and wait for its score."""
        files = {"file": (name, next(contents))}
        self.admin_session.wait_for_level(
            self.admin_session.submit(f"{self.site_url}/texts/new/", files=files)
        )

    def add_book(self) -> str:
        """Add a book-length text, wait for its analysis, and return the path of its report."""
        response = self.api_session.post(
            f"{self.site_url}/api/v1/texts", json={"text": make_book(self.data_directory)}
        )
        wait_until(
            lambda: not self.installation.count_rows("scoring_analysis WHERE status <> 'done'"),
            timeout_seconds=300,
        )
        return f"/texts/{response.json()['id']}/"

    def score_text(self) -> None:
        """Score a new passage through the API."""
        body = {"text": next(self.unused_passages)}
        self.api_session.post(f"{self.site_url}/api/v1/score", json=body).raise_for_status()

    def start_import(self) -> None:
        """Start a background import, and wait 3 seconds for it to begin storing texts."""
        sampled_excerpts = random.choices(self.excerpts, k=IMPORT_TEXT_COUNT)
        texts = (f"{text} {number}." for number, text in enumerate(sampled_excerpts))
        self.installation.start(
            "import", write_texts(texts, self.installation.data_directory / "new.jsonl")
        )
        time.sleep(3)

    def measure_memory_megabytes(self) -> float:
        """Return the resident memory of the web server and its workers."""
        server_pid = self.installation.server.pid
        worker_pids = Path(f"/proc/{server_pid}/task/{server_pid}/children").read_text().split()
        statuses = (Path(f"/proc/{pid}/status").read_text() for pid in (server_pid, *worker_pids))
        return sum(int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) for status in statuses) / 1024


def _iter_passages(texts: list[str]) -> Iterator[str]:
    """Yield distinct 500-word passages of `texts`, at ten offsets in each text."""
    for start in range(0, 100, 10):
        yield from (" ".join(text.split(" ")[start : start + 500]) for text in texts)
