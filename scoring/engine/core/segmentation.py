"""Splits a text into sentence blocks for a parser.

Punctuation and spacing are normalized first, so that typography does not affect the score.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from scoring.engine.core.document import WORD_PATTERN
from scoring.engine.core.sentence_splitting import split_sentences

SentenceBlock = list[str]  # consecutive sentences of one line, each with at least one word

# A parser's time and memory are superlinear in input length, and a text may be one very long line.
MAX_SENTENCE_LENGTH = 2_000
MAX_BLOCK_SENTENCE_COUNT = 20

PUNCTUATION_REPLACEMENTS = (
    dict.fromkeys("‘’‚‛ʼ´`′‹›", "'")
    | dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("−‐‑", "-")
    | {"…": "..."}
)
TYPOGRAPHIC_PUNCTUATION = re.compile(f"[{''.join(PUNCTUATION_REPLACEMENTS)}]")
LIST_MARKER = re.compile(
    r"^(?:[-*·>#]+ |\(?\d{1,2}[.)] |\(?[a-z]\) |[•◦▪‣●■–—―]+ ?|--+|-(?=[A-Z]))"
)
# Each literal precedes its look-behind, so that the regex engine can scan for the literal.
NUMBER_RANGE = re.compile(r"[–‒](?<=\d.)(?=\d)")
DASH = re.compile(r"[—–―‒]+|-{2,}|-(?<!\S-)(?!\S)")
# The punctuation of a gap's number, as in "assume 1. ____", which ends no sentence.
GAP_NUMBER_PERIOD = re.compile(r"\.(?:(?<= \d\.)|(?<= \d\d\.)) *(?=__)")
DOTTED_GAP = re.compile(r"\.\.\.\.\.\.+(?= ?[a-zа-яё,])")
# Emoji take the place of a period before a capital. In "I ❤ Paris", one is a verb.
EMOJI_BOUNDARY = re.compile(
    r"(?<!\bI)(?<=[\w.!?]) ?(?:[\u2600-\u27bf\u2b50\ufe0f\U0001f1e6-\U0001faff] ?){1,12}"
    r"(?=[\"']?[A-ZА-ЯЁ])"
)
# Fill-in blanks and dot leaders, on which spaCy's tokenizer takes quadratic time.
SYMBOL_RUN = re.compile(r"([\W_]{4})(?:[^\w ]|_){4,}")


def split_blocks(
    text: str, split_line: Callable[[str], Iterable[str]] = split_sentences
) -> list[SentenceBlock]:
    """Return the sentence blocks of `text`. `split_line` splits one line into sentences."""
    blocks = []
    for line in text.splitlines():
        segments = (
            segment
            for sentence in split_line(_normalize_typography(line))
            for segment in _split_long_sentence(sentence)
        )
        sentences = [segment for segment in segments if WORD_PATTERN.search(segment)]
        for start in range(0, len(sentences), MAX_BLOCK_SENTENCE_COUNT):
            blocks.append(sentences[start : start + MAX_BLOCK_SENTENCE_COUNT])
    return blocks


def _normalize_typography(line: str) -> str:
    line = TYPOGRAPHIC_PUNCTUATION.sub(lambda match: PUNCTUATION_REPLACEMENTS[match[0]], line)
    line = LIST_MARKER.sub("", " ".join(line.split()))
    line = line.replace("''", '"').replace(". . .", "...")
    line = GAP_NUMBER_PERIOD.sub(" ", DOTTED_GAP.sub(" ____ ", line))
    if not line.isascii():
        line = EMOJI_BOUNDARY.sub(_get_emoji_replacement, line)
    line = DASH.sub(" -- ", NUMBER_RANGE.sub("-", line))
    return " ".join(SYMBOL_RUN.sub(r"\1", line).split())


def _get_emoji_replacement(match: re.Match[str]) -> str:
    return " " if match.string[match.start() - 1] in ".!?" else ". "


def _split_long_sentence(sentence: str) -> Iterator[str]:
    """Yield segments of at most MAX_SENTENCE_LENGTH characters, split at spaces if possible."""
    start = 0
    while len(sentence) - start > MAX_SENTENCE_LENGTH:
        limit = start + MAX_SENTENCE_LENGTH
        space_offset = sentence.rfind(" ", start, limit)
        end = space_offset + 1 if space_offset >= 0 else limit
        yield sentence[start:end].strip()
        start = end
    yield sentence[start:].strip()
