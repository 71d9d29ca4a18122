"""Dispatches each file to the reader for its suffix, and returns one result per file."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from annotation.ingestion.archives import Archive, compute_max_uncompressed_bytes
from annotation.ingestion.documents import make_document_records
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.file_types import check_file_signature, make_unsupported_format_error
from annotation.ingestion.readers.jsonl import read_jsonl
from annotation.ingestion.readers.onestopenglish import (
    is_article_path,
    read_corpus_archive,
)
from annotation.ingestion.readers.registry import FORMATS_BY_SUFFIX, PLAIN_TEXT_FORMAT
from annotation.ingestion.readers.rows import SPREADSHEET_SUFFIXES
from annotation.ingestion.readers.tables import read_csv, read_spreadsheet
from annotation.ingestion.records import Record, propagate_privacy

logger = logging.getLogger(__name__)

MAX_UPLOAD_BYTES = 25 * 2**20
MAX_FILE_BYTES = 1000 * 2**20
UNREADABLE_FILE_MESSAGE = "We could not read this file. Save a new copy, or paste its text."
TOO_MUCH_TEXT_MESSAGE = "There is too much text in this ZIP. Split it into parts."

TEXT_SUFFIXES = PLAIN_TEXT_FORMAT.suffixes
CSV_SUFFIXES = (".csv", ".tsv")
JSONL_SUFFIXES = (".jsonl", ".ndjson")
# Formats without markup or compression, whose file size is proportional to their word count.
PLAIN_SUFFIXES = (*TEXT_SUFFIXES, *CSV_SUFFIXES, *JSONL_SUFFIXES)

TABLE_READERS: dict[str, Callable[[bytes], list[Record]]] = {
    **dict.fromkeys(CSV_SUFFIXES, read_csv),
    **dict.fromkeys(SPREADSHEET_SUFFIXES, read_spreadsheet),
    **dict.fromkeys(JSONL_SUFFIXES, read_jsonl),
    ".zip": read_corpus_archive,
}
READABLE_SUFFIXES = (*FORMATS_BY_SUFFIX, *TABLE_READERS)


@dataclass(frozen=True)
class FileResult:
    """The result of reading one file: either its records or an error message."""

    name: str
    records: list[Record]
    error: str = ""


class ArchiveEntry(NamedTuple):
    name: str  # prefixed with the name of the archive
    byte_count: int  # as the archive declares it
    load_data: Callable[[], bytes]  # raises `IngestionError` if the entry cannot be read


def read_file(name: str, data: bytes, *, by_chapter: bool = False) -> list[FileResult]:
    """Return one result for the file, or one per entry of a ZIP.

    The suffix of `name` selects the reader. Invalid input sets `FileResult.error` and never raises.
    """
    return load_and_read_file(name, lambda: data, by_chapter)


def load_and_read_file(
    name: str, load_data: Callable[[], bytes], by_chapter: bool
) -> list[FileResult]:
    """Call `load_data` and read the bytes as `read_file` does. Either step may fail."""
    return _capture_error(name, lambda: _read_file_or_archive(name, load_data(), by_chapter))


def capture_result(name: str, load_records: Callable[[], list[Record]]) -> FileResult:
    """Call `load_records`, and return its records or the message of its `IngestionError`."""
    (result,) = _capture_error(name, lambda: [FileResult(name, load_records())])
    return result


def read_records(name: str, data: bytes, *, by_chapter: bool = False) -> list[Record]:
    """Return the records of one table or document, or raise `IngestionError`.

    A record without an id is given one that is derived from `name`. If `by_chapter` is true, a
    document gives a record for each chapter.
    """
    suffix = _get_suffix(name)
    _check_suffix(suffix)
    check_file_signature(suffix, data)
    reader = (
        _read_table if suffix in TABLE_READERS else partial(_read_document, by_chapter=by_chapter)
    )
    try:
        records = reader(name, data)
    except IngestionError:
        raise
    except Exception as error:
        # A malformed file can trigger a bug in a third-party parser.
        logger.exception("Reader failed for file name=%r", name)
        raise IngestionError(UNREADABLE_FILE_MESSAGE) from error
    if not records:
        raise IngestionError("There are no texts in this file.")
    return records


def list_archive_entries(name: str, data: bytes) -> list[ArchiveEntry]:
    """Return the entries of a ZIP, or an empty list for any other file.

    The OneStopEnglish ZIP is a single table, so it has no entries. Raises `IngestionError`.
    """
    if _get_suffix(name) != ".zip":
        return []
    check_file_signature(".zip", data)
    archive = Archive(data)
    if any(map(is_article_path, archive.entry_names)):
        return []
    entry_names = sorted(
        entry_name for entry_name in archive.entry_names if not _is_hidden(PurePath(entry_name))
    )
    if not entry_names:
        raise IngestionError("There are no files in this ZIP.")
    archive.check_size(
        entry_name
        for entry_name in entry_names
        if _get_suffix(entry_name) in ("", *READABLE_SUFFIXES)
    )
    return [
        ArchiveEntry(
            f"{name}/{entry_name}",
            archive.get_uncompressed_size([entry_name]),
            partial(_load_entry, archive, entry_name),
        )
        for entry_name in entry_names
    ]


def read_path(path: Path) -> list[Record]:
    """Return the records of the file at `path`, or raise `IngestionError`."""
    return read_records(str(path), _read_path_bytes(path))


def read_paths(paths: Iterable[Path], *, by_chapter: bool = False) -> Iterator[FileResult]:
    """Yield a result for each file in `paths`, including those in directories and ZIPs."""
    for path in expand_directories(paths):
        yield from load_and_read_file(str(path), partial(_read_path_bytes, path), by_chapter)


def expand_directories(paths: Iterable[Path]) -> Iterator[Path]:
    """Yield `paths`, replacing each directory with the supported files under it.

    A directory without supported files is yielded unchanged, so that reading it reports an error.
    """
    for path in paths:
        try:
            descendants = list(path.rglob("*"))
        except OSError:  # The error is reported when `path` is read.
            descendants = []
        supported_paths = [
            descendant
            for descendant in descendants
            if _get_suffix(descendant.name) in READABLE_SUFFIXES
            and not _is_hidden(descendant.relative_to(path))
        ]
        yield from sorted(filter(Path.is_file, supported_paths)) or [path]


def _check_suffix(suffix: str) -> None:
    if suffix and suffix not in READABLE_SUFFIXES:
        raise make_unsupported_format_error(suffix)


def _read_table(name: str, data: bytes) -> list[Record]:
    records = TABLE_READERS[_get_suffix(name)](data) if data else []
    return [
        record if record.id != "" else replace(record, id=f"{name}:{record_number}")
        for record_number, record in enumerate(propagate_privacy(records), start=1)
    ]


def _read_document(name: str, data: bytes, by_chapter: bool) -> list[Record]:
    suffix = _get_suffix(name) or ".txt"
    read_document = FORMATS_BY_SUFFIX[suffix].load_reader(is_book=by_chapter)
    document = read_document(data).remove_placeholder_metadata()
    records = make_document_records(document, name, by_chapter=by_chapter)
    # An empty text file still gives a record, which scoring then rejects as too short.
    return records if records[0].text or suffix in (*TEXT_SUFFIXES, ".md") else []


def _capture_error(name: str, read_results: Callable[[], list[FileResult]]) -> list[FileResult]:
    """Call `read_results`. If it raises `IngestionError`, return one failed result for `name`."""
    try:
        return read_results()
    except IngestionError as error:
        return [FileResult(name, [], str(error))]


def _read_file_or_archive(name: str, data: bytes, by_chapter: bool) -> list[FileResult]:
    """Return a result for each entry of a ZIP, or one result for any other file."""
    results = []
    character_count = 0
    for entry in list_archive_entries(name, data):
        results += load_and_read_file(entry.name, entry.load_data, by_chapter)
        # An entry such as a .docx is itself compressed, so its declared size does not bound the
        # length of its text.
        character_count += sum(len(record.text) for record in results[-1].records)
        if character_count > compute_max_uncompressed_bytes(data):
            raise IngestionError(TOO_MUCH_TEXT_MESSAGE)
    return results or [FileResult(name, read_records(name, data, by_chapter=by_chapter))]


def _load_entry(archive: Archive, entry_name: str) -> bytes:
    suffix = _get_suffix(entry_name)
    if suffix == ".zip":
        raise IngestionError("This is a ZIP inside a ZIP. Unpack it, and add it by itself.")
    _check_suffix(suffix)
    if archive.get_uncompressed_size([entry_name]) > MAX_UPLOAD_BYTES:
        raise IngestionError(f"The limit is {MAX_UPLOAD_BYTES >> 20} MB for a file inside a ZIP.")
    return archive.read_entry(entry_name)


def _read_path_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise IngestionError(
                f"The limit is {MAX_FILE_BYTES >> 20:,} MB a file. Split this one."
            )
        return path.read_bytes()
    except IsADirectoryError:
        raise IngestionError("This is a folder, and gave no file that we can read.") from None
    except OSError as error:
        raise IngestionError(f"{error.strerror}.") from error


def _get_suffix(name: str) -> str:
    return PurePath(name).suffix.lower()


def _is_hidden(path: PurePath) -> bool:
    """Return whether `path` is hidden, or was generated by an operating system or an editor."""
    return path.name in ("Thumbs.db", "desktop.ini") or any(
        part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in path.parts
    )
