"""Input texts for the timing benchmarks."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

WORKLOAD_WORD_COUNT = 300_000
EXCERPTS_PER_CHAPTER = 60
# Counted by splitting on spaces. Levelshelf's own count is then just under its limit of 200,000.
BOOK_WORD_COUNT = 195_000


def read_texts(path: Path) -> list[str]:
    """Return the `text` field of each record in the JSONL file `path`."""
    return [json.loads(line)["text"] for line in path.read_bytes().splitlines()]


def write_texts(texts: Iterable[str], path: Path) -> Path:
    """Write `texts` to the JSONL file `path`, and return `path`."""
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="ascii")
    return path


def read_last_texts(path: Path, word_count: int = WORKLOAD_WORD_COUNT) -> Iterator[str]:
    """Yield the texts of `path` in reverse order, until they total `word_count` words."""
    for text in reversed(read_texts(path)):
        yield text
        word_count -= len(text.split())
        if word_count <= 0:
            return


def make_book(data_directory: Path, word_count: int = BOOK_WORD_COUNT) -> str:
    """Return CLEAR excerpts joined into one text of `word_count` words."""
    return " ".join(
        "\n".join(read_last_texts(data_directory / "english/clear.jsonl")).split(" ")[:word_count]
    )


def build_peer_workloads(data_directory: Path) -> dict[str, list[str]]:
    """Return the texts of each workload in the comparison with TextDescriptives, by name."""
    excerpts = list(read_last_texts(data_directory / "english/clear.jsonl"))
    articles = list(read_last_texts(data_directory / "english/onestopenglish.jsonl"))
    starts = range(0, len(excerpts), EXCERPTS_PER_CHAPTER)
    chapters = ["\n".join(excerpts[start : start + EXCERPTS_PER_CHAPTER]) for start in starts]
    return {
        "one excerpt": excerpts[:1],
        f"{WORKLOAD_WORD_COUNT:,} words in {len(excerpts):,} excerpts": excerpts,
        f"{WORKLOAD_WORD_COUNT:,} words in {len(articles):,} articles": articles,
        f"{WORKLOAD_WORD_COUNT:,} words in {len(chapters):,} chapters": chapters,
    }
