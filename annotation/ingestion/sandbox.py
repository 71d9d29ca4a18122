"""Runs a reader in a subprocess with memory and time limits.

A document or spreadsheet of a few kilobytes can make its parser allocate gigabytes, in more ways
than can be validated beforehand. The spreadsheet library then aborts the whole process.
"""

import json
import logging
import os
import re
import signal
import subprocess
import sys
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from annotation.ingestion.errors import IngestionError

if sys.platform == "linux":
    import resource

BASE_MEMORY_LIMIT_BYTES = 350 * 2**20
MEMORY_BYTES_PER_INPUT_BYTE = 3
TIMEOUT_SECONDS = 180
# What Python, Rust and the dynamic loader write to stderr when an allocation fails.
OUT_OF_MEMORY_PATTERN = re.compile(
    r"^MemoryError|^memory allocation of \d+ bytes failed|failed to map segment", re.MULTILINE
)
MAX_LOGGED_STDERR_LENGTH = 4000
CRASH_MESSAGE = "The program that reads this kind of file crashed"

logger = logging.getLogger(__name__)


def run_in_sandbox(
    reader: Callable[..., object],
    data: bytes,
    *arguments: object,
    limit_error_message: str,
    memory_limit_bytes: int = BASE_MEMORY_LIMIT_BYTES,
    timeout_seconds: int = TIMEOUT_SECONDS,
) -> Any:
    """Call `reader(data, *arguments)` in a child process, and return its result.

    `reader` must be a module-level function, because the child imports it by name. `arguments` and
    the result are passed as JSON. `memory_limit_bytes` is increased in proportion to `data`. If the
    child exceeds a limit, raise `IngestionError` with `limit_error_message`. If it crashes, log its
    stderr and raise `IngestionError` with the cause.
    """
    reader_name = f"{reader.__module__}:{reader.__name__}"
    request = json.dumps([reader_name, arguments, memory_limit_bytes])
    try:
        child = subprocess.run(
            # The child gets this process's `sys.path`. -P excludes the working directory from it.
            [sys.executable, "-P", "-m", __name__, request],
            # OpenBLAS would reserve address space for a thread on every core.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            input=data,
            capture_output=True,
            timeout=timeout_seconds,
            check=True,
        )
    except subprocess.TimeoutExpired as error:
        logger.warning("reader=%s exceeded timeout_seconds=%s", reader_name, timeout_seconds)
        raise IngestionError(limit_error_message) from error
    except subprocess.CalledProcessError as error:
        stderr = error.stderr.decode(errors="replace")
        if OUT_OF_MEMORY_PATTERN.search(stderr):
            logger.warning("reader=%s exceeded its memory limit", reader_name)
            raise IngestionError(limit_error_message) from error
        cause = _describe_crash(error.returncode, stderr)
        stderr_tail = stderr[-MAX_LOGGED_STDERR_LENGTH:]
        logger.error("reader=%s crashed (%s). stderr:\n%s", reader_name, cause, stderr_tail)
        raise IngestionError(
            f"{CRASH_MESSAGE} ({cause}). This has been logged for your admin. "
            "Try a new copy of the file, or paste its text."
        ) from error
    response = json.loads(child.stdout)
    if "error" in response:
        raise IngestionError(response["error"])
    return response["result"]


def _describe_crash(return_code: int, stderr: str) -> str:
    """Return the signal that ended the child, its last exception type, or its exit status."""
    if return_code < 0:
        return signal.strsignal(-return_code) or f"signal {-return_code}"
    exception_types = re.findall(r"^[\w.]+(?:Error|Exception)\b", stderr, re.MULTILINE)
    return exception_types[-1] if exception_types else f"exit status {return_code}"


def _run_reader(
    reader_name: str, arguments: list[object], memory_limit_bytes: int
) -> dict[str, object]:
    """Set the resource limits, call the reader on stdin, and return its result or error.

    This runs in the child process. `reader_name` has the form "module:function".
    """
    reader = resolve_name(reader_name)
    data = sys.stdin.buffer.read()
    logging.disable()
    if sys.platform == "linux":  # Only Linux enforces RLIMIT_AS.
        max_memory_bytes = memory_limit_bytes + MEMORY_BYTES_PER_INPUT_BYTE * len(data)
        resource.setrlimit(resource.RLIMIT_AS, (max_memory_bytes, max_memory_bytes))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        return {"result": reader(data, *arguments)}
    except IngestionError as error:
        return {"error": str(error)}


if __name__ == "__main__":
    sys.stdout.write(json.dumps(_run_reader(*json.loads(sys.argv[1])), default=str))
    sys.stdout.flush()
    os._exit(0)  # Skip interpreter shutdown, which takes as long as parsing a one-page file.
