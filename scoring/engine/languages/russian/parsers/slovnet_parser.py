"""The default Russian parser: the Slovnet models that are bundled in the natasha wheel."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

# Do not use natasha's MorphVocab: it loads pymorphy2, which fails on Python 3.11 and later.
from natasha import NewsEmbedding, NewsMorphTagger, NewsSyntaxParser

from scoring.engine.languages.russian.parsers.base import Annotation, RussianParser

# The parser scores every pair of tokens, so long sentences need small batches.
BATCH_TOKEN_COUNT = 500


class SlovnetParser(RussianParser):
    batch_character_count = 50_000  # Enough to have several sentences of each length.

    def __init__(self, models_directory: Path) -> None:
        embedding = NewsEmbedding()
        self._tagger, self._parser = NewsMorphTagger(embedding), NewsSyntaxParser(embedding)

    def annotate_sentences(self, sentences: Sequence[list[str]]) -> list[list[Annotation]]:
        # Padding changes Slovnet's output, so each batch has sentences of one length only.
        sentences_by_length = defaultdict(list)
        for words in sentences:
            sentences_by_length[len(words)].append(words)
        annotations_by_length = {
            length: self._annotate_batch(batch) for length, batch in sentences_by_length.items()
        }
        return [next(annotations_by_length[len(words)]) for words in sentences]

    def _annotate_batch(self, sentences: Sequence[list[str]]) -> Iterator[list[Annotation]]:
        self._parser.batch_size = max(1, BATCH_TOKEN_COUNT // len(sentences[0]))
        for tags, arcs in zip(
            self._tagger.map(sentences), self._parser.map(sentences), strict=True
        ):
            yield [
                Annotation(
                    pos=tag.pos,
                    morphology=frozenset(map("=".join, tag.feats.items())),
                    head=int(arc.head_id) - 1,
                    relation=arc.rel,
                )
                for tag, arc in zip(tags.tokens, arcs.tokens, strict=True)
            ]
