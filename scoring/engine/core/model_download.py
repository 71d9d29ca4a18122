"""Installs model directories atomically, and replaces those whose files are corrupt."""

import hashlib
import json
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

logger = logging.getLogger(__name__)

READ_TIMEOUT_SECONDS = 30
CHECKSUMS_FILE = "checksums.json"

type Checksums = Mapping[str, str]  # SHA-256 hex digests by relative POSIX path


class InstallError(Exception):
    """A model could not be installed. The message gives the cause and the remedy."""


def install_directory(
    directory: Path,
    build: Callable[[Path], Path],
    description: str,
    *,
    pinned_checksums: Checksums | None = None,
    error_hint: str = "",
) -> None:
    """Create `directory`, or replace it if one of its files is missing or corrupt.

    `build` receives a temporary directory and returns the finished directory inside it. Files are
    verified against `pinned_checksums` if given, and otherwise against the checksums recorded when
    they were built. `description` and `error_hint` appear in the InstallError raised on failure.
    """
    if _is_intact(directory, pinned_checksums):
        return
    models_directory = directory.parent
    try:
        models_directory.mkdir(parents=True, exist_ok=True)
        with FileLock(models_directory / f".{directory.name}.lock"):
            # Another process may have installed it while this one waited for the lock.
            if not _is_intact(directory, pinned_checksums):
                _replace_directory(directory, build, pinned_checksums)
    except Exception as error:  # The download libraries have no common exception class.
        raise InstallError(
            f"Could not install {description}: {error}\n"
            "To work offline, run `levelshelf setup` on a connected machine and copy the contents "
            f"of its models directory to {models_directory} (set by LEVELSHELF_MODELS).{error_hint}"
        ) from error


def record_checksums(directory: Path) -> None:
    """Write the checksum of every file under `directory` to its CHECKSUMS_FILE."""
    checksums = {
        path.relative_to(directory).as_posix(): compute_sha256(path)
        for path in directory.rglob("*")
        if path.is_file()
    }
    (directory / CHECKSUMS_FILE).write_text(json.dumps(checksums, indent=1, sort_keys=True))


def compute_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _replace_directory(
    directory: Path, build: Callable[[Path], Path], pinned_checksums: Checksums | None
) -> None:
    """Keep the existing `directory` until its replacement is complete and verified."""
    if directory.exists():
        logger.warning("%s failed checksum verification. Installing it again.", directory)
    with TemporaryDirectory(dir=directory.parent, prefix=".download-") as temporary_directory:
        replacement = build(Path(temporary_directory))
        if pinned_checksums is None:
            record_checksums(replacement)
        elif not _is_intact(replacement, pinned_checksums):
            raise ValueError("the downloaded files do not have the pinned SHA-256 checksums")
        if directory.exists():
            directory.rename(Path(temporary_directory, "corrupt"))
        replacement.rename(directory)


def _is_intact(directory: Path, pinned_checksums: Checksums | None) -> bool:
    try:
        expected = pinned_checksums or json.loads((directory / CHECKSUMS_FILE).read_bytes())
        return all(compute_sha256(directory / name) == digest for name, digest in expected.items())
    except OSError, ValueError:
        return False
