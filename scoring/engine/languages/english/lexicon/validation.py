"""Checks the lexicon's files against the rules in data/README.md."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path

from scoring.engine.languages.english.grammar.syllabus import PHRASE_PATTERNS
from scoring.engine.languages.english.lexicon import tables
from scoring.engine.languages.english.lexicon.constraints import parse_constraint
from scoring.engine.languages.english.lexicon.inflection import SUFFIX_BY_TAG
from scoring.engine.languages.english.lexicon.tables import SenseRow
from scoring.engine.languages.english.spelling import make_lookup_key

PARTS_OF_SPEECH = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "SCONJ"}
    | {"VERB"}
)
PHRASE_KINDS = frozenset(pattern.key for pattern in PHRASE_PATTERNS)
INFLECTION_TAGS = (*SUFFIX_BY_TAG, "VBP")  # Only "be" has a VBP form of its own.
LEVEL_PATTERN = re.compile(r"[1-5]\.\d|6\.[0-4]")
MAX_SENSE_COUNT = 3
MAX_DEFINITION_WORD_COUNT = 15
MIN_SENSE_FIELD_COUNT = len(SenseRow._fields) - len(SenseRow._field_defaults)


def list_errors(data_directory: Path) -> list[str]:
    """Return a message for each violation in `data_directory`, with its file and line number."""
    sense_paths = tables.list_sense_files(data_directory)
    errors_by_path = {path: list(_check_sense_file(path)) for path in sense_paths}
    headwords = {row[0] for path in sense_paths for row in tables.read_rows(path)}
    spellings_path = data_directory / tables.SPELLINGS_FILE
    inflections_path = data_directory / tables.INFLECTIONS_FILE
    errors_by_path[spellings_path] = list(_check_spellings(spellings_path, headwords))
    errors_by_path[inflections_path] = list(_check_inflections(inflections_path))
    return [
        f"{path.relative_to(data_directory).as_posix()}:{row_index + 2}: {message}"
        for path, errors in errors_by_path.items()
        for row_index, message in sorted(errors)
    ]


type RowError = tuple[int, str]  # the row's index, and a message


def _check_sense_file(path: Path) -> Iterator[RowError]:
    rows = tables.read_rows(path)
    if errors := list(_check_field_counts(rows, MIN_SENSE_FIELD_COUNT, len(SenseRow._fields))):
        yield from errors
        return
    yield from _check_order([make_lookup_key(row[0]) for row in rows])
    entry_counts: Counter[tuple[str, ...]] = Counter()
    for entry_key, group in groupby(enumerate(rows), lambda pair: tuple(pair[1][:2])):
        senses = {index: SenseRow(*fields) for index, fields in group}
        first_index = min(senses)
        entry_counts[entry_key] += 1
        if entry_counts[entry_key] > 1:
            yield first_index, f"the rows of {' '.join(entry_key)} are not adjacent"
        if len(senses) > MAX_SENSE_COUNT:
            yield first_index, f"an entry has at most {MAX_SENSE_COUNT} senses"
        yield from ((first_index, error) for error in _check_entry(senses[first_index], path))
        for index, sense in senses.items():
            yield from ((index, error) for error in _check_sense(sense, len(senses)))


def _check_entry(row: SenseRow, path: Path) -> Iterator[str]:
    if row.pos not in PARTS_OF_SPEECH:
        yield f"pos={row.pos!r} is not a Universal Dependencies part of speech"
    if path.name == tables.PHRASES_FILE:
        if " " not in row.headword:
            yield f"headword={row.headword!r} is not a phrase"
        if row.kind not in PHRASE_KINDS:
            yield f"kind={row.kind!r} is not one of {', '.join(sorted(PHRASE_KINDS))}"
        for constraint in filter(None, row.constraints.split(tables.LIST_SEPARATOR)):
            try:
                parse_constraint(constraint)
            except ValueError as error:
                yield str(error)
    elif " " in row.headword or not make_lookup_key(row.headword).startswith(path.stem):
        yield f"headword={row.headword!r} belongs in another file"


def _check_sense(row: SenseRow, sense_count: int) -> Iterator[str]:
    for level in (row.level, row.labelled_level):
        if not LEVEL_PATTERN.fullmatch(level):
            yield f"level={level!r} is not a number from 1.0 to 6.4 with one decimal"
    if not 1 <= len(row.definition.split()) <= MAX_DEFINITION_WORD_COUNT:
        yield f"definition must have 1 to {MAX_DEFINITION_WORD_COUNT} words"
    if row.headword in row.substitutes.split(tables.LIST_SEPARATOR):
        yield "substitutes include the headword"
    if sense_count > 1 and not row.example:
        yield "example is required when an entry has several senses"


def _check_spellings(path: Path, headwords: set[str]) -> Iterator[RowError]:
    rows = tables.read_rows(path)
    if errors := list(_check_field_counts(rows, 2, 2)):
        yield from errors
        return
    yield from _check_order([variant for variant, _ in rows])
    for index, (variant, headword) in enumerate(rows):
        if variant != make_lookup_key(variant):
            yield index, f"variant={variant!r} must be in lower case, without diacritics"
        if headword not in headwords:
            yield index, f"headword={headword!r} has no entry"


def _check_inflections(path: Path) -> Iterator[RowError]:
    rows = tables.read_rows(path)
    if errors := list(_check_field_counts(rows, 3, 3)):
        yield from errors
        return
    yield from _check_order([f"{word} {tag}" for word, tag, _ in rows])
    for index, (_, tag, _) in enumerate(rows):
        if tag not in INFLECTION_TAGS:
            yield index, f"tag={tag!r} is not one of {', '.join(INFLECTION_TAGS)}"


def _check_field_counts(rows: list[list[str]], minimum: int, maximum: int) -> Iterator[RowError]:
    for index, row in enumerate(rows):
        if not minimum <= len(row) <= maximum:
            yield index, f"expected {minimum} to {maximum} tab-separated fields, found {len(row)}"


def _check_order(keys: Sequence[str]) -> Iterator[RowError]:
    for index, (previous_key, key) in enumerate(pairwise(keys), 1):
        if key < previous_key:
            yield index, f"{key!r} must come before {previous_key!r}"
