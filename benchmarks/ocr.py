"""Measures OCR on pages that are rendered as tilted, blurred photos.

    python -m benchmarks.ocr DATA

Each page holds the first paragraphs of a OneStopEnglish article, in one or two columns. The times
include starting the sandbox process and loading the models.
"""

import os
import re
import time
from difflib import SequenceMatcher
from itertools import accumulate
from random import Random
from typing import NamedTuple

import numpy as np

from annotation.ingestion.files import read_path, read_records
from annotation.ingestion.records import Record
from benchmarks.arguments import parse_arguments
from benchmarks.harness.documents import make_pdf
from benchmarks.harness.photos import make_photo, render_page
from scoring.engine.analyser import Analyser
from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.encoder import load_encoder
from scoring.engine.languages.english.definition import LANGUAGE
from scoring.engine.parser_loading import load_parser
from scoring.engine.pretrained import load_pretrained_model

PAGE_COUNT = 20
MAX_PAGE_WORD_COUNT = 420
PARAGRAPH_STYLES = ({"spaceAfter": 8}, {"firstLineIndent": 18, "alignment": 4})
WORD_PATTERN = re.compile(r"\w+")


class Trial(NamedTuple):
    source_text: str
    record: Record
    cpu_seconds: float
    wall_seconds: float


def truncate_to_page(text: str) -> str:
    """Return the leading paragraphs of `text` that total at most `MAX_PAGE_WORD_COUNT` words."""
    paragraphs = [line for line in text.splitlines() if line]
    totals = accumulate(len(paragraph.split()) for paragraph in paragraphs)
    return "\n\n".join(paragraphs[: sum(total <= MAX_PAGE_WORD_COUNT for total in totals)])


def run_trial(text: str, page_index: int) -> Trial:
    """Photograph `text` in the layout for `page_index`, and read the photo."""
    pdf = make_pdf(
        text, column_count=1 + page_index % 2, style=PARAGRAPH_STYLES[page_index // 2 % 2]
    )
    photo = make_photo(render_page(pdf), Random(page_index))
    start_cpu_seconds, start_time = get_cpu_seconds(), time.perf_counter()
    (record,) = read_records("page.jpg", photo)
    return Trial(
        text, record, get_cpu_seconds() - start_cpu_seconds, time.perf_counter() - start_time
    )


def get_cpu_seconds() -> float:
    """Return the user and system time of this process and its finished children."""
    return sum(os.times()[:4])


def print_word_accuracy(trials: list[Trial]) -> None:
    """Print the share of source words that are read in order, and how well errors are marked."""
    recalls, word_counts = [], []
    misread_count = marked_misread_count = marked_count = 0
    for trial in trials:
        source_words = WORD_PATTERN.findall(trial.source_text)
        matches = list(WORD_PATTERN.finditer(trial.record.text))
        matcher = SequenceMatcher(None, source_words, [m[0] for m in matches], autojunk=False)
        correct_indexes = {
            index
            for _, start, size in matcher.get_matching_blocks()
            for index in range(start, start + size)
        }
        recalls.append(len(correct_indexes) / len(source_words))
        word_counts.append(len(source_words))
        spans = trial.record.ocr.find_doubtful_spans(trial.record.text) if trial.record.ocr else []
        marked_count += len(spans)
        for index, match in enumerate(matches):
            if index not in correct_indexes:
                misread_count += 1
                marked_misread_count += any(start <= match.start() < end for start, end in spans)
    print(
        f"Words read: {np.average(recalls, weights=word_counts):.2%} of {sum(word_counts):,}, "
        f"worst page {min(recalls):.2%}"
    )
    print(
        f"Marked as doubtful: {marked_count}, with {marked_misread_count} of {misread_count} errors"
    )


def main() -> None:
    options = parse_arguments(__doc__)
    articles = read_path(options.data_directory / "english/onestopenglish.jsonl")
    trials = [
        run_trial(truncate_to_page(article.text), page_index)
        for page_index, article in enumerate(Random(0).sample(articles, PAGE_COUNT))
    ]
    print_word_accuracy(trials)
    for name, seconds in (
        ("CPU", [trial.cpu_seconds for trial in trials]),
        ("Wall-clock", [trial.wall_seconds for trial in trials]),
    ):
        print(f"{name} seconds a page: mean {np.mean(seconds):.1f}, maximum {max(seconds):.1f}")

    parser = load_parser(options.parser, options.models_directory)
    analyser = Analyser(LANGUAGE, parser, WordRanks(), load_encoder(options.models_directory))
    model = load_pretrained_model(LANGUAGE.code, options.parser).model
    texts = [text for trial in trials for text in (trial.source_text, trial.record.text)]
    documents = list(parser.parse_texts(texts, include_entities=False))
    difficulties = model.predict_difficulties(analyser.measure_documents(documents))
    differences = abs(difficulties[::2] - difficulties[1::2])
    print(f"Difficulty difference: mean {differences.mean():.3f}, maximum {differences.max():.3f}")


if __name__ == "__main__":
    main()
