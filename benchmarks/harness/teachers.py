"""Simulated teachers: HTTP clients that record the writes that the server acknowledged."""

import json
import random
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import requests

from annotation.ingestion.sources.samples import load_sample_records
from annotation.scales import ESL
from benchmarks.harness.installation import Installation

SENTENCES = [
    sentence
    for record in load_sample_records()
    for sentence in re.findall(r"[A-Z][^.\n]+\.", record.text)
]
KEYWORDS = ("water", "school", "the city", "people", "morning")
# The key in `status_counts` for requests that received no HTTP response.
NO_RESPONSE_STATUS = 0
# Creates signed-in users without passwords: hashing 50 passwords takes longer than the load test.
CREATE_TEACHERS_SCRIPT = """
from django.test import Client
from annotation.models import User
for number in range({count}):
    (client := Client()).force_login(User.objects.create_user(f"teacher {{number}}", None))
    print(client.session.session_key)
"""


def generate_text(number: int, word_count: int) -> str:
    """Return at least `word_count` words of random sentences from the model-written samples.

    `number` is the random seed, and appears in the first sentence.
    """
    rng = random.Random(number)
    text = f"This is text number {number}."
    while len(text.split()) < word_count:
        text += " " + rng.choice(SENTENCES)
    return text


def write_generated_texts(path: Path, text_count: int, word_count: int) -> Path:
    """Write `text_count` generated texts to the JSONL file `path`, and return `path`."""
    rows = (
        {"id": number, "text": generate_text(number, word_count)} for number in range(text_count)
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


class SimulatedTeacher:
    """A signed-in client that records its response statuses, ratings and uploads."""

    def __init__(self, number: int, site_url: str, session_key: str) -> None:
        self.name = f"teacher {number}"
        self.site_url = site_url
        self.rng = random.Random(number)
        self.session = requests.Session()
        self.session.cookies["levelshelf_session"] = session_key
        self.status_counts: Counter[int] = Counter()
        self.ratings: list[tuple[str, str, float]] = []  # (rater name, first sentence, value)
        self.uploads: list[str] = []
        self._text_number = (number + 1) * 1_000_000

    def rate_text(self) -> None:
        """Give the next assigned text a random level, if there is one."""
        page = self._send_request("GET", "/rate/").text
        if match := re.search(r'(?s)action="(/rate/[^"]+)".*?(This is text number \d+\.)', page):
            level = self.rng.choice(ESL.levels)
            self._submit_form(match[1], {"answer": level.name})
            self.ratings.append((self.name, match[2], level.value))
            self._submit_form(match[1], {"answer": level.name})  # Simulate a double click.

    def search_library(self) -> None:
        level_name = self.rng.choice(["", *(level.name for level in ESL.levels)])
        field = self.rng.choice(["q", "q", "topic"])
        self._send_request(
            "GET", "/", params={field: self.rng.choice(KEYWORDS), "level": level_name}
        )

    def upload_text(self) -> None:
        text = self._generate_text()
        self._add_text(text, {}, files={"file": ("lesson.txt", text)})

    def paste_text(self) -> None:
        """Add a text in a way that needs no worker."""
        text = self._generate_text()
        self._add_text(text, {"text": text})

    def _generate_text(self) -> str:
        self._text_number += 1
        return generate_text(self._text_number, word_count=200)

    def _add_text(self, text: str, fields: dict[str, str], **request_options: Any) -> None:
        self._send_request("GET", "/texts/new/")
        result_path = self._submit_form("/texts/new/", fields, **request_options)
        self.uploads.append(text)
        self._send_request("GET", result_path)

    def _submit_form(self, path: str, fields: dict[str, str], **request_options: Any) -> str:
        """POST `fields` to `path` with the CSRF token, and return the redirect location."""
        token = {"csrfmiddlewaretoken": self.session.cookies["levelshelf_csrf"]}
        response = self._send_request("POST", path, data=fields | token, **request_options)
        assert response.is_redirect, response.text
        assert "sign-in" not in response.headers["Location"]
        return response.headers["Location"]

    def _send_request(self, method: str, path: str, **request_options: Any) -> requests.Response:
        try:
            url = self.site_url + path
            response = self.session.request(
                method, url, allow_redirects=False, timeout=120, **request_options
            )
        except requests.RequestException:
            self.status_counts[NO_RESPONSE_STATUS] += 1
            raise
        self.status_counts[response.status_code] += 1
        response.raise_for_status()
        return response


def create_teachers(installation: Installation, count: int) -> list[SimulatedTeacher]:
    """Create `count` accounts, and return a signed-in client for each."""
    output = installation.run(
        "shell", "--verbosity", 0, "-c", CREATE_TEACHERS_SCRIPT.format(count=count)
    ).stdout
    return [
        SimulatedTeacher(number, installation.url, session_key)
        for number, session_key in enumerate(output.split())
    ]


@contextmanager
def run_teachers(
    teachers: Sequence[SimulatedTeacher],
    actions: Sequence[Callable[[SimulatedTeacher], None]],
    mean_pause_seconds: float,
) -> Iterator[None]:
    """Run a thread per teacher that repeats `actions` in random order until the block exits.

    Every teacher performs all of `actions` at least once.
    """
    stop_event = threading.Event()

    def run_actions(teacher: SimulatedTeacher) -> None:
        while True:
            for action in teacher.rng.sample(actions, len(actions)):
                with suppress(requests.RequestException):  # Counted in `status_counts`.
                    action(teacher)
                stop_event.wait(teacher.rng.uniform(0, 2 * mean_pause_seconds))
            if stop_event.is_set():
                return

    with ThreadPoolExecutor(len(teachers)) as pool:
        results = pool.map(run_actions, teachers)
        try:
            yield
        finally:
            stop_event.set()
        list(results)


def find_lost_or_duplicated_writes(
    installation: Installation, teachers: Sequence[SimulatedTeacher]
) -> list[object]:
    """Return the acknowledged ratings and uploads that are not stored exactly once."""
    ratings = installation.query(
        """SELECT name, body, value FROM annotation_rating
        JOIN annotation_rater ON annotation_rater.id = rater_id
        JOIN annotation_text ON annotation_text.id = text_id"""
    )
    stored_counts: Counter[object] = Counter(
        (name, body[: body.index(".") + 1], value) for name, body, value in ratings
    )
    stored_counts.update(body for (body,) in installation.query("SELECT body FROM annotation_text"))
    return [
        write
        for teacher in teachers
        for write in (*teacher.ratings, *teacher.uploads)
        if stored_counts[write] != 1
    ]


def count_unread_uploads(installation: Installation) -> int:
    return installation.count_rows("scoring_uploaditem WHERE status IN ('pending', 'running')")


def count_unscored_texts(installation: Installation) -> int:
    """Count the texts that do not have exactly one score with a difficulty."""
    return installation.count_rows(
        """annotation_text WHERE 1 <> (SELECT count(difficulty) FROM scoring_score
        WHERE text_id = annotation_text.id)"""
    )
