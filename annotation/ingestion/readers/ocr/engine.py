"""Detects and recognizes lines of text with RapidOCR's models. Runs in the sandbox process."""

from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import cv2
import numpy as np
import rapidocr
from numpy.typing import NDArray
from PIL import Image
from rapidocr.utils.process_img import get_rotate_crop_image

from annotation.ingestion.readers.ocr.geometry import Box, measure_tilt_degrees
from annotation.ingestion.readers.ocr.legibility import RecognizedWord
from annotation.ingestion.readers.ocr.page_images import reduce_image
from annotation.ingestion.readers.ocr.word_splitting import split_into_words

DETECTION_PIXEL_COUNT = 1_500_000
MIN_DETECTION_SIDE_PIXELS = 64
MAX_UNCORRECTED_TILT_DEGREES = 10
ORIENTATION_SAMPLE_LINE_COUNT = 3
UPRIGHT_CONFIDENCE = 0.95
MODELS_DIRECTORY = Path(rapidocr.__file__).parent / "models"

type Pixels = NDArray[np.uint8]


class RecognizedLine(NamedTuple):
    """A detected line and its words. It has no words if no character was recognized."""

    box: Box
    words: list[RecognizedWord]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def aspect_ratio(self) -> float:
        width, height = np.linalg.norm(self.box[[1, 3]] - self.box[0], axis=1)
        return float(width / max(height, 1))


def recognize_page(image: Image.Image) -> tuple[Image.Image, list[RecognizedLine]]:
    """Return `image`, rotated if it was not upright, and the lines in the returned image."""
    boxes = _detect_boxes(image)
    tilt_degrees = measure_tilt_degrees(boxes)
    if abs(tilt_degrees) > MAX_UNCORRECTED_TILT_DEGREES:
        image = image.rotate(tilt_degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
        boxes = _detect_boxes(image)
    if boxes and _is_upside_down(image, boxes):
        image = image.transpose(Image.Transpose.ROTATE_180)
        boxes = [np.roll(image.size - box, 2, axis=0).astype(np.float32) for box in boxes]
    return image, _recognize_lines(_convert_to_bgr(image), boxes)


@cache
def _load_engine() -> rapidocr.RapidOCR:
    cv2.setNumThreads(1)
    return rapidocr.RapidOCR(
        params={
            # Without explicit paths, RapidOCR downloads a model whose file is missing or changed.
            "Det.model_path": str(MODELS_DIRECTORY / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(MODELS_DIRECTORY / "PP-OCRv6_rec_small.onnx"),
            "Det.limit_side_len": MIN_DETECTION_SIDE_PIXELS,
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            "Global.log_level": "critical",
            "Rec.rec_batch_num": 1,  # A batch is padded to its longest line, which costs time.
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )


def _convert_to_bgr(image: Image.Image) -> Pixels:
    return np.ascontiguousarray(np.asarray(image)[:, :, ::-1])


def _detect_boxes(image: Image.Image) -> list[Box]:
    """Return the boxes of the lines in `image`, largest first."""
    reduced_image = reduce_image(image, DETECTION_PIXEL_COUNT)
    if min(reduced_image.size) < MIN_DETECTION_SIDE_PIXELS / 4:
        return []
    boxes = _load_engine()(_convert_to_bgr(reduced_image), use_rec=False).boxes
    if boxes is None:
        return []
    scaled_boxes = (boxes * image.width / reduced_image.width).astype(np.float32)
    return sorted(scaled_boxes, key=cv2.contourArea, reverse=True)


def _is_upside_down(image: Image.Image, boxes: list[Box]) -> bool:
    """Return whether the largest of `boxes` are recognized with more confidence when inverted."""
    pixels = _convert_to_bgr(image)
    crops = [get_rotate_crop_image(pixels, box) for box in boxes[:ORIENTATION_SAMPLE_LINE_COUNT]]
    upright_confidence = _measure_confidence(crops)
    return upright_confidence < UPRIGHT_CONFIDENCE and upright_confidence < _measure_confidence(
        [np.rot90(crop, 2) for crop in crops]
    )


def _measure_confidence(crops: list[Pixels]) -> float:
    return fmean(_load_engine().recognize_txt(crops).scores)


def _recognize_lines(pixels: Pixels, boxes: list[Box]) -> list[RecognizedLine]:
    engine = _load_engine()
    engine.update_params(return_word_box=True)  # This also returns each character's confidence.
    lines = []
    for box in boxes:
        result = engine.recognize_txt([get_rotate_crop_image(pixels, box)])
        (text,), (details,) = result.txts, result.word_results
        lines.append(RecognizedLine(box, split_into_words(text, details.confs)))
    return lines
