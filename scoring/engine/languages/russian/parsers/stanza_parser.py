"""The optional Russian parser: Stanza's tagger and dependency parser."""

from collections.abc import Sequence
from pathlib import Path

import stanza

from scoring.engine.core.stanza_support import STANZA_BATCH_CHARACTER_COUNT
from scoring.engine.languages.russian.parsers.base import Annotation, RussianParser
from scoring.engine.languages.russian.parsers.install import (
    STANZA_PROCESSORS,
    get_russian_stanza_directory,
)


class RussianStanzaParser(RussianParser):
    batch_character_count = STANZA_BATCH_CHARACTER_COUNT

    def __init__(self, models_directory: Path) -> None:
        self._pipeline = stanza.Pipeline(
            "ru",
            dir=str(get_russian_stanza_directory(models_directory)),
            processors=STANZA_PROCESSORS,
            download_method=None,
            tokenize_pretokenized=True,
            logging_level="ERROR",
        )

    def annotate_sentences(self, sentences: Sequence[list[str]]) -> list[list[Annotation]]:
        return [
            list(map(to_annotation, sentence.words))
            for sentence in self._pipeline(sentences).sentences
        ]


def to_annotation(word: stanza.models.common.doc.Word) -> Annotation:
    """Convert a Stanza word, whose `head` is 1-based with 0 for the root."""
    morphology = frozenset(word.feats.split("|") if word.feats else ())
    return Annotation(word.upos, morphology, word.head - 1, word.deprel)
