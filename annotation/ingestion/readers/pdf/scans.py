"""Distinguishes scanned pages from the illustrated pages of a picture book."""

import re
from typing import Any

from annotation.ingestion.readers.layout.columns import TextLine

# A smaller image is a logo or a decoration.
MIN_SCAN_AREA_RATIO = 0.05
FULL_PAGE_AREA_RATIO = 0.5
# A scanner may stamp a few words on each page.
MAX_STAMP_WORD_COUNT = 10
SCANNER_STAMP_PATTERN = re.compile(r"scann(?:ed (?:by|with)|er\b)|digiti[sz]ed|сканирован", re.I)
SENTENCE_END_PATTERN = re.compile(r"[^\W\d]{2}[.!?…][\"'’”»]*$")
MIN_PICTURE_BOOK_CAPTION_COUNT = 3
MAX_ILLUSTRATION_LINE_COUNT = 1


def find_scanned_pages(pages: list[dict[str, Any]], bodies: list[list[TextLine]]) -> list[int]:
    """Return the indexes of the `pages` whose text, if any, cannot be extracted.

    `bodies` holds the lines of each page, without headers and footers.
    """
    texts = [" ".join(line.text for line in body) for body in bodies]
    captions = {
        index: text
        for index, (page, text) in enumerate(zip(pages, texts, strict=True))
        if page["image_area_ratio"] > FULL_PAGE_AREA_RATIO
        and 0 < len(text.split()) <= MAX_STAMP_WORD_COUNT
    }
    stamped_indexes = _find_stamped_pages(captions)
    return [
        index
        for index, (page, text) in enumerate(zip(pages, texts, strict=True))
        if index in stamped_indexes or not (text or page["rotated_blocks"] or _is_blank(page))
    ]


def _is_blank(page: dict[str, Any]) -> bool:
    has_graphics = page["image_area_ratio"] > MIN_SCAN_AREA_RATIO or page["has_outlined_text"]
    return page["is_legible"] and not has_graphics


def _find_stamped_pages(captions: dict[int, str]) -> set[int]:
    """Return the keys of the `captions` that are stamps on a scan rather than parts of a story.

    Stamps differ only in their digits. A story's captions vary, or are whole sentences.
    """
    candidates = {
        index: text for index, text in captions.items() if not SCANNER_STAMP_PATTERN.search(text)
    }
    distinct_texts = {re.sub(r"\d+", "", text) for text in candidates.values()}
    is_story = len(distinct_texts) >= MIN_PICTURE_BOOK_CAPTION_COUNT or (
        len(distinct_texts) == len(candidates)
        and any(map(SENTENCE_END_PATTERN.search, distinct_texts))
    )
    return captions.keys() - candidates.keys() if is_story else set(captions)


def is_illustration_text(lines: list[TextLine], illegible_line_count: int) -> bool:
    """Return whether OCR found no more on a page than the labels or signs of an illustration."""
    text = " ".join(line.text for line in lines)
    return (
        illegible_line_count <= MAX_ILLUSTRATION_LINE_COUNT
        and len(text.split()) <= MAX_STAMP_WORD_COUNT
        and not SENTENCE_END_PATTERN.search(text)
    )
