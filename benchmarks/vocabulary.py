"""Measures the English lexicon, through the function behind the `vocabulary` command.

python -m benchmarks.vocabulary DATA
"""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from scipy.stats import spearmanr

from benchmarks.arguments import parse_arguments
from scoring.engine.analyser import Analyser
from scoring.engine.core.vocabulary import MIN_VALUE_ABOVE_LEVEL
from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.encoder import load_encoder
from scoring.engine.languages.english.definition import LANGUAGE
from scoring.engine.languages.english.lexicon import tables
from scoring.engine.languages.english.word_frequency import get_zipf_frequency
from scoring.engine.parser_loading import load_parser
from scoring.engine.vocabulary_entries import VocabularyEntry, iter_entry_lists

MIN_B2_VALUE = MIN_VALUE_ABOVE_LEVEL["B1"]
MIN_HARD_MARK_COUNT = 5  # of ten readers

type Row = dict[str, Any]


def iter_rows_with_entries(
    path: Path, analyser: Analyser
) -> Iterator[tuple[Row, list[VocabularyEntry]]]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    return zip(rows, iter_entry_lists([row["text"] for row in rows], analyser), strict=True)


def find_entry(entries: list[VocabularyEntry], word: str) -> VocabularyEntry | None:
    """Return the first entry that is `word`, or else the first phrase or compound that has it."""
    matches = [entry for entry in entries if entry.text == word] or [
        entry for entry in entries if word in re.findall(r"\w+", entry.text)
    ]
    return next(iter(matches), None)


def print_level_agreement(path: Path, analyser: Analyser) -> None:
    """Compare the levels of single lower-case words with non-native readers' marks."""
    targets = [
        (word, mark_count, find_entry(entries, word))
        for row, entries in iter_rows_with_entries(path, analyser)
        for word, mark_count in row["targets"]
        if word.isalpha() and word.islower()
    ]
    print(f"CWI: {len(targets)} words")
    _print_level_metrics(
        "outside phrases",
        [
            (word, count, entry.value)
            for word, count, entry in targets
            if entry and entry.text == word
        ],
    )
    _print_level_metrics(
        "also inside phrases, at the phrase's level",
        [(word, count, entry.value) for word, count, entry in targets if entry],
    )


def _print_level_metrics(title: str, results: list[tuple[str, int, float]]) -> None:
    """Print the metrics of `results`, each of which is a word, its mark count and its value."""
    words, mark_counts, values = zip(*results, strict=True)
    frequencies = list(map(get_zipf_frequency, words))
    hard_values = [value for _, count, value in results if count >= MIN_HARD_MARK_COUNT]
    unmarked_values = [value for _, count, value in results if not count]
    print(
        f"  {len(results)} {title}: Spearman {spearmanr(values, mark_counts).statistic:.3f} "
        f"(frequency alone {-spearmanr(frequencies, mark_counts).statistic:.3f}), "
        f"hard but below B2 {fmean(value < MIN_B2_VALUE for value in hard_values):.1%}, "
        f"unmarked but B2+ {fmean(value >= MIN_B2_VALUE for value in unmarked_values):.1%}"
    )


def print_definition_coverage(path: Path, analyser: Analyser) -> None:
    has_definition = [
        entry.definition is not None
        for _, entries in iter_rows_with_entries(path, analyser)
        for entry in entries
        if entry.value >= MIN_B2_VALUE and " " not in entry.text
    ]
    print(f"GUM: {fmean(has_definition):.1%} of {len(has_definition)} B2+ words have a definition")


def print_definition_simplicity(analyser: Analyser) -> None:
    """Level every definition as a text, and compare its words with its headword."""
    senses = [
        row
        for path in tables.list_sense_files(tables.DATA_DIRECTORY)
        for row in tables.read_sense_rows(path)
    ]
    is_simple = [
        entry.value < max(MIN_B2_VALUE, float(sense.level))
        for sense, entries in zip(
            senses, iter_entry_lists([sense.definition for sense in senses], analyser), strict=True
        )
        for entry in entries
    ]
    print(f"definitions: {fmean(is_simple):.1%} of words are below B2 or easier than the headword")


def print_substitute_agreement(path: Path, analyser: Analyser) -> None:
    first_substitutes = []
    target_count = 0
    for row, entries in iter_rows_with_entries(path, analyser):
        target_count += 1
        if (entry := find_entry(entries, row["target"])) and entry.substitutes:
            first_substitutes.append((entry.substitutes[0].lower(), row["substitutes"]))
    agreement = fmean(substitute in expected for substitute, expected in first_substitutes)
    print(f"TSAR: {len(first_substitutes) / target_count:.1%} of targets get a substitute")
    print(f"  the first is among people's: {agreement:.1%}")


def main() -> None:
    arguments = parse_arguments(__doc__)
    directory, models_directory = arguments.data_directory / "english", arguments.models_directory
    # Only substitutes depend on the sense, so the other figures need no encoder.
    analyser = Analyser(LANGUAGE, load_parser(arguments.parser, models_directory), WordRanks(None))
    print_level_agreement(directory / "cwi-development.jsonl", analyser)
    print_definition_coverage(directory / "gum.jsonl", analyser)
    print_definition_simplicity(analyser)
    analyser = replace(analyser, encoder=load_encoder(models_directory))
    print_substitute_agreement(directory / "tsar-substitutes.jsonl", analyser)


if __name__ == "__main__":
    main()
