"""Creates the data directory, which holds an installation's state."""

import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

# `config.cli` sets this environment variable for commands that must not create the directory.
READ_ONLY_VARIABLE = "_LEVELSHELF_READ_ONLY"
SECRET_KEY_FILENAME = "secret-key"


def initialize_data_directory(data_directory: Path) -> None:
    """Create `data_directory`, its secret key and its database file, if they are missing."""
    key_path = data_directory / SECRET_KEY_FILENAME
    try:
        data_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(data_directory / "secret-key.lock"):
            # Create both files with mode 0600, regardless of the directory's permissions.
            for path in (key_path, data_directory / "levelshelf.sqlite3"):
                if not path.exists():
                    path.touch(mode=0o600)
            if not key_path.read_text():
                key_path.write_text(secrets.token_urlsafe(50))
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write to the data directory {data_directory}: {error.strerror}. "
            "Set LEVELSHELF_HOME to a writable directory."
        ) from error


def read_secret_key(data_directory: Path) -> str:
    """Return the key in `data_directory`, or "" if it is unreadable. Django rejects "" on use."""
    try:
        return (data_directory / SECRET_KEY_FILENAME).read_text()
    except OSError:
        return ""
