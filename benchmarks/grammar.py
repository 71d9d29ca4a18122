"""Measures the precision of the grammar patterns on a labelled sample of matches.

    python -m benchmarks.grammar DATA

A match that has no label is printed with its sentence. To label it, add its row to
grammar_labels.csv, with "right" or "wrong" in the last column, `verdict`.
"""

import csv
import json
from collections import Counter
from collections.abc import Mapping
from hashlib import sha256
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from benchmarks.arguments import parse_arguments
from scoring.engine.core.document import Document, Sentence
from scoring.engine.languages.english.grammar import GRAMMAR_PATTERNS, find_patterns
from scoring.engine.parser_loading import load_parser

CORPORA = ("clear", "gum", "onestopenglish", "storybooks")
SPLIT_COUNT = 10
HELD_OUT_SPLIT = 1  # The pattern matchers were developed on split 0.
SEED = 2
SAMPLE_SIZE = 188
LABELS_PATH = Path(__file__).with_name("grammar_labels.csv")
# Stored names in grammar_labels.csv. `LOCATION_COLUMNS` is in the field order of `MatchLocation`.
LOCATION_COLUMNS = ("pattern", "text", "sentence", "tokens")
LABEL_COLUMN = "verdict"
CORRECT_LABEL = "right"


class MatchLocation(NamedTuple):
    """Identifies a match. The fields are strings, as in grammar_labels.csv."""

    pattern_key: str
    text_id: str
    sentence_index: str
    token_indices: str  # space-separated


def read_held_out_texts(data_directory: Path) -> dict[str, str]:
    """Return the texts of `HELD_OUT_SPLIT` by id. All texts of a group are in the same split."""
    texts = {}
    for corpus in CORPORA:
        with (data_directory / "english" / f"{corpus}.jsonl").open(encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                if (
                    crc32(str(record.get("group", record["id"])).encode()) % SPLIT_COUNT
                    == HELD_OUT_SPLIT
                ):
                    texts[f"{corpus}/{record['id']}"] = record["text"]
    return texts


def sample_matches(documents: Mapping[str, Document]) -> dict[MatchLocation, str]:
    """Select `SAMPLE_SIZE` matches, round-robin over the patterns.

    Return the bracketed sentence and the `Match.label` of each match, by location.
    """
    matches_by_pattern: dict[str, dict[MatchLocation, str]] = {
        pattern.key: {} for pattern in GRAMMAR_PATTERNS
    }
    seen_sentences = set()
    for text_id, document in documents.items():
        for sentence_index, sentence in enumerate(document.sentences):
            if sentence.text in seen_sentences:
                continue
            seen_sentences.add(sentence.text)
            for match in find_patterns(sentence):
                location = MatchLocation(
                    match.key, text_id, str(sentence_index), " ".join(map(str, match.tokens))
                )
                matches_by_pattern[match.key][location] = (
                    f"{_bracket_tokens(sentence, match.tokens)} {match.label}"
                )
    rounds = zip_longest(
        *(sorted(locations, key=_hash_location) for locations in matches_by_pattern.values())
    )
    sampled = [location for location in chain.from_iterable(rounds) if location][:SAMPLE_SIZE]
    return {
        location: matches_by_pattern[location.pattern_key][location] for location in sorted(sampled)
    }


def _hash_location(location: MatchLocation) -> bytes:
    """Return a pseudorandom sort key, so that a new or removed match does not reorder others."""
    return sha256(" ".join((str(SEED), *location)).encode()).digest()


def _bracket_tokens(sentence: Sentence, token_indices: tuple[int, ...]) -> str:
    """Return the text of `sentence`, with square brackets around the tokens at `token_indices`."""
    return "".join(
        (f"[{token.text}]" if index in token_indices else token.text)
        + (" " if token.space_after else "")
        for index, token in enumerate(sentence.tokens)
    )


def read_labels() -> dict[MatchLocation, bool]:
    """Return whether each labelled match is correct."""
    with LABELS_PATH.open(encoding="utf-8", newline="") as lines:
        return {
            MatchLocation(*(row[column] for column in LOCATION_COLUMNS)): (
                row[LABEL_COLUMN] == CORRECT_LABEL
            )
            for row in csv.DictReader(lines)
        }


def main() -> None:
    options = parse_arguments(__doc__)
    texts = read_held_out_texts(options.data_directory)
    documents = load_parser(options.parser, options.models_directory).parse_texts(
        list(texts.values())
    )
    sample = sample_matches(dict(zip(texts, documents, strict=True)))
    is_correct_by_location = read_labels()

    if unlabelled := [location for location in sample if location not in is_correct_by_location]:
        for location in unlabelled:
            print(f"{','.join(location)},\n    {sample[location]}")
        raise SystemExit(
            f"{len(unlabelled)} of {len(sample)} matches need a label in {LABELS_PATH.name}."
        )

    sample_counts = Counter(location.pattern_key for location in sample)
    correct_counts = Counter(
        location.pattern_key for location in sample if is_correct_by_location[location]
    )
    print(f"| {len(texts)} texts | correct | sampled |\n| --- | --- | --- |")
    for pattern in GRAMMAR_PATTERNS:
        print(f"| {pattern.name} | {correct_counts[pattern.key]} | {sample_counts[pattern.key]} |")
    correct_total = correct_counts.total()
    sample_total = sample_counts.total()
    print(f"| all: {correct_total / sample_total:.1%} | {correct_total} | {sample_total} |")


if __name__ == "__main__":
    main()
