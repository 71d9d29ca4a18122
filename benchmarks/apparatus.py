"""Measures how much running prose is taken for apparatus, and how wrapped prose is rejoined.

    python -m benchmarks.apparatus DATA

The corpora have no apparatus labels. Running prose is defined without the finders: every sentence
of at least `MIN_SENTENCE_WORD_COUNT` words that ends in terminal punctuation, without a speaker's
label. A real reference or notice of that form counts as lost, so the figure is an upper bound.
"""

import json
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from annotation.ingestion.apparatus.separation import separate_raw_text
from annotation.ingestion.apparatus.source_text import SourceText
from annotation.ingestion.apparatus.spans import ApparatusKind
from annotation.ingestion.text.normalization import normalize_text
from benchmarks.arguments import parse_arguments

MIN_SENTENCE_WORD_COUNT = 4
WRAP_WIDTHS = (40, 60, 80)
SENTENCE_PATTERN = re.compile(r"[^\n.!?:]+[.!?]")
WORD_PATTERN = re.compile(r"[^\W\d_]+")
FICTION_GENRES = ("fiction", "ficlets", "story", "American Stories", "adult beginner story")


def read_corpora(data_directory: Path) -> dict[str, list[str]]:
    """Return the texts of each corpus by name."""
    directory = data_directory / "english"
    corpora = {
        name: [record["text"] for record in _read_jsonl(directory / f"{name}.jsonl")]
        for name in ("gum", "clear")
    }
    corpora["fiction"] = [
        record["text"]
        for path in sorted(directory.glob("unlabelled/*.jsonl"))
        for record in _read_jsonl(path)
        if record["genre"] in FICTION_GENRES
    ]
    return corpora


def _read_jsonl(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def count_prose_words(source: SourceText) -> Counter[ApparatusKind | None]:
    """Count the words of running prose by the kind of span that covers them, or None."""
    kinds_by_offset = {
        offset: span.kind for span in source.spans for offset in range(span.start, span.end)
    }
    word_counts: Counter[ApparatusKind | None] = Counter()
    for sentence in SENTENCE_PATTERN.finditer(source.body):
        words = list(WORD_PATTERN.finditer(source.body, *sentence.span()))
        if len(words) >= MIN_SENTENCE_WORD_COUNT:
            word_counts.update(kinds_by_offset.get(word.start()) for word in words)
    return word_counts


def print_prose_loss(name: str, texts: Sequence[str]) -> None:
    word_counts: Counter[ApparatusKind | None] = Counter()
    for text in texts:
        word_counts += count_prose_words(separate_raw_text(text))
    total_count = word_counts.total()
    del word_counts[None]
    details = ", ".join(f"{kind} {count}" for kind, count in word_counts.most_common())
    print(
        f"{name}: {len(texts):,} texts, {total_count:,} words of prose, "
        f"{word_counts.total() / total_count:.3%} left out ({details or 'none'})"
    )


def print_unwrapping_errors(texts: Sequence[str]) -> None:
    """Wrap `texts` at each of `WRAP_WIDTHS`, and print the proportion of breaks that remain."""
    for width in WRAP_WIDTHS:
        inserted_count = remaining_count = 0
        for text in texts:
            paragraphs = [textwrap.fill(line, width) for line in text.splitlines() if line]
            inserted_count += sum(paragraph.count("\n") for paragraph in paragraphs)
            remaining_count += (
                normalize_text("\n\n".join(paragraphs)).replace("\n\n", "").count("\n")
            )
        print(f"clear, wrapped at {width}: {remaining_count / inserted_count:.2%} of breaks remain")


def main() -> None:
    corpora = read_corpora(parse_arguments(__doc__).data_directory)
    for name, texts in corpora.items():
        print_prose_loss(name, texts)
    print_unwrapping_errors(corpora["clear"])


if __name__ == "__main__":
    main()
