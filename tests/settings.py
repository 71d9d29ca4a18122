"""The production settings with a temporary data directory, isolated from the shell's variables."""

import os
import tempfile

_data_directory = tempfile.TemporaryDirectory(prefix="levelshelf-tests-")
for _name in list(os.environ):
    if _name.startswith("LEVELSHELF_") and _name != "LEVELSHELF_MODELS":
        del os.environ[_name]
os.environ["LEVELSHELF_HOME"] = _data_directory.name
for _name in ("DATABASE_URL", "REDIS_URL"):
    os.environ[_name] = os.environ.get(f"TEST_{_name}", "")
# As in config.cli: extra BLAS threads would only contend with the other test processes.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

from config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
