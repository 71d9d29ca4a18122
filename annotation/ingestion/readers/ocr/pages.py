"""Runs OCR in the sandbox, whose exit frees the models' memory, and describes the outcome."""

from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from annotation.ingestion.ocr_result import DoubtfulWord, OcrResult
from annotation.ingestion.readers.layout.columns import TextLine
from annotation.ingestion.readers.layout.drop_capitals import join_drop_capitals
from annotation.ingestion.readers.layout.headers_footers import remove_headers_and_footers
from annotation.ingestion.readers.ocr.entry_point import summarize_pages
from annotation.ingestion.sandbox import run_in_sandbox

# The limit is on address space, of which the libraries reserve much more than they use.
MEMORY_LIMIT_BYTES = 2500 * 2**20
TIMEOUT_SECONDS = 25 * 60
TOO_COMPLEX_MESSAGE = "This scan is too big or too complex for us to read. Save fewer pages."
LANGUAGE_NOTICE = "We read only clear, printed English in photos and scans, not Russian."
ILLEGIBLE_MESSAGE = (
    f"We could not read the words in this photo or scan. {LANGUAGE_NOTICE} "
    "Take a sharper photo, or type or paste the text."
)


class ScannedPage(NamedTuple):
    """The result of OCR for one page. An illegible page has no lines."""

    lines: list[TextLine]  # without headers and footers
    doubtful_words: list[DoubtfulWord]
    illegible_line_count: int
    preview: str  # Base64-encoded JPEG


def recognize_pages(
    data: bytes, pdf_page_indexes: list[int] | None = None
) -> dict[int, ScannedPage]:
    """Return the pages of the image file `data`, or `pdf_page_indexes` of a PDF, by index."""
    summaries = run_in_sandbox(
        summarize_pages,
        data,
        pdf_page_indexes,
        limit_error_message=TOO_COMPLEX_MESSAGE,
        memory_limit_bytes=MEMORY_LIMIT_BYTES,
        timeout_seconds=TIMEOUT_SECONDS,
    )
    bodies = remove_headers_and_footers(
        [join_drop_capitals([TextLine(*row) for row in page["lines"]]) for page in summaries],
        [page["height"] for page in summaries],
    )
    return {
        index: ScannedPage(
            lines=body,
            doubtful_words=[DoubtfulWord(**word) for word in page["doubtful_words"]],
            illegible_line_count=page["illegible_line_count"],
            preview=page["preview"],
        )
        for index, page, body in zip(
            pdf_page_indexes or range(len(summaries)), summaries, bodies, strict=True
        )
    }


def build_ocr_result(pages_by_index: Mapping[int, ScannedPage]) -> OcrResult | None:
    """Return what the user needs to check `pages_by_index`, or None if OCR read no text."""
    if not any(page.lines for page in pages_by_index.values()):
        return None
    return OcrResult(
        [word for page in pages_by_index.values() for word in page.doubtful_words],
        {index + 1: page.preview for index, page in pages_by_index.items()},
    )


def format_illegible_warning(pages_by_index: Mapping[int, ScannedPage]) -> str:
    """Return a warning about the illegible pages and lines of `pages_by_index`, or ""."""
    sentences = []
    if indexes := [
        index
        for index, page in pages_by_index.items()
        if page.illegible_line_count and not page.lines
    ]:
        sentences.append(describe_unread_pages(indexes))
    if line_count := sum(
        page.illegible_line_count for page in pages_by_index.values() if page.lines
    ):
        subject = "1 line was" if line_count == 1 else f"{line_count} lines were"
        sentences.append(f"{subject} not read.")
    return " ".join([*sentences, LANGUAGE_NOTICE]) if sentences else ""


def describe_unread_pages(page_indexes: list[int]) -> str:
    """Return a sentence such as "Pages 1, 4–5 were not read." for the sorted `page_indexes`."""
    # Consecutive page indexes have the same difference from their position in the list.
    runs = [
        [index + 1 for _, index in run]
        for _, run in groupby(enumerate(page_indexes), key=lambda pair: pair[1] - pair[0])
    ]
    page_ranges = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    if len(page_indexes) == 1:
        return f"Page {page_ranges} was not read."
    return f"Pages {page_ranges} were not read."
