"""Limits on the images that OCR reads. They are checked before any pixel is decoded."""

from annotation.ingestion.errors import IngestionError

MAX_SCANNED_PAGE_COUNT = 30
MAX_PIXEL_COUNT = 65_000_000
MAX_SIDE_PIXELS = 20_000
OVERSIZED_IMAGE_MESSAGE = (
    f"This picture is over the limit of {MAX_PIXEL_COUNT // 10**6} megapixels, or "
    f"{MAX_SIDE_PIXELS:,} pixels a side. Save a smaller copy."
)


def check_image_size(width: int, height: int) -> None:
    """Raise `IngestionError` if the size exceeds `MAX_PIXEL_COUNT` or `MAX_SIDE_PIXELS`."""
    if width * height > MAX_PIXEL_COUNT or max(width, height) > MAX_SIDE_PIXELS:
        raise IngestionError(OVERSIZED_IMAGE_MESSAGE)


def check_scanned_page_count(page_count: int) -> None:
    """Raise `IngestionError` if `page_count` exceeds `MAX_SCANNED_PAGE_COUNT`."""
    if page_count > MAX_SCANNED_PAGE_COUNT:
        raise IngestionError(
            f"This scan is over the limit of {MAX_SCANNED_PAGE_COUNT} scanned pages a file. "
            "Save only the pages that you need."
        )
