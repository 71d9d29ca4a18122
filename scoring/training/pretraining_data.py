"""Reads the open datasets on which the English pretrained model is fitted.

docs/reference/datasets.md describes the layout of `data_directory`.
"""

import csv
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple
from zlib import crc32

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.files import read_path
from annotation.ingestion.records import Record
from annotation.ingestion.text.ligatures import restore_ligatures
from annotation.ingestion.text.normalization import normalize_text
from scoring.engine.core.document import Document
from scoring.engine.core.parser import Parser
from scoring.engine.encoder import Encoder
from scoring.engine.languages.english.embedding import embed_documents
from scoring.engine.languages.english.features import sentence_levels
from scoring.engine.ml.dataset import Example

type LabelledRecords = list[tuple[Record, float]]

LABELS_DIRECTORY = Path(__file__).with_name("data")
LABELS_FILE = "model-labels.csv"
WRITTEN_PASSAGES_FILE = "model-written-passages.jsonl"
LABEL_COLUMNS = ("anchored_label", "compared_label")
# People rate stories harder than the model labels do, and factual prose easier.
# docs/measurements.md says how these amounts were chosen.
GENRE_ADJUSTMENTS = {"narrative": 0.2, "factual": -0.1}
# CEFR-SP's sentences have a space around every token.
TOKENIZATION_SPACE_PATTERN = re.compile(
    r" (?=[.,;:!?%)\]]|n't\b|'(?:s|re|ve|ll|d|m)\b|' |- )|(?<=[($\[]) |(?<= -) "
)


class RatedSentence(NamedTuple):
    text: str
    ratings: tuple[int, int]


class LabelledPassage(NamedTuple):
    record: Record
    genre: str
    difficulty: float


def read_articles(data_directory: Path) -> LabelledRecords:
    """Return the OneStopEnglish articles, with the publisher's levels as B1, B2 and C1."""
    articles = read_path(data_directory / "english/onestopenglish.jsonl")
    return [
        (replace(article, text=restore_ligatures(article.text)), float(article.value))
        for article in articles
    ]


def read_passages(data_directory: Path) -> list[LabelledPassage]:
    """Return the passages that LABELS_FILE refers to, each with the mean of its model labels.

    Raises IngestionError if a source text is not the one that was labelled.
    """
    rows = _read_csv(LABELS_DIRECTORY / LABELS_FILE)
    passages: list[LabelledPassage] = []
    for source, source_rows in groupby(rows, itemgetter("source")):
        directory = (
            LABELS_DIRECTORY if source == WRITTEN_PASSAGES_FILE else data_directory / "english"
        )
        with (directory / source).open(encoding="utf-8") as file:
            documents = {document["id"]: document for document in map(json.loads, file)}
        passages += (_build_passage(row, documents[row["id"]]) for row in source_rows)
    return passages


def read_sentence_ratings(data_directory: Path) -> list[RatedSentence]:
    """Return CEFR-SP's sentences, each with two people's ratings."""
    return [
        RatedSentence(
            TOKENIZATION_SPACE_PATTERN.sub("", row["text"]),
            (int(row["rater_a"]), int(row["rater_b"])),
        )
        for row in _read_csv(data_directory / "english/cefr-sp-sentences.csv")
    ]


def parse_sentences(
    sentences: Sequence[RatedSentence], parser: Parser
) -> list[tuple[Document, float]]:
    """Return the parse and the mean rating of each of `sentences` that parses as one sentence."""
    documents = parser.parse_texts([text for text, _ in sentences], include_entities=False)
    return [
        (document, fmean(sentence.ratings))
        for document, sentence in zip(documents, sentences, strict=True)
        if len(document.sentences) == 1
    ]


def build_sentence_examples(
    rated_sentences: Sequence[tuple[Document, float]], encoder: Encoder
) -> list[Example]:
    """Return a training example for each (document, level) pair in `rated_sentences`."""
    return [
        Example(
            str(index),
            sentence_levels.compute_features(document),
            level,
            embedding=embed_documents([document], encoder)[0].embedding,
        )
        for index, (document, level) in enumerate(rated_sentences)
    ]


def _build_passage(row: dict[str, str], document: dict[str, Any]) -> LabelledPassage:
    text = document["text"][int(row["start"]) : int(row["end"])]
    if crc32(text.encode()) != int(row["crc32"], 16):
        raise IngestionError(f"{row['source']}: the text of {row['id']} is not the one labelled.")
    label = fmean(float(row[column]) for column in LABEL_COLUMNS if row[column])
    return LabelledPassage(
        Record(normalize_text(text), group=document.get("group", row["id"])),
        row["genre"],
        label + GENRE_ADJUSTMENTS.get(row["genre"], 0),
    )


def _read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
