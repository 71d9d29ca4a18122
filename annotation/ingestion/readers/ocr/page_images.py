"""Decodes the pages of an image file or a PDF as RGB images. Runs in the sandbox process."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from math import sqrt

import pypdfium2
from pi_heif import register_heif_opener
from PIL import Image, ImageOps, ImageSequence

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.readers.ocr.limits import (
    OVERSIZED_IMAGE_MESSAGE,
    check_image_size,
    check_scanned_page_count,
)

IMAGE_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "HEIF")
# An A4 page at 250 dots per inch. More pixels do not improve recognition.
PAGE_PIXEL_COUNT = 6_000_000
MAX_RENDERED_SIDE_PIXELS = 10_000

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)


def iter_image_pages(data: bytes) -> Iterator[Image.Image]:
    """Yield each page of the image file `data`, after checking the limits for all of them."""
    with _translate_errors("picture"):
        image = Image.open(io.BytesIO(data), formats=IMAGE_FORMATS)
        for page_count, page in enumerate(_iter_frames(image), start=1):
            check_scanned_page_count(page_count)
            check_image_size(*page.size)
        for page in _iter_frames(image):
            yield _convert_to_page(page)


def iter_pdf_pages(data: bytes, page_indexes: list[int]) -> Iterator[Image.Image]:
    """Yield the rendered `page_indexes` of the PDF `data`, after checking their images' sizes."""
    with _translate_errors("PDF"):
        document = pypdfium2.PdfDocument(data)
        for index in page_indexes:
            for image in document[index].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
                check_image_size(*image.get_px_size())
        for index in page_indexes:
            page = document[index]
            width, height = page.get_size()
            scale = min(
                sqrt(PAGE_PIXEL_COUNT / (width * height)),
                MAX_RENDERED_SIDE_PIXELS / max(width, height),
            )
            yield page.render(scale=scale).to_pil().convert("RGB")
            page.close()


def reduce_image(image: Image.Image, max_pixel_count: int) -> Image.Image:
    """Return `image`, scaled down to `max_pixel_count` if it is larger."""
    size = _compute_reduced_size(image, max_pixel_count)
    return image.resize(size, reducing_gap=2) if size != image.size else image


def _compute_reduced_size(image: Image.Image, max_pixel_count: int) -> tuple[int, int]:
    scale = min(1, sqrt(max_pixel_count / (image.width * image.height)))
    return max(1, round(image.width * scale)), max(1, round(image.height * scale))


@contextmanager
def _translate_errors(file_description: str) -> Iterator[None]:
    try:
        yield
    except IngestionError, MemoryError:
        raise
    except Image.DecompressionBombError as error:
        raise IngestionError(OVERSIZED_IMAGE_MESSAGE) from error
    except Exception as error:  # The decoders raise arbitrary exception types.
        raise IngestionError(
            f"This is not a readable {file_description}. It may be damaged: get a new copy."
        ) from error


def _iter_frames(image: Image.Image) -> Iterator[Image.Image]:
    """Yield the frames that are pages. In other formats than TIFF, later frames are variants."""
    yield from ImageSequence.Iterator(image) if image.format == "TIFF" else [image]


def _convert_to_page(image: Image.Image) -> Image.Image:
    """Return `image` in RGB on white, reduced, and rotated as its EXIF orientation specifies."""
    image.draft("RGB", _compute_reduced_size(image, PAGE_PIXEL_COUNT))
    if image.mode.startswith("I"):  # `convert` would clip 16-bit values at 255.
        image = image.convert("I").point(lambda value: value / 256)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    page = ImageOps.exif_transpose(reduce_image(image.convert(mode), PAGE_PIXEL_COUNT))
    if mode == "RGBA":
        page = Image.alpha_composite(Image.new(mode, page.size, "white"), page)
    return page.convert("RGB")
