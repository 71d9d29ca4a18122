"""Reads SubRip and WebVTT subtitles as paragraphs, each of which starts with its time."""

import html
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pysubs2 import SSAFile

from annotation.ingestion.apparatus.hints import mark_apparatus
from annotation.ingestion.apparatus.spans import ApparatusKind
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.extracted_text import ExtractedText
from annotation.ingestion.limits import MAX_CHARACTER_COUNT, make_text_too_long_error
from annotation.ingestion.text.decoding import decode_bytes
from annotation.ingestion.text.normalization import LINE_BREAK_PATTERN

INVALID_SUBTITLES_MESSAGE = "These are not readable subtitles. If it is a text, rename it to .txt."
MAX_SUBTITLE_BYTES = 2 * MAX_CHARACTER_COUNT
MAX_CUE_COUNT = 30_000
MAX_CUE_LENGTH = 2000  # pysubs2 takes quadratic time to strip the tags of a cue.
MIN_PARAGRAPH_PAUSE_MILLISECONDS = 2000
# Automatic captions and lyrics have no punctuation, so each of their lines stays separate.
MIN_SENTENCE_END_RATIO = 0.05
# A cue from its timing line. pysubs2 would append identifiers and comments to the previous cue.
CUE_PATTERN = re.compile(r"^ *\d[\d:.,]+ *-+> *\d.*(?:\n(?!\d+\n.*-->|.*-->).+)*", re.MULTILINE)
WORD_TIMING_PATTERN = re.compile(r"<[\d:.]+>")
SENTENCE_END_PATTERN = re.compile(r"[.!?…♪\])][\"'’”»)]*$")
SPEAKER_LABEL_PATTERN = re.compile(r"^[A-ZА-ЯЁ][A-ZА-ЯЁ .]{1,20}:(?= )")
SPEAKER_CHANGE_PATTERN = re.compile(rf"(?:[-–—]|>>) ?|(?={SPEAKER_LABEL_PATTERN.pattern}|♪)")
SOUND_DESCRIPTION_PATTERN = re.compile(r"\[[^\[\]]{1,60}\]|\([A-ZА-ЯЁ ]{3,60}\)")


class SubtitleLine(NamedTuple):
    """One line of a cue, with the cue's times in milliseconds."""

    text: str
    start: int
    end: int


def read_subtitles(data: bytes) -> ExtractedText:
    """Extract the speech in the SubRip or WebVTT file `data`, joining sentences across cues."""
    if len(data) > MAX_SUBTITLE_BYTES or data.count(b"->") > MAX_CUE_COUNT:
        raise make_text_too_long_error()
    lines = list(_iter_lines(_parse_cues(decode_bytes(data))))
    return ExtractedText("\n\n".join(map(_format_paragraph, _group_into_paragraphs(lines))))


def _parse_cues(source: str) -> SSAFile:
    cues = CUE_PATTERN.findall(WORD_TIMING_PATTERN.sub("", LINE_BREAK_PATTERN.sub("\n", source)))
    if not cues or max(map(len, cues)) > MAX_CUE_LENGTH:
        raise IngestionError(INVALID_SUBTITLES_MESSAGE)
    format_name = "vtt" if source.lstrip().startswith("WEBVTT") else "srt"
    try:
        # pysubs2 warns about a time of day in the dialogue.
        with warnings.catch_warnings(action="ignore"):
            return SSAFile.from_string("\n\n".join(cues), format_name)
    except ValueError as error:
        raise IngestionError(INVALID_SUBTITLES_MESSAGE) from error


def _iter_lines(cues: SSAFile) -> Iterator[SubtitleLine]:
    """Yield the lines of `cues`, except those that rolling captions repeat from the last cue."""
    previous_texts: list[str] = []
    for cue in cues:
        texts = [line.strip() for line in html.unescape(cue.plaintext).split("\n") if line.strip()]
        is_rolling = len(texts) + len(previous_texts) > 2 and texts[:1] == previous_texts[-1:]
        for text in texts[1:] if is_rolling else texts:
            yield SubtitleLine(text, cue.start, cue.end)
        previous_texts = texts


def _group_into_paragraphs(lines: Sequence[SubtitleLine]) -> list[list[SubtitleLine]]:
    """Split `lines` after each sentence that a pause or another speaker follows."""
    is_sentence_end = [bool(SENTENCE_END_PATTERN.search(line.text[-8:])) for line in lines]
    is_punctuated = sum(
        bool(re.search(r"[.!?]", line.text)) for line in lines
    ) >= MIN_SENTENCE_END_RATIO * len(lines)
    paragraphs = [[line] for line in lines[:1]]
    for index, line in enumerate(lines[1:]):
        is_after_pause = line.start - lines[index].end >= MIN_PARAGRAPH_PAUSE_MILLISECONDS
        is_new_turn = is_after_pause or SPEAKER_CHANGE_PATTERN.match(line.text)
        if not is_punctuated or (is_sentence_end[index] and is_new_turn):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _format_paragraph(lines: Sequence[SubtitleLine]) -> str:
    minutes, seconds = divmod(lines[0].start // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    timestamp = mark_apparatus(f"[{hours:02}:{minutes:02}:{seconds:02}]", ApparatusKind.TIMESTAMP)
    text = " ".join(line.text for line in lines)
    if speaker_change := SPEAKER_CHANGE_PATTERN.match(text):
        text = text[speaker_change.end() :]
    text = SPEAKER_LABEL_PATTERN.sub(
        lambda match: mark_apparatus(match[0], ApparatusKind.SPEAKER_LABEL), text
    )
    text = SOUND_DESCRIPTION_PATTERN.sub(
        lambda match: mark_apparatus(match[0], ApparatusKind.CAPTION), text
    )
    return f"{timestamp} {text}"
