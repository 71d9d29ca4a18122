"""Reads the article or document at a URL."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.files import MAX_UPLOAD_BYTES, read_file
from annotation.ingestion.readers.registry import FORMATS_BY_SUFFIX, SUFFIX_BY_CONTENT_TYPE
from annotation.ingestion.records import Record

if TYPE_CHECKING:
    from annotation.ingestion.sources.http_client import DownloadResult

MAX_URL_LENGTH = 2000
# The lookahead excludes a port, as in "example.org:8080/news".
SCHEME_PATTERN = re.compile(r"[a-z][a-z+-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
INVALID_URL_MESSAGE = "This is not a web address. It should look like https://example.org/article."


def read_url(url: str) -> Record:
    """Return the article or document at the public `url`, or raise `IngestionError`."""
    # Imported here, because most processes never need the HTTP libraries.
    from annotation.ingestion.sources.http_client import download_url  # noqa: PLC0415

    url = _normalize_url(url.strip())
    download = download_url(url, MAX_UPLOAD_BYTES)
    url_parts = urlsplit(download.url)
    path = PurePosixPath(unquote(url_parts.path))
    suffix = _choose_suffix(download, path.suffix.lower())
    file_name = f"{path.stem or url_parts.hostname}{suffix}"
    (file_result,) = read_file(file_name, _transcode_body(download, suffix))
    if file_result.error or not file_result.records[0].text:
        raise IngestionError(file_result.error or "There is no text at this address.")
    return replace(file_result.records[0], id="", url=url)


def _normalize_url(raw_url: str) -> str:
    """Validate `raw_url`, and return it with "https://" prepended if it has no scheme."""
    url = raw_url if SCHEME_PATTERN.match(raw_url) else f"https://{raw_url.removeprefix('//')}"
    try:
        url_parts = urlsplit(url)
    except ValueError:
        raise IngestionError(INVALID_URL_MESSAGE) from None
    is_http_url = (
        url_parts.scheme in ("http", "https") and url_parts.hostname and " " not in url_parts.netloc
    )
    if not is_http_url or not url.isprintable() or len(url) > MAX_URL_LENGTH:
        raise IngestionError(INVALID_URL_MESSAGE)
    if url_parts.username is not None:
        raise IngestionError("Take the name and password out: others will see the address.")
    return url


def _choose_suffix(download: DownloadResult, url_suffix: str) -> str:
    """Return the suffix that selects the reader for `download`. `url_suffix` is a fallback."""
    if download.data.startswith(b"%PDF-"):
        return ".pdf"
    if download.content_type.endswith("/octet-stream"):
        return url_suffix if url_suffix in FORMATS_BY_SUFFIX else ".html"
    if download.content_type not in SUFFIX_BY_CONTENT_TYPE:
        raise IngestionError(
            f"This address leads to a file ({download.content_type}), not to a page or a document. "
            "Download the file, and add it here."
        )
    if download.content_type == "text/plain" and url_suffix in (".md", ".srt", ".vtt"):
        return url_suffix
    return SUFFIX_BY_CONTENT_TYPE[download.content_type]


def _transcode_body(download: DownloadResult, suffix: str) -> bytes:
    """Return the body of `download`, converting text from its declared charset to UTF-8.

    A declared ISO-8859-1 is ignored, because servers send it by default.
    """
    if suffix in (".html", ".txt", ".md") and download.charset not in (None, "iso-8859-1"):
        with suppress(LookupError, ValueError):
            return (
                download.data.decode(download.charset or "")
                .removeprefix("\ufeff")
                .encode("utf-8-sig")
            )
    return download.data
