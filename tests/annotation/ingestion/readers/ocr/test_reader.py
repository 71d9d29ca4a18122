"""Tests for reading photos and scanned PDFs. The images are small, because OCR is slow."""

import io
import struct
import zlib
from base64 import b64decode
from pathlib import Path

import pytest
from matplotlib import get_data_path
from PIL import ExifTags, Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from annotation.ingestion.readers.ocr.limits import MAX_SCANNED_PAGE_COUNT
from tests.annotation.ingestion.helpers import get_read_error, read_single_record

FONT = ImageFont.truetype(f"{get_data_path()}/fonts/ttf/DejaVuSerif.ttf", 20)
ENGLISH_LINES = "The fox went down to the\nriver. It waited there."
ENGLISH_TEXT = ENGLISH_LINES.replace("\n", " ")
RUSSIAN_LINES = "Зимой здесь холодно, и мы\nсидим дома. МАМА ТАМ."
BLANK_IMAGE = Image.new("L", (8, 8), "white")
in_process = pytest.mark.usefixtures("no_sandbox")


def draw_text(text, mode="RGB", background="white"):
    image = Image.new(mode, (360, 140), background)
    ImageDraw.Draw(image).multiline_text((25, 40), text, "black", FONT, spacing=8)
    return image


def encode_image(image, image_format, **options):
    image.save(output := io.BytesIO(), image_format, **options)
    return output.getvalue()


def make_scan(*pages, stamp=""):
    """Return a PDF in which each of `pages` is an image or a string."""
    canvas = Canvas(io.BytesIO(), pagesize=(360, 140))
    for page in pages:
        if isinstance(page, str):
            canvas.drawString(25, 70, page)
        else:
            canvas.drawImage(ImageReader(page), 0, 0, 360, 140)
            canvas.drawString(25, 25, stamp)
        canvas.showPage()
    return canvas.getpdfdata()


def make_png_header(width, height):
    """Return a PNG that declares the given size and has no pixel data."""
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


@pytest.fixture
def low_resolution(monkeypatch):
    monkeypatch.setattr("annotation.ingestion.readers.ocr.page_images.PAGE_PIXEL_COUNT", 60_000)


def test_photo_is_read_in_sandbox_and_preview_is_upright_without_metadata():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Make] = "Camera"
    photo = draw_text(ENGLISH_LINES).rotate(90, expand=True)
    record = read_single_record("Fox.jpg", encode_image(photo, "JPEG", exif=exif))
    assert (record.title, record.text, record.warning) == ("Fox", ENGLISH_TEXT, "")
    preview = Image.open(io.BytesIO(b64decode(record.ocr.previews_by_page_number[1])))
    assert preview.size == (360, 140)
    assert not preview.getexif()


@in_process
@pytest.mark.parametrize("angle_degrees", [6, 25, 90, 180, 270])
def test_rotated_photo_without_exif(angle_degrees):
    photo = draw_text(ENGLISH_LINES).rotate(
        angle_degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white"
    )
    assert read_single_record("a.webp", encode_image(photo, "WEBP")).text == ENGLISH_TEXT


@in_process
@pytest.mark.parametrize(
    "image",
    [
        draw_text(ENGLISH_LINES, "RGBA", (0, 0, 0, 0)),
        draw_text(ENGLISH_LINES).convert("I").point(lambda v: 200 * v + 9000).convert("I;16"),
    ],
    ids=["transparent", "16-bit"],
)
def test_png_color_modes(image):
    assert read_single_record("a.png", encode_image(image, "PNG")).text == ENGLISH_TEXT


@in_process
def test_heic_photo():
    data = Path(__file__).with_name("photo.heic").read_bytes()
    assert read_single_record("a.HEIC", data).text == ENGLISH_TEXT


@in_process
def test_russian_photo_is_rejected():
    assert "not Russian" in get_read_error("a.png", encode_image(draw_text(RUSSIAN_LINES), "PNG"))


@in_process
def test_multipage_tiff_warns_about_russian_page():
    data = encode_image(
        draw_text(RUSSIAN_LINES), "TIFF", save_all=True, append_images=[draw_text(ENGLISH_LINES)]
    )
    record = read_single_record("a.tif", data)
    assert record.text == ENGLISH_TEXT
    assert record.warning.startswith("Page 1 was not read.")


@in_process
def test_unknown_word_is_doubtful():
    data = encode_image(draw_text("The fox went down to the\nold rivqer and waited."), "PNG")
    record = read_single_record("a.png", data)
    spans = record.ocr.find_doubtful_spans(record.text)
    doubtful_words = {record.text[start:end] for start, end in spans}
    assert "rivqer" in doubtful_words
    assert "waited." not in doubtful_words


@pytest.mark.usefixtures("no_sandbox", "low_resolution")
def test_partly_scanned_pdf_keeps_page_order_and_ignores_illustrations():
    data = make_scan("It was morning.", draw_text(ENGLISH_LINES), draw_text("BAKERY"), "The end.")
    record = read_single_record("a.pdf", data)
    assert record.text.split() == f"It was morning. {ENGLISH_TEXT} The end.".split()
    assert record.warning == ""
    assert list(record.ocr.previews_by_page_number) == [2]


@pytest.mark.usefixtures("no_sandbox", "low_resolution")
def test_scanner_stamp_does_not_prevent_ocr():
    data = make_scan(draw_text(ENGLISH_LINES), stamp="Scanned with PocketScan.")
    assert read_single_record("a.pdf", data).text.startswith(ENGLISH_TEXT)


@in_process
def test_text_pdf_with_too_many_scanned_pages_is_read_with_warning():
    record = read_single_record(
        "a.pdf", make_scan(*["It rained."] * 31, *[BLANK_IMAGE] * (MAX_SCANNED_PAGE_COUNT + 1))
    )
    assert record.warning.startswith("Pages 32–62 were not read.")
    assert record.ocr is None


@in_process
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(
    ("name", "make_data", "message"),
    [
        ("a.png", lambda: make_png_header(9_000, 9_000), "65 megapixels"),
        ("a.png", lambda: make_png_header(60_000, 60_000), "65 megapixels"),
        ("a.png", lambda: make_png_header(1, 1_000_000), "pixels a side"),
        ("a.pdf", lambda: make_scan(Image.new("L", (20_001, 1))), "pixels a side"),
        ("a.pdf", lambda: make_scan(*[BLANK_IMAGE] * 31), "30 scanned pages"),
        (
            "a.tif",
            lambda: encode_image(BLANK_IMAGE, "TIFF", append_images=[BLANK_IMAGE] * 30),
            "30 scanned pages",
        ),
        ("a.png", lambda: make_png_header(100, 100), "damaged"),
        ("a.png", lambda: encode_image(BLANK_IMAGE, "PNG"), "could not read the words"),
    ],
)
def test_invalid_image_is_rejected(name, make_data, message):
    assert message in get_read_error(name, make_data())
