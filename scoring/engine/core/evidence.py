"""Describes which parts of a text illustrate a feature group. Reports find and quote them."""

import re
from dataclasses import dataclass
from enum import Enum, auto

CONTENT_POS = ("NOUN", "VERB", "ADJ", "ADV")
EXAMPLES_LABEL = "Such as"


class Ranking(Enum):
    """The quantity by which candidates are ordered, the largest first."""

    DIFFICULTY = auto()
    LENGTH = auto()
    OCCURRENCE_COUNT = auto()


@dataclass(frozen=True, kw_only=True)
class WordEvidence:
    """The words and phrases that pass every filter."""

    label: str = EXAMPLES_LABEL
    ranking: Ranking = Ranking.DIFFICULTY
    pos: tuple[str, ...] = CONTENT_POS
    min_value: float = 0  # CEFR, where A1 is 1
    inflection: str | None = None
    headword_pattern: re.Pattern[str] | None = None
    is_used_once: bool = False
    # Words without a definition are often names, foreign words or typos, which are poor examples.
    ranks_undefined_words_last: bool = True


@dataclass(frozen=True)
class PhraseEvidence:
    """The hardest phrases that match one of the vocabulary patterns `pattern_keys`."""

    pattern_keys: tuple[str, ...]
    label: str = EXAMPLES_LABEL


@dataclass(frozen=True)
class GrammarEvidence:
    """The first match of each of the grammar patterns `pattern_keys`, the hardest first."""

    pattern_keys: tuple[str, ...]
    label: str = EXAMPLES_LABEL


@dataclass(frozen=True)
class SentenceEvidence:
    """The longest sentence, or else the hardest."""

    is_longest: bool
    label: str = EXAMPLES_LABEL


type Evidence = WordEvidence | PhraseEvidence | GrammarEvidence | SentenceEvidence

LONG_WORDS = WordEvidence(ranking=Ranking.LENGTH)
LONGEST_WORDS = WordEvidence(label="Its longest words", ranking=Ranking.LENGTH)
HARDEST_WORDS = WordEvidence(label="Its hardest words", ranks_undefined_words_last=False)
UNREPEATED_WORDS = WordEvidence(label="Used only once", is_used_once=True)
REPEATED_WORDS = WordEvidence(label="Most often", ranking=Ranking.OCCURRENCE_COUNT)
LONG_SENTENCE = SentenceEvidence(is_longest=True)
LONGEST_SENTENCE = SentenceEvidence(is_longest=True, label="The longest")
HARD_SENTENCE = SentenceEvidence(is_longest=False)
HARDEST_SENTENCE = SentenceEvidence(is_longest=False, label="The hardest")
