"""Reads the OneStopEnglish corpus from its repository's ZIP archive.

Only the CSV files are read: the archive's .txt files have lost their apostrophes, and the
Intermediate ones start with the name of their level.
"""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from annotation.ingestion.archives import Archive
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.records import Record
from annotation.ingestion.text.decoding import decode_bytes
from annotation.ingestion.text.ligatures import restore_ligatures
from annotation.ingestion.text.line_joining import join_lines
from annotation.ingestion.text.normalization import normalize_line, normalize_text

COLLECTION_NAME = "OneStopEnglish"
REPOSITORY_URL = "https://github.com/nishkalavallabhi/OneStopEnglishCorpus"
ARCHIVE_URL = f"{REPOSITORY_URL}/archive/37f8db3945cd2f3cc0caafe45674147b224349be.zip"
ATTRIBUTION = "onestopenglish.com; corpus by Sowmya Vajjala and Ivana Lučić (2018)"
LICENCE = "CC BY-SA 4.0"
DIFFICULTY_BY_LEVEL = {"Elementary": 3.0, "Intermediate": 4.0, "Advanced": 5.0}

ARTICLE_DIRECTORY = "Texts-Together-OneCSVperFile"
MAX_ARCHIVE_BYTES = 250 * 2**20
MAX_UNCOMPRESSED_BYTES = 25 * 2**20

# In twelve files, some characters were truncated to their low byte: U+2019 (’) became 0x19.
CHARACTERS_BY_LOW_BYTE = {
    ord(character) & 0xFF: character for character in "–’“”€\u0301\u0302\u0303\u0308"
}
LOW_BYTE_PATTERN = re.compile(b"[%s]" % re.escape(bytes(CHARACTERS_BY_LOW_BYTE)))


def read_corpus_archive(data: bytes) -> list[Record]:
    """Return a record for each level of each article in the corpus ZIP `data`."""
    archive = Archive(data)
    article_paths = list(filter(is_article_path, archive.entry_names))
    if archive.get_uncompressed_size(article_paths) > MAX_UNCOMPRESSED_BYTES:
        raise IngestionError(f"This ZIP unpacks to far more than the {COLLECTION_NAME} collection.")
    try:
        records = [
            record
            for name in article_paths
            for record in _iter_article_versions(PurePosixPath(name).stem, archive.read_entry(name))
        ]
    except csv.Error as error:
        raise IngestionError("This is not a readable ZIP file. Download it again.") from error
    if not records:
        raise IngestionError(
            f"This ZIP is not the {COLLECTION_NAME} collection: "
            f"it has no articles in a {ARTICLE_DIRECTORY} folder."
        )
    return records


def repair_row(fields: Mapping[str, object]) -> Mapping[str, object]:
    """Restore the ligatures of a table row that is from the corpus, as in an earlier export."""
    text = fields["text"]
    if fields.get("collection") != COLLECTION_NAME or not isinstance(text, str):
        return fields
    return {**fields, "text": restore_ligatures(text)}


def is_article_path(name: str) -> bool:
    """Return whether the ZIP entry `name` is one of the corpus's article CSV files."""
    path = PurePosixPath(name)
    return (
        path.parent.name == ARTICLE_DIRECTORY
        and path.suffix == ".csv"
        and not path.name.startswith(".")
    )


def _iter_article_versions(article_name: str, data: bytes) -> Iterator[Record]:
    """Yield a record per level of the CSV `data`, whose columns are levels and cells paragraphs."""
    rows = csv.reader(io.StringIO(_decode_and_repair(data), newline=""))
    levels = [heading.strip() for heading in next(rows, [])]
    paragraphs = [dict(zip(levels, row, strict=False)) for row in rows]
    slug = re.sub(r"[\W_]+", "-", article_name.lower()).strip("-")
    title = normalize_line(article_name).removeprefix("WNL ")
    for level, difficulty in DIFFICULTY_BY_LEVEL.items():
        text = normalize_text(
            "\n\n".join(_join_cell_lines(cells.get(level, "")) for cells in paragraphs)
        )
        if text:
            yield Record(
                text=restore_ligatures(text),
                id=f"{slug}-{level[:3].lower()}",
                title=title[:1].upper() + title[1:],
                group=slug,
                collection=COLLECTION_NAME,
                author=ATTRIBUTION,
                url=REPOSITORY_URL,
                licence=LICENCE,
                publisher_difficulty=difficulty,
            )


def _join_cell_lines(cell: str) -> str:
    return join_lines([line.strip() for line in cell.splitlines() if line.strip()])


def _decode_and_repair(data: bytes) -> str:
    """Decode `data`, restoring the characters in `CHARACTERS_BY_LOW_BYTE`."""
    # These control bytes make encoding detection classify the file as binary, so they are replaced
    # with ASCII escapes during decoding.
    escaped = LOW_BYTE_PATTERN.sub(lambda match: b"{{%d}}" % match[0][0], data.replace(b"\0", b""))
    return re.sub(
        r"{{(\d+)}}",
        lambda match: CHARACTERS_BY_LOW_BYTE.get(int(match[1]), ""),
        decode_bytes(escaped),
    )
