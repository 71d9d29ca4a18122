"""Times whole commands, and compares their throughput with the peer, TextDescriptives.

    python -m benchmarks.commands DATA PEER_PYTHON

PEER_PYTHON is the interpreter of an environment that has textdescriptives 2.8.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

import requests

from benchmarks.harness.installation import Installation
from benchmarks.timing import (
    BenchmarkResult,
    format_quantity,
    measure_p95,
    pin_to_one_core,
    print_results,
    print_table,
    time_call,
)
from benchmarks.workloads import BOOK_WORD_COUNT, build_peer_workloads, make_book, write_texts

COMMAND_BUDGET_MS = 1000
COMMAND_REPEAT_COUNT = 5
SERVER_START_BUDGET_SECONDS = 3
BOOK_MEMORY_BUDGET_MB = 1500
# The maximum ratio of the time to score a book to the time to score a tenth of it.
MAX_BOOK_TIME_FACTOR = 12

PRINT_MODEL_DIRECTORY_SCRIPT = """
from django.conf import settings
from scoring.engine.languages.english.parsers.install import SPACY_DIRECTORY_NAME
print(settings.MODELS_DIR / SPACY_DIRECTORY_NAME)
"""
PEER_SCRIPT = """
import json, sys, spacy, textdescriptives
nlp = spacy.load(sys.argv[1])
for name in ("descriptive_stats", "readability", "dependency_distance", "pos_proportions"):
    nlp.add_pipe("textdescriptives/" + name)
for document in nlp.pipe(json.loads(line)["text"] for line in open(sys.argv[2])):
    textdescriptives.extract_dict(document, include_text=False)
"""


def time_import(parent_directory: Path, texts_path: Path) -> float:
    """Return the seconds to import `texts_path` into a new installation in `parent_directory`."""
    installation = Installation(Path(tempfile.mkdtemp(dir=parent_directory)))
    installation.run("setup")
    return time_call(partial(installation.run, "import", texts_path, "--scale", "cefr"))


def format_speedup(baseline_seconds: float, seconds: float) -> str:
    """Format the speed-up over the baseline, followed by `seconds`: "1.79× (12.30 s)"."""
    return f"{baseline_seconds / seconds:.2f}× ({format_quantity(seconds, 's')})"


def compare_with_peer(data_directory: Path, installation: Installation, peer_python: str) -> None:
    """Print the speed-up of `score` and `import` over the peer on one core, for each workload.

    The last column is the speed-up of `import` on two cores over `import` on one.
    """
    texts_path = installation.data_directory / "texts.jsonl"
    model_directory = installation.run(
        "shell", "-v0", "-c", PRINT_MODEL_DIRECTORY_SCRIPT
    ).stdout.strip()
    peer_command = [peer_python, "-c", PEER_SCRIPT, model_directory, str(texts_path)]
    run_peer = partial(subprocess.run, peer_command, check=True)
    run_score = partial(installation.run, "score", texts_path, "--format", "jsonl")
    workloads = build_peer_workloads(data_directory)

    # Warm up the file system cache.
    write_texts(workloads["one excerpt"], texts_path)
    run_peer()
    run_score()

    columns: dict[str, dict[str, str]] = defaultdict(dict)
    for name, texts in workloads.items():
        write_texts(texts, texts_path)
        with pin_to_one_core():
            peer_seconds = time_call(run_peer)
            score_seconds = time_call(run_score)
            import_seconds = time_import(installation.data_directory, texts_path)
        two_core_seconds = time_import(installation.data_directory, texts_path)
        columns["peer"][name] = format_quantity(peer_seconds, "s")
        columns["`score` over the peer"][name] = format_speedup(peer_seconds, score_seconds)
        columns["`import` over the peer"][name] = format_speedup(peer_seconds, import_seconds)
        columns["`import`: two cores over one"][name] = format_speedup(
            import_seconds, two_core_seconds
        )
    print_table("speed-up (time)", columns)


def measure_book_scoring(
    data_directory: Path, installation: Installation, word_count: int
) -> tuple[float, float]:
    """Return the seconds and the peak megabytes of `score` on a text of `word_count` words."""
    path = installation.data_directory / "book.txt"
    path.write_text(make_book(data_directory, word_count), encoding="utf-8")
    start = time.perf_counter()
    _, status, usage = os.wait4(installation.start("score", path).pid, 0)
    assert status == 0, f"`score` failed with wait status {status} for {word_count=}"
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def time_commands(data_directory: Path, installation: Installation) -> dict[str, BenchmarkResult]:
    """Measure start-up times, and the time and memory to score a book."""
    tenth_seconds, _ = measure_book_scoring(data_directory, installation, BOOK_WORD_COUNT // 10)
    book_seconds, book_megabytes = measure_book_scoring(
        data_directory, installation, BOOK_WORD_COUNT
    )
    book_budget_seconds = round(MAX_BOOK_TIME_FACTOR * tenth_seconds, 1)
    measure_command = partial(
        measure_p95, budget_ms=COMMAND_BUDGET_MS, repeat_count=COMMAND_REPEAT_COUNT
    )
    return {
        "`--help`": measure_command(partial(installation.run, "--help")),
        "`status`": measure_command(installation.get_status),
        "`score` on a tenth of a book": BenchmarkResult(tenth_seconds, "s"),
        "`score` on a book": BenchmarkResult(book_seconds, "s", book_budget_seconds),
        "`score` on a book: peak memory": BenchmarkResult(
            book_megabytes, "MB", BOOK_MEMORY_BUDGET_MB
        ),
        "`serve`, from a second start to its first response": BenchmarkResult(
            time_call(lambda: requests.get(f"{installation.serve().url}/healthz")),
            "s",
            SERVER_START_BUDGET_SECONDS,
        ),
    }


def main(data_directory: Path, peer_python: str) -> None:
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        Installation(Path(temporary_directory)) as installation,
    ):
        installation.run("setup")
        compare_with_peer(data_directory, installation, peer_python)
        print_results("command", {"result": time_commands(data_directory, installation)})


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
