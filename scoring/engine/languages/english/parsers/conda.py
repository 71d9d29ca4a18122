"""Downloads and extracts a pinned conda-forge package."""

import asyncio
import time
from pathlib import Path
from typing import Any, BinaryIO

from rattler import Channel
from rattler.networking import Client
from rattler.package_streaming import download_to_writer, extract
from tqdm import tqdm

from scoring.engine.core.model_download import compute_sha256

CHANNEL = "conda-forge"


def download_package(
    file_name: str, size_bytes: int, destination: Path, read_timeout_seconds: float
) -> None:
    """Download the noarch package `file_name` to `destination`, showing a progress bar.

    Raise `TimeoutError` if no data arrives for `read_timeout_seconds`.
    """
    url = f"{Channel(CHANNEL).base_url}noarch/{file_name}"
    with (
        destination.open("wb") as file,
        tqdm(desc="Downloading", total=size_bytes, unit="B", unit_scale=True) as progress_bar,
    ):
        asyncio.run(
            _download_with_timeout(url, _ProgressWriter(file, progress_bar), read_timeout_seconds)
        )


def extract_package(archive: Path, sha256: str, destination: Path) -> None:
    """Extract `archive` into `destination`. Raise `ValueError` if its hash is not `sha256`."""
    # rattler's `expected_sha` parameter does not reject a mismatched hash.
    if compute_sha256(archive) != sha256:
        raise ValueError(f"{archive.name} is corrupt: its SHA-256 is not the expected {sha256}")
    extract(archive, destination)


class _ProgressWriter:
    """A file wrapper that updates a progress bar and records the time of the last write."""

    def __init__(self, file: BinaryIO, progress_bar: tqdm[Any]) -> None:
        self.file = file
        self.progress_bar = progress_bar
        self.last_write_time = time.monotonic()

    def write(self, chunk: bytes) -> None:
        self.file.write(chunk)
        self.progress_bar.update(len(chunk))
        self.last_write_time = time.monotonic()


async def _download_with_timeout(
    url: str, writer: _ProgressWriter, read_timeout_seconds: float
) -> None:
    """Download `url` to `writer`, or raise `TimeoutError` after `read_timeout_seconds` idle.

    There is no total timeout, because it would fail on a slow connection.
    """
    download_task = asyncio.create_task(download_to_writer(Client(), url, writer))
    while not download_task.done():
        remaining_seconds = writer.last_write_time + read_timeout_seconds - time.monotonic()
        if remaining_seconds <= 0:
            raise TimeoutError(
                f"Read timed out: no data from {url} for {read_timeout_seconds:g} seconds"
            )
        await asyncio.wait([download_task], timeout=remaining_seconds)
    download_task.result()
