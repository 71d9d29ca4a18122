"""Reads and writes the lexicon's tab-separated files. data/README.md describes their columns."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

DATA_DIRECTORY = Path(__file__).with_name("data")
WORDS_DIRECTORY_NAME = "words"  # holds one file for each initial letter
PHRASES_FILE = "phrases.tsv"
SPELLINGS_FILE = "spellings.tsv"
INFLECTIONS_FILE = "inflections.tsv"
LIST_SEPARATOR = ", "


class SenseRow(NamedTuple):
    """A row of a words file or of PHRASES_FILE. The field names are the files' header."""

    headword: str
    pos: str
    level: str
    labelled_level: str
    definition: str
    substitutes: str = ""
    example: str = ""
    kind: str = ""
    constraints: str = ""


def list_sense_files(data_directory: Path) -> list[Path]:
    """Return the paths of the files whose rows are `SenseRow`s."""
    word_paths = sorted((data_directory / WORDS_DIRECTORY_NAME).glob("*.tsv"))
    return [*word_paths, data_directory / PHRASES_FILE]


def read_lines(path: Path) -> list[str]:
    """Return the lines of `path` after its header."""
    return path.read_text(encoding="utf-8").splitlines()[1:]


def read_rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in read_lines(path)]


def read_sense_rows(path: Path) -> list[SenseRow]:
    return [SenseRow(*fields) for fields in read_rows(path)]


def replace_rows(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """Replace the lines of `path` after its header with `rows`, omitting trailing empty fields."""
    header, _, _ = path.read_text(encoding="utf-8").partition("\n")
    lines = [header, *("\t".join(row).rstrip("\t") for row in rows)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
