"""Lists the senses of one word in its context. This runs the encoder, so reports do not call it."""

from typing import NamedTuple
from zlib import crc32

from django.conf import settings

from annotation.partitions import Partition
from annotation.scales import CEFR, Level
from scoring.engine.encoder import load_encoder
from scoring.engine.glosses import Glosser, VocabularyOccurrence
from scoring.engine.languages import load_language
from scoring.reports.spans import AnnotatedText


class SenseOption(NamedTuple):
    definition: str
    cefr_level: Level
    substitutes: list[str]

    @property
    def key(self) -> str:
        """Identifies the sense in a URL. Unlike an index, it does not depend on the ranking."""
        return f"{crc32(self.definition.encode()):x}"


def list_sense_options(
    occurrence: VocabularyOccurrence, annotated_text: AnnotatedText, partition: Partition
) -> list[SenseOption]:
    """Return the senses of `occurrence` that have a definition, the best fit first."""
    language = load_language(partition.language.code)
    encoder = load_encoder(settings.MODELS_DIR) if language.uses_encoder else None
    glosser = Glosser(annotated_text.body, annotated_text.spans, language.dictionary, encoder)
    return [
        SenseOption(sense.definition, CEFR.get_level(sense.value), sense.substitutes)
        for sense in glosser.list_senses(occurrence)
        if sense.definition
    ]
