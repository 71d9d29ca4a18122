"""The function that the sandbox calls to run OCR."""

from typing import Any


def summarize_pages(data: bytes, pdf_page_indexes: list[int] | None) -> list[dict[str, Any]]:
    """Return a summary of each page of the image file `data`, or of `pdf_page_indexes` of a PDF."""
    # Imported here, so that only the sandbox process loads the libraries.
    from annotation.ingestion.readers.ocr import page_images  # noqa: PLC0415

    if pdf_page_indexes is None:
        images = page_images.iter_image_pages(data)
    else:
        images = page_images.iter_pdf_pages(data, pdf_page_indexes)
    summaries = []
    for image in images:
        # Imported after the limits are checked, because OpenCV and onnxruntime are slow to load.
        from annotation.ingestion.readers.ocr.page_summary import summarize_page  # noqa: PLC0415

        summaries.append(summarize_page(image))
    return summaries
