"""The review in which the uploader checks a text that was read by OCR."""

from base64 import b64decode
from typing import TypedDict

from annotation.ingestion.files import FileResult
from scoring.uploads.review_request import Review

OCR_REVIEW_URL_NAME = "check-ocr"


class OcrReviewData(TypedDict):
    """The `review_data` of an item that waits for this review."""

    text: str  # with its apparatus
    title: str
    author: str
    url: str
    warning: str
    doubtful_spans: list[tuple[int, int]]
    page_numbers: list[int]  # of the attached previews


def build_ocr_review(file_result: FileResult) -> Review | None:
    """Return a review of the document in `file_result` if OCR read any of it."""
    record = file_result.records[0] if file_result.records else None
    if record is None or record.ocr is None:
        return None
    previews = record.ocr.previews_by_page_number
    data = OcrReviewData(
        text=record.whole_text,
        title=record.title,
        author=record.author,
        url=record.url,
        warning=record.warning,
        doubtful_spans=record.ocr.find_doubtful_spans(record.whole_text),
        page_numbers=sorted(previews),
    )
    attachments = {get_preview_name(number): b64decode(jpeg) for number, jpeg in previews.items()}
    return Review(OCR_REVIEW_URL_NAME, "Check the text", data, attachments)


def get_preview_name(page_number: int) -> str:
    return f"page-{page_number}"
