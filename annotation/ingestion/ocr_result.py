"""What a user needs in order to check a text that was read by OCR."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class DoubtfulWord:
    """A word that OCR may have misread. Its neighbours on the line identify the occurrence."""

    text: str
    previous_word: str = ""
    next_word: str = ""


@dataclass(frozen=True)
class OcrResult:
    """The doubtful words of a document, and a preview image of each page that OCR read."""

    doubtful_words: list[DoubtfulWord]
    previews_by_page_number: dict[int, str]  # Base64-encoded JPEG

    def find_doubtful_spans(self, text: str) -> list[tuple[int, int]]:
        """Return the sorted (start, end) offsets of the doubtful words in the document's `text`."""
        return sorted(
            {
                match.span(1)
                for word in self.doubtful_words
                for match in re.finditer(_build_pattern(word), text)
            }
        )


def _build_pattern(word: DoubtfulWord) -> str:
    """Return a pattern whose first group is the whole word of which `word` is all or a part.

    A word at either end of a line may be half of a hyphenated word that has since been joined.
    """
    previous_word, text, next_word = (
        re.escape(part.removesuffix("-"))
        for part in (word.previous_word, word.text, word.next_word)
    )
    if not previous_word and not next_word:
        return rf"(?<!\S)({text})(?!\S)"
    start = rf"{previous_word}-?\s+(" if previous_word else r"(?<!\S)(\S*"
    end = rf"-?)\s+{next_word}" if next_word else r"\S*)"
    return start + text + end
