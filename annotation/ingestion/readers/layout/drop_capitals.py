"""Joins each drop capital to the first of the lines that are set beside it."""

import re

from wordfreq import zipf_frequency

from annotation.ingestion.readers.layout.columns import TextLine

DROP_CAPITAL_PATTERN = re.compile(r"[\"'‘“«]?[A-ZА-ЯЁ]")
MIN_FONT_SIZE_RATIO = 1.7
CAPITAL_HEIGHT_EMS = 0.8
MAX_GAP_EMS = 2
LANGUAGE_BY_ONE_LETTER_WORD = dict.fromkeys("AIO", "en") | dict.fromkeys("АВИКОСУЯ", "ru")


def join_drop_capitals(lines: list[TextLine]) -> list[TextLine]:
    """Return the `lines` of a page with each drop capital prepended to its first line."""
    for capital in [line for line in lines if DROP_CAPITAL_PATTERN.fullmatch(line.text)]:
        adjacent_lines = [line for line in lines if _is_beside(capital, line)]
        if not adjacent_lines:
            continue
        first, *others = sorted(adjacent_lines, key=lambda line: -line.baseline)
        lines = [
            *(line for line in lines if line != capital and line not in adjacent_lines),
            first._replace(text=_prepend_capital(capital.text, first.text), left=capital.left),
            # The capital indents these lines, which must not be taken for paragraph starts.
            *(line._replace(left=capital.left) for line in others),
        ]
    return lines


def _is_beside(capital: TextLine, line: TextLine) -> bool:
    height_above_baseline = line.baseline - capital.baseline
    return (
        capital.font_size > MIN_FONT_SIZE_RATIO * line.font_size
        and -1 < (line.left - capital.right) / line.font_size < MAX_GAP_EMS
        and -line.font_size < height_above_baseline < CAPITAL_HEIGHT_EMS * capital.font_size
    )


def _prepend_capital(capital: str, text: str) -> str:
    """Return `capital` and `text`, with a space only if `capital` is a word ("A fox", "After")."""
    letter = capital[-1]
    language = LANGUAGE_BY_ONE_LETTER_WORD.get(letter)
    word = re.split(r"\W", text, maxsplit=1)[0]
    if language and zipf_frequency(word, language) > zipf_frequency(letter + word, language):
        return f"{capital} {text}"
    return capital + text
