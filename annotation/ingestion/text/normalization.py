"""Removes typesetting and copy-paste artifacts from a text, without changing its wording."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

import ftfy

from annotation.ingestion.text.homoglyphs import replace_homoglyphs
from annotation.ingestion.text.line_joining import unwrap_lines

LINE_BREAK_PATTERN = re.compile("\r{0,2}\n|[\r\v\f]")
INVISIBLE_CHARACTER_PATTERN = re.compile("\xad *\n|[\xad\u200b\u200e\u200f\u2060\x80-\x9f]")
# The Unicode hyphen and non-breaking hyphen.
UNICODE_HYPHEN_PATTERN = re.compile("[\u2010\u2011]")
# The private-use characters that Microsoft Word's bullets are pasted as.
WORD_BULLET_PATTERN = re.compile("[\uf0b7\uf0a7]")
EMAIL_QUOTE_PATTERN = re.compile(r"^(?:> ?)+(?!\d)", re.MULTILINE)
# Stress may also be typed as an accented Latin letter, as in "мáма". Combining marks are not
# matched here, because `compute_checksum` removes them together with whitespace.
STRESSED_LETTER_PATTERN = re.compile("[ёЁѐЀѝЍ]|(?<=[а-яА-ЯёЁ])[áéóýÁÉÓÝ]|[áéóýÁÉÓÝ](?=[а-яА-ЯёЁ])")
UNSTRESSED_LETTERS = dict(zip("ёЁѐЀѝЍáéóýÁÉÓÝ", "еЕеЕиИаеоуАЕОУ", strict=True))


def normalize_text(raw_text: str) -> str:
    """Return `raw_text` without artifacts, with one paragraph, heading or list item per line."""
    return assemble_text(unwrap_lines(split_normalized_lines(raw_text)))


def split_normalized_lines(raw_text: str) -> list[str]:
    """Return the lines of `raw_text` without artifacts. Hard-wrapped lines are not joined."""
    text = ftfy.fix_text(
        LINE_BREAK_PATTERN.sub("\n", raw_text), uncurl_quotes=False, unescape_html=False
    )
    text = INVISIBLE_CHARACTER_PATTERN.sub("", EMAIL_QUOTE_PATTERN.sub("", text))
    text = WORD_BULLET_PATTERN.sub("•", UNICODE_HYPHEN_PATTERN.sub("-", text))
    text = replace_homoglyphs(text)
    return _split_lines(text)


def normalize_typed_text(typed_text: str) -> str:
    """Normalize only what is invisible in `typed_text`. Its line breaks and marks are kept."""
    text = ftfy.fixes.remove_control_chars(LINE_BREAK_PATTERN.sub("\n", typed_text))
    text = unicodedata.normalize("NFC", INVISIBLE_CHARACTER_PATTERN.sub("", text))
    return assemble_text(_split_lines(text))


def _split_lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.split("\n")]


def assemble_text(lines: Iterable[str]) -> str:
    """Concatenate `lines`, with at most one blank line in succession."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def normalize_line(raw_text: str) -> str:
    """Normalize a single-line field, such as a title or a name."""
    return " ".join(normalize_text(raw_text).split())


def compute_checksum(text: str) -> str:
    """Return the SHA-256 hex digest that identifies the normalized `text`.

    Whitespace, quotes, dashes and Cyrillic stress marks do not affect it.
    """
    text = STRESSED_LETTER_PATTERN.sub(lambda match: UNSTRESSED_LETTERS[match[0]], text)
    canonical_text = re.sub(r"[^\w.,;:!?]|ʼ", "", text.replace("…", "..."))
    return hashlib.sha256(canonical_text.encode()).hexdigest()


def compute_wording_checksum(text: str) -> str:
    """Return a digest of `text` that ignores only spacing, double quotes and dashes.

    It distinguishes texts that `compute_checksum` does not, such as "its $5" and "it's £5", and
    never equals a result of that function.
    """
    wording = re.sub(r"[\s\"“”„«»‐‑–—-]", "", re.sub("[‘’ʼ]", "'", text)).replace("…", "...")
    return hashlib.sha256(f"wording {wording}".encode()).hexdigest()
