"""Simulates a phone photo of a printed page."""

import io
from random import Random

import cv2
import numpy as np
import pypdfium2
from PIL import Image, ImageFilter

PAGE_SCALE = 3  # pixels per point: 216 dots per inch
MAX_CORNER_SHIFT_RATIO = 0.02
DESK_COLOR = (120, 95, 70)


def render_page(pdf: bytes, scale: float = PAGE_SCALE) -> Image.Image:
    """Return the first page of `pdf`, at `scale` pixels per point."""
    image: Image.Image = pypdfium2.PdfDocument(pdf)[0].render(scale=scale).to_pil()
    return image.convert("RGB")


def make_photo(page: Image.Image, rng: Random) -> bytes:
    """Return a JPEG of `page` on a desk, with tilt, perspective, a shadow, blur and noise."""
    tilt_degrees = rng.choice([-1, 1]) * rng.uniform(1, 6)
    image = page.rotate(tilt_degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=DESK_COLOR)
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * image.size
    noise_rng = np.random.default_rng(rng.getrandbits(32))
    shifts = noise_rng.uniform(-1, 1, (4, 2)) * MAX_CORNER_SHIFT_RATIO * image.size
    transform = cv2.getPerspectiveTransform(
        corners.astype(np.float32), (corners + shifts).astype(np.float32)
    )
    warped = cv2.warpPerspective(np.asarray(image), transform, image.size, borderValue=DESK_COLOR)
    blurred = Image.fromarray(warped).filter(ImageFilter.GaussianBlur(rng.uniform(1, 2)))
    lighting = np.linspace(rng.uniform(0.6, 0.95), rng.uniform(0.6, 0.95), image.width)
    noise = noise_rng.normal(0, 4, (image.height, image.width, 1))
    pixels = (np.asarray(blurred) * lighting[:, None] + noise).clip(0, 255).astype(np.uint8)
    Image.fromarray(pixels).save(output := io.BytesIO(), "JPEG", quality=75)
    return output.getvalue()
