"""Times the commands that have no time budget and no TextDescriptives equivalent.

python -m benchmarks.other_commands DATA
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.harness import documents
from benchmarks.harness.installation import Installation
from benchmarks.timing import BenchmarkResult, print_results, time_call
from benchmarks.workloads import make_book, read_last_texts, write_texts

FILE_WORD_COUNTS = (500, 20_000)
SMALL_LIBRARY_SIZE = 30
FILE_BUILDERS: dict[str, Callable[[str], bytes]] = {
    "txt": str.encode,
    "md": lambda text: text.replace("\n", "\n\n").encode(),
    "html": documents.make_html,
    "epub": documents.make_epub,
    "docx": documents.make_docx,
    "pdf": documents.make_pdf,
}


def time_command(installation: Installation, *arguments: object) -> BenchmarkResult:
    return BenchmarkResult(time_call(partial(installation.run, *arguments)), "s")


def time_file_formats(
    data_directory: Path, word_count: int, installation: Installation
) -> dict[str, BenchmarkResult]:
    """Time `score` on `word_count` words of English in each file format, and of Russian."""
    text = make_book(data_directory, word_count)
    paths = {}
    for suffix, build_file in FILE_BUILDERS.items():
        path = installation.data_directory / f"text.{suffix}"
        path.write_bytes(build_file(text))
        paths[f"`.{suffix}`"] = path
    russian_texts = read_last_texts(data_directory / "russian/rufola.jsonl", word_count)
    paths["Russian"] = write_texts(russian_texts, installation.data_directory / "russian.jsonl")
    installation.run("score", *paths.values())  # Warm-up.
    return {name: time_command(installation, "score", path) for name, path in paths.items()}


def time_library_commands(jsonl_lines: list[bytes], directory: Path) -> dict[str, BenchmarkResult]:
    """Import the rated texts in `jsonl_lines` into a new installation, and time each command.

    The time of `status` is nearly all start-up, which every other command also includes.
    """
    installation = Installation(directory)
    texts_path = directory / "rated.jsonl"
    backup_path = directory / "backup.zip"
    installation.run("setup")
    texts_path.write_bytes(b"\n".join(jsonl_lines))
    commands = [
        ("import", texts_path, "--scale", "cefr"),
        ("status",),
        ("agreement",),
        ("export", directory / "ratings.xlsx"),
        ("train",),
        ("evaluate", texts_path),
        ("backup", backup_path),
        ("restore", backup_path, "--replace"),
    ]
    return {f"`{command[0]}`": time_command(installation, *command) for command in commands}


def main(data_directory: Path) -> None:
    articles = (data_directory / "english/onestopenglish.jsonl").read_bytes().splitlines()
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        installation = Installation(directory / "files")
        installation.run("setup")
        format_results = {
            f"{word_count:,} words": time_file_formats(data_directory, word_count, installation)
            for word_count in FILE_WORD_COUNTS
        }
        print_results("`score`", format_results)
        library_results = {
            f"{size} rated articles": time_library_commands(articles[:size], directory / str(size))
            for size in (SMALL_LIBRARY_SIZE, len(articles))
        }
        print_results("command", library_results)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
