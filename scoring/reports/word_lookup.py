"""Describes the word or phrase at one offset of a text, for the report's word panel."""

from dataclasses import dataclass

from annotation.models import Text
from annotation.partitions import Partition
from annotation.scales import CEFR, Level
from scoring.engine.glosses import VocabularyOccurrence
from scoring.engine.languages import load_language
from scoring.reports.senses import SenseOption, list_sense_options
from scoring.reports.spans import AnnotatedText, load_annotated_text
from scoring.reports.word_levels import WordLevels

# By Universal Dependencies tag.
POS_NAMES = {
    "ADJ": "adjective",
    "ADP": "preposition",
    "ADV": "adverb",
    "AUX": "auxiliary verb",
    "CCONJ": "conjunction",
    "DET": "determiner",
    "INTJ": "exclamation",
    "NOUN": "noun",
    "NUM": "number",
    "PART": "particle",
    "PRON": "pronoun",
    "SCONJ": "conjunction",
    "VERB": "verb",
}


@dataclass(frozen=True)
class WordDetails:
    occurrence: VocabularyOccurrence
    spelling: str  # the headword, as the text spells it
    category: str  # the part of speech, or the kind of phrase
    level: Level | None  # on the partition's scale; None for an unlisted word on a scale of grades
    cefr_level: Level  # from the lexicon, ignoring any override
    is_override: bool
    is_corrected: bool
    senses: list[SenseOption]  # the best fit first


def look_up_word(text: Text, partition: Partition, offset: int) -> WordDetails | None:
    """Describe the item at `offset` in `text.body`. Return None if there is none, as for a name."""
    word_levels = WordLevels(partition)
    annotated_text = load_annotated_text(text, word_levels.phrase_matcher)
    if (occurrence := annotated_text.find_occurrence(offset)) is None:
        return None
    form = occurrence.form
    difficulty = word_levels.get_difficulty(form)
    return WordDetails(
        occurrence=occurrence,
        spelling=word_levels.get_spelling(form),
        category=_get_category(occurrence, annotated_text, partition),
        level=partition.scale.get_level(difficulty.value) if difficulty else None,
        cefr_level=CEFR.get_level(form.level),
        is_override=difficulty is not None and difficulty.is_override,
        is_corrected=word_levels.school_vocabulary.is_corrected(form.headword),
        senses=list_sense_options(occurrence, annotated_text, partition),
    )


def _get_category(
    occurrence: VocabularyOccurrence, annotated_text: AnnotatedText, partition: Partition
) -> str:
    form = occurrence.form
    if not form.phrase:
        return POS_NAMES.get(form.pos, "")
    matches = annotated_text.spans.select_span(occurrence.extent).matches
    keys = {match.key for _, _, match in matches if match.label == form.phrase}
    patterns = load_language(partition.language.code).patterns
    names = (pattern.name for pattern in patterns if pattern.key in keys)
    return next(names, "").lower().removesuffix("s")
