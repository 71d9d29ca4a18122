"""The supported languages, language detection, and the partitions of the library.

A partition contains the texts of one language whose levels are on one difficulty axis. Assignments,
severities, models and searches are each limited to one partition.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import py3langid

from annotation.scales import CEFR, ESL, RU_GRADE, Scale

if TYPE_CHECKING:  # Every command loads this module, and ingestion is slow to import.
    from annotation.ingestion.records import Record

# The approximate number of characters that language detection samples from a text.
SAMPLE_CHARACTER_COUNT = 2000
MIN_CLASSIFIER_WORD_COUNT = 20


@dataclass(frozen=True)
class SupportedLanguage:
    """A language, with its alphabet and the scales that its texts can be rated on."""

    code: str
    name: str
    aliases: tuple[str, ...]
    letter_pattern: re.Pattern[str]
    scales: tuple[Scale, ...]  # the default first


ENGLISH = SupportedLanguage("en", "English", ("eng",), re.compile("[A-Za-z]"), (ESL, CEFR))
RUSSIAN = SupportedLanguage(
    "ru", "Russian", ("rus", "русский"), re.compile("[А-яЁё]"), (RU_GRADE, CEFR)
)
LANGUAGES = {language.code: language for language in (ENGLISH, RUSSIAN)}


@dataclass(frozen=True)
class Partition:
    """A language and a difficulty axis. `scale` is the scale that levels are displayed on."""

    language: SupportedLanguage
    scale: Scale

    @property
    def key(self) -> str:
        return f"{self.language.code}-{self.scale.axis}"

    @property
    def is_default(self) -> bool:
        """Whether this is the language's default partition, which has a pretrained model."""
        return self.scale.axis == self.language.scales[0].axis

    @property
    def name(self) -> str:
        return self.language.name + ("" if self.is_default else f" by {self.scale.name}")

    @property
    def scales(self) -> list[Scale]:
        """The scales that its texts can be rated on."""
        return [scale for scale in self.language.scales if scale.axis == self.scale.axis]


def _build_partitions() -> dict[str, Partition]:
    """Return the partitions by key, each with the language's first scale on that axis."""
    partitions: dict[str, Partition] = {}
    for language in LANGUAGES.values():
        for partition in (Partition(language, scale) for scale in language.scales):
            partitions.setdefault(partition.key, partition)
    return partitions


PARTITIONS = _build_partitions()
ENGLISH_PARTITION = Partition(ENGLISH, ESL)


def detect_language(record: Record) -> SupportedLanguage:
    """Return the language that `record` declares, or else the one detected in its text.

    An unsupported language is reported as English, which the analyser then rejects. Such a text
    therefore cannot add a second language to a single-language library.
    """
    declared_language = re.split(r"[-_ ]", record.language.casefold())[0]
    for language in LANGUAGES.values():
        if declared_language in (language.code, language.name.casefold(), *language.aliases):
            return language
    sample = record.text[:: 1 + len(record.text) // SAMPLE_CHARACTER_COUNT]
    if sample.isascii():
        return ENGLISH
    candidate = max(
        LANGUAGES.values(), key=lambda language: len(language.letter_pattern.findall(sample))
    )
    if candidate is ENGLISH or _matches_language(record.text, candidate):
        return candidate
    return ENGLISH


def _matches_language(text: str, language: SupportedLanguage) -> bool:
    """Return whether py3langid classifies the middle of `text` as `language`.

    Return True if the sample has fewer than `MIN_CLASSIFIER_WORD_COUNT` words.
    """
    start = max(0, len(text) - SAMPLE_CHARACTER_COUNT) // 2
    words = text[start : start + SAMPLE_CHARACTER_COUNT].lower().replace("\u0301", "").split()
    if len(words) < MIN_CLASSIFIER_WORD_COUNT:
        return True
    return bool(py3langid.classify(" ".join(words))[0] == language.code)


def apply_default_language(records: Iterable[Record], code: str | None) -> list[Record]:
    """Return `records` with the language set to `code` on those that declare none."""
    return [
        replace(record, language=code) if code and not record.language else record
        for record in records
    ]
