"""Writes a file so that a failure leaves its previous content intact."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4


@contextmanager
def open_atomically(path: Path, *, permissions: int | None = None) -> Iterator[BinaryIO]:
    """Yield a temporary file, which replaces `path` after `fsync` if the block succeeds.

    `permissions` defaults to the mode of the replaced file, or to the umask's for a new one. If
    `path` is a symbolic link, its target is replaced.
    """
    path = path.resolve()
    # Not in a `tempfile` directory: on Windows, the file would inherit its owner-only ACL.
    temporary_path = path.with_name(f".partial-{uuid4().hex}")
    temporary_path.touch(mode=permissions or 0o666, exist_ok=False)
    try:
        with temporary_path.open("wb") as file:
            if permissions is None and path.exists():
                shutil.copymode(path, temporary_path)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
