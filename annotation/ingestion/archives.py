"""Reads ZIP files and ZIP-based formats within size limits, without trusting their headers."""

import io
import struct
import zlib
from collections.abc import Iterable
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from annotation.ingestion.errors import IngestionError

MAX_ENTRY_COUNT = 10_000
MAX_UNCOMPRESSED_BYTES = 100 * 2**20
# Prose compresses to about a third of its size, so a large file from the command line may exceed
# MAX_UNCOMPRESSED_BYTES, up to this multiple of its own size.
MAX_LARGE_FILE_COMPRESSION_RATIO = 4

ZIP_SIGNATURE = b"PK\x03\x04"
CENTRAL_DIRECTORY_SIGNATURE = b"PK\x01\x02"
ENCRYPTED_FLAG = 0x1
UTF8_NAME_FLAG = 0x800
CORRUPT_ZIP_ERRORS = (
    BadZipFile,
    EOFError,
    OverflowError,
    RuntimeError,
    ValueError,
    struct.error,
    zlib.error,
)
TOO_MANY_ENTRIES_MESSAGE = (
    f"There are more than {MAX_ENTRY_COUNT:,} files in this one. Split it into parts."
)


def compute_max_uncompressed_bytes(data: bytes) -> int:
    """Return the limit on the uncompressed size of the archive in `data`."""
    return max(MAX_UNCOMPRESSED_BYTES, MAX_LARGE_FILE_COMPRESSION_RATIO * len(data))


class Archive:
    """An in-memory ZIP file with limits on its entry count and uncompressed size.

    `format_name` names the file format in error messages. Invalid input raises `IngestionError`.
    """

    def __init__(self, data: bytes, format_name: str = "ZIP") -> None:
        self._corrupt_file_message = (
            f"This is not a readable {format_name} file. It may be damaged: get a new copy."
        )
        self.max_uncompressed_bytes = compute_max_uncompressed_bytes(data)
        # Parsing a huge central directory takes seconds, so count its signatures first. The factor
        # of 5 allows for the signatures inside nested archives.
        if data.count(CENTRAL_DIRECTORY_SIGNATURE) > 5 * MAX_ENTRY_COUNT:
            raise IngestionError(TOO_MANY_ENTRIES_MESSAGE)
        try:
            self._zip_file = ZipFile(io.BytesIO(data))
        except CORRUPT_ZIP_ERRORS as error:
            raise IngestionError(self._corrupt_file_message) from error
        entries = self._zip_file.infolist()
        if len(entries) > MAX_ENTRY_COUNT:
            raise IngestionError(TOO_MANY_ENTRIES_MESSAGE)
        self._entries = {
            _decode_entry_name(entry): entry for entry in entries if entry.filename[-1:] not in "/"
        }
        self.entry_names = list(self._entries)

    def get_uncompressed_size(self, names: Iterable[str]) -> int:
        """Return the total size in bytes that the headers declare for the entries `names`."""
        return sum(self._get_entry(name).file_size for name in names)

    def check_size(self, names: Iterable[str]) -> None:
        """Raise `IngestionError` if the entries `names` exceed `max_uncompressed_bytes`."""
        if self.get_uncompressed_size(names) > self.max_uncompressed_bytes:
            max_megabytes = self.max_uncompressed_bytes >> 20
            raise IngestionError(
                f"This file unpacks to more than {max_megabytes:,} MB. Split it into parts."
            )

    def read_entry(self, name: str) -> bytes:
        """Return the content of the entry `name`, decompressing at most its declared size."""
        self.check_size([name])
        entry = self._get_entry(name)
        if entry.flag_bits & ENCRYPTED_FLAG:
            raise IngestionError("This file is locked with a password. Save a copy without one.")
        # zipfile can limit the output size only for ZIP_STORED and ZIP_DEFLATED.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise IngestionError("This is packed in an unusual way. Make an ordinary ZIP of it.")
        try:
            with self._zip_file.open(entry) as entry_file:
                # Without a size, read() decompresses everything before it checks `file_size`.
                return entry_file.read(entry.file_size + 1)
        except CORRUPT_ZIP_ERRORS as error:
            raise IngestionError(self._corrupt_file_message) from error

    def _get_entry(self, name: str) -> ZipInfo:
        if name not in self._entries:
            raise IngestionError(self._corrupt_file_message)
        return self._entries[name]


def build_zip(entries: Iterable[tuple[str, bytes]]) -> bytes:
    """Return a ZIP of `entries`, which are (name, content) pairs.

    Its declared sizes are correct, so it is safe to pass to a third-party library.
    """
    output = io.BytesIO()
    with ZipFile(output, "w") as archive:
        for name, content in entries:
            archive.writestr(name, content)
    return output.getvalue()


def _decode_entry_name(entry: ZipInfo) -> str:
    """Return the path of `entry`, detecting its encoding if the UTF-8 flag is not set.

    macOS writes names in UTF-8, and Russian Windows in code page 866, without declaring it.
    """
    name = entry.filename.replace("\\", "/")
    if entry.flag_bits & UTF8_NAME_FLAG or name.isascii():
        return name
    name_bytes = name.encode("cp437", "replace")
    try:
        return name_bytes.decode()
    except UnicodeError:
        # Three consecutive non-ASCII bytes indicate Cyrillic rather than accented Latin.
        has_non_latin_word = any(
            min(name_bytes[index : index + 3]) > 127 for index in range(len(name_bytes) - 2)
        )
        return name_bytes.decode("cp866" if has_non_latin_word else "cp850")
