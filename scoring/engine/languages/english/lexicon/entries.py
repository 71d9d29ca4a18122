"""Looks up the entries of a headword.

Loading only groups a file's lines by headword. A line is parsed when its headword is requested.
"""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from scoring.engine.core.vocabulary import Sense
from scoring.engine.languages.english.lexicon import tables
from scoring.engine.languages.english.spelling import make_lookup_key

ENTRY_CACHE_SIZE = 20_000


class Entry(NamedTuple):
    """A word or phrase as one part of speech."""

    headword: str
    pos: str
    senses: tuple[Sense, ...]  # most frequent first
    kind: str  # for a phrase, the key of its Pattern
    constraints: tuple[str, ...]  # for a phrase, the conditions under which it matches

    @property
    def value(self) -> float:
        """The CEFR value of the most frequent sense."""
        return self.senses[0].value


@lru_cache(ENTRY_CACHE_SIZE)
def get_entries(spelling: str) -> tuple[Entry, ...]:
    """Return the entries of a word or phrase, the most frequent part of speech first.

    `spelling` is a headword or a variant spelling of one. Case and diacritics are ignored.
    """
    key = make_lookup_key(spelling)
    lines = _get_lines(key)
    if headword := load_spellings().get(key):
        lines = lines + _get_lines(make_lookup_key(headword))
    rows = [tables.SenseRow(*line.split("\t")) for line in lines]
    return tuple(
        _build_entry(list(entry_rows))
        for _, entry_rows in groupby(rows, attrgetter("headword", "pos"))
    )


def get_entry(headword: str, pos: str) -> Entry | None:
    """Return the entry with exactly this `headword` and `pos`, or None."""
    matches = (entry for entry in get_entries(headword) if entry[:2] == (headword, pos))
    return next(matches, None)


def list_phrase_keys() -> list[str]:
    """Return the lookup key of every phrase and of every variant of one."""
    variants = (key for key in load_spellings() if " " in key)
    return [*_load_phrase_lines(), *variants]


@cache
def load_spellings() -> dict[str, str]:
    """Return the headword of each variant spelling, by the variant's lookup key."""
    rows = tables.read_rows(tables.DATA_DIRECTORY / tables.SPELLINGS_FILE)
    return {row[0]: row[1] for row in rows}


@cache
def load_variants() -> dict[str, list[str]]:
    """Return the lookup keys of the variant spellings of each headword that has any."""
    variants = defaultdict(list)
    for variant, headword in load_spellings().items():
        variants[headword].append(variant)
    return dict(variants)


def _get_lines(key: str) -> list[str]:
    if " " in key:
        return _load_phrase_lines().get(key, [])
    if key and key[0] in ascii_lowercase:
        return _load_word_lines(key[0]).get(key, [])
    return []


def _build_entry(rows: list[tables.SenseRow]) -> Entry:
    senses = tuple(
        Sense(float(row.level), row.definition, _split_list(row.substitutes), row.example)
        for row in rows
    )
    first_row = rows[0]
    constraints = _split_list(first_row.constraints)
    return Entry(first_row.headword, first_row.pos, senses, first_row.kind, constraints)


def _split_list(field: str) -> tuple[str, ...]:
    return tuple(field.split(tables.LIST_SEPARATOR)) if field else ()


@cache
def _load_word_lines(initial: str) -> dict[str, list[str]]:
    return _group_lines(tables.DATA_DIRECTORY / tables.WORDS_DIRECTORY_NAME / f"{initial}.tsv")


@cache
def _load_phrase_lines() -> dict[str, list[str]]:
    return _group_lines(tables.DATA_DIRECTORY / tables.PHRASES_FILE)


def _group_lines(path: Path) -> dict[str, list[str]]:
    lines_by_key = defaultdict(list)
    for line in tables.read_lines(path):
        lines_by_key[make_lookup_key(line.partition("\t")[0])].append(line)
    return lines_by_key
