"""Downloads the OneStopEnglish collection into the library."""

import requests
from django.conf import settings

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.readers.onestopenglish import (
    ARCHIVE_URL,
    COLLECTION_NAME,
    MAX_ARCHIVE_BYTES,
    read_corpus_archive,
)
from scoring.engine.core.progress import ProgressCallback
from scoring.library.add_texts import add_records

SOCKET_TIMEOUT_SECONDS = 30
CHUNK_BYTES = 2**16


def download_collection(report_progress: ProgressCallback) -> None:
    """Download the collection and add its texts. `report_progress` receives byte counts."""
    url = settings.COLLECTION_URL or ARCHIVE_URL
    try:
        records = read_corpus_archive(_download_archive(url, report_progress))
    except (requests.RequestException, IngestionError) as error:
        raise IngestionError(
            f"{COLLECTION_NAME} could not be downloaded: {_describe_error(error)} "
            f"You can fetch {url} on another computer and add it here as a ZIP file."
        ) from error
    add_records(records)


def _download_archive(url: str, report_progress: ProgressCallback) -> bytes:
    data = bytearray()
    with requests.get(url, stream=True, timeout=SOCKET_TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        total_bytes = int(response.headers.get("Content-Length", 0))
        for chunk in response.iter_content(CHUNK_BYTES):
            data += chunk
            if len(data) > MAX_ARCHIVE_BYTES:
                raise IngestionError("The file is far larger than the collection.")
            report_progress(len(data), total_bytes)
    return bytes(data)


def _describe_error(error: Exception) -> str:
    if isinstance(error, requests.HTTPError):
        return f"the server answered {error.response.status_code} {error.response.reason}."
    if isinstance(error, requests.RequestException):
        return "the server could not be reached, or the connection broke."
    return str(error)
