"""Repairs Cyrillic text from a Windows-1251 font that declares a Western encoding."""

import re

from annotation.ingestion.readers.layout.columns import TextLine

# Windows-1251 letters as Latin-1 decodes them. No Western word consists of several of them.
MISDECODED_WORD_PATTERN = re.compile(r"(?<![A-Za-zÀ-ÿ¨¸])[À-ÿ¨¸]++(?![A-Za-z])")
MIN_EVIDENCE_WORD_LENGTH = 4


def repair_cyrillic(lines: list[TextLine]) -> list[TextLine]:
    """Return the `lines` of a page, with words such as "Ìàøà" decoded as "Маша"."""
    if not any(
        len(set(word)) >= MIN_EVIDENCE_WORD_LENGTH
        for line in lines
        for word in MISDECODED_WORD_PATTERN.findall(line.text)
    ):
        return lines
    return [
        line._replace(text=MISDECODED_WORD_PATTERN.sub(_decode_word, line.text)) for line in lines
    ]


def _decode_word(match: re.Match[str]) -> str:
    return match[0].encode("latin-1").decode("cp1251")
