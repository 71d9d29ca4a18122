"""Recognizes a page image, and summarizes it as JSON-ready data. Runs in the sandbox process."""

import io
from base64 import b64encode
from dataclasses import asdict
from typing import Any

from PIL import Image

from annotation.ingestion.readers.ocr.engine import RecognizedLine, recognize_page
from annotation.ingestion.readers.ocr.geometry import flatten_lines
from annotation.ingestion.readers.ocr.legibility import (
    is_line_legible,
    is_page_legible,
    iter_doubtful_words,
)
from annotation.ingestion.readers.ocr.page_images import reduce_image

PREVIEW_PIXEL_COUNT = 2_500_000
PREVIEW_JPEG_QUALITY = 70
EDGE_WIDTH_RATIO = 0.01
MAX_FRAGMENT_WIDTH_RATIO = 0.3


def summarize_page(image: Image.Image) -> dict[str, Any]:
    """Return the legible lines of `image`, its doubtful words and a preview."""
    image, all_lines = recognize_page(image)
    all_lines = _remove_facing_page(all_lines, image.width)
    legible_lines = [line for line in all_lines if is_line_legible(line.words, line.aspect_ratio)]
    if not is_page_legible([line.words for line in legible_lines], len(all_lines)):
        legible_lines = []
    lines, height = flatten_lines(
        [line.box for line in legible_lines], [line.text for line in legible_lines], image.size
    )
    return {
        "height": height,
        "lines": lines,
        "doubtful_words": [
            asdict(word) for line in legible_lines for word in iter_doubtful_words(line.words)
        ],
        "illegible_line_count": len(all_lines) - len(legible_lines),
        "preview": _encode_preview(image),
    }


def _remove_facing_page(lines: list[RecognizedLine], image_width: int) -> list[RecognizedLine]:
    """Return `lines` without those of a neighbouring page that the photo's side cuts off."""
    extents = [(line.box[:, 0].min(), line.box[:, 0].max()) for line in lines]
    max_width = max((right - left for left, right in extents), default=0)
    main_extents = [
        (left, right)
        for left, right in extents
        if right - left >= MAX_FRAGMENT_WIDTH_RATIO * max_width
    ]
    return [
        line
        for line, (left, right) in zip(lines, extents, strict=True)
        if min(left, image_width - right) > EDGE_WIDTH_RATIO * image_width
        or any(left < main_right and main_left < right for main_left, main_right in main_extents)
    ]


def _encode_preview(image: Image.Image) -> str:
    """Return `image` as a Base64-encoded JPEG, without metadata such as the camera's location."""
    preview = reduce_image(image, PREVIEW_PIXEL_COUNT)
    preview.info = {}
    preview.save(output := io.BytesIO(), "JPEG", quality=PREVIEW_JPEG_QUALITY)
    return b64encode(output.getvalue()).decode()
