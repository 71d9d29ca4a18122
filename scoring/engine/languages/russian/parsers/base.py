"""The base Russian parser: tokenizes text, and builds Sentences from a model's annotations."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import razdel
from razdel.substring import Substring

from scoring.engine.core.document import Phrase, Sentence, Token
from scoring.engine.core.parser import Parser, group_by_block
from scoring.engine.core.segmentation import SentenceBlock, split_blocks
from scoring.engine.languages.russian.lexicon import remove_stress_marks, replace_yo
from scoring.engine.languages.russian.parsers.morphology import analyse_token
from scoring.engine.languages.russian.parsers.tree_repair import repair_tree

LIST_MARKER = re.compile(r"^(?:\(?[а-я]\) |-(?=[А-ЯЁ]))")
MISSING_SPACE = re.compile(r"(?<=[а-яё]{2}[.!?])(?=[А-ЯЁ][а-яё ])")
# razdel treats every capital with a period as an initial. It is a label after one of these nouns,
# or before a word that cannot be a surname.
LETTER_LABEL = re.compile(
    r"\b(?:(?:пункт|город|класс|вариант|витамин|корпус|отрезк|план|тип|вагон|ряд)[а-я]{0,3}"
    r"|(?:точк|букв|групп|вершин|сторон|фигур)[а-я]{1,2}|прям(?:ая|ой|ую)|угол|угла|станци[а-я])"
    r" (?:[А-ЯA-Z] (?:и|в|до) )?[А-ЯA-Z]\.(?= [А-ЯЁ][а-яё ])"
    r"| [А-ЯA-Z]\.(?= (?:[А-Я][а-яё]+[ий]те|Как(?:[а-я]{2})?|Сколько|Что|Чему|Где|Когда|Почему|Если"
    r"|Он[аио]?|Это[т]?|Затем|Потом|Через|После|Но|На|[ВКСУИ]) )"
)


class Annotation(NamedTuple):
    """A model's Universal Dependencies annotation of one token."""

    pos: str
    morphology: frozenset[str]
    head: int
    relation: str


class RussianParser(Parser):
    """Splits, tokenizes and lemmatizes Russian. Subclasses supply the tags and the arcs."""

    @abstractmethod
    def annotate_sentences(self, sentences: Sequence[list[str]]) -> Sequence[Sequence[Annotation]]:
        """Annotate each token of each sentence. The arcs need not form a tree."""

    def split_text(self, text: str) -> list[SentenceBlock]:
        return split_blocks(remove_stress_marks(text), _split_sentences)

    def parse_blocks(self, blocks: Sequence[SentenceBlock]) -> Iterator[list[Sentence]]:
        spans_by_sentence = [
            list(razdel.tokenize(sentence)) for sentence in chain.from_iterable(blocks)
        ]
        annotations = self.annotate_sentences(
            [
                [_normalize_token(span.text) for span in sentence_spans]
                for sentence_spans in spans_by_sentence
            ]
        )
        return group_by_block(
            map(_build_sentence, spans_by_sentence, annotations, strict=True), blocks
        )


def _split_sentences(line: str) -> Iterator[str]:
    line = MISSING_SPACE.sub(" ", LIST_MARKER.sub("", line))
    parts = LETTER_LABEL.sub("\\g<0>\n", line).split("\n")
    return (sentence.text for part in parts for sentence in razdel.sentenize(part.strip()))


def _normalize_token(token: str) -> str:
    """Return `token` as it is spelled in the models' training data, which is news text."""
    return "—" if token == "--" else replace_yo(token)


def _build_sentence(spans: Sequence[Substring], annotations: Sequence[Annotation]) -> Sentence:
    first_word_span = next((span for span in spans if span.text[0].isalpha()), None)
    start_offsets = {span.start for span in spans}
    tokens = []
    for span, (pos, morphology, head, relation) in zip(spans, annotations, strict=True):
        lemma, pos, morphology = analyse_token(
            span.text, pos, morphology, is_first_word=span is first_word_span
        )
        space_after = span is not spans[-1] and span.stop not in start_offsets
        tokens.append(Token(span.text, lemma, pos, "", head, relation, "", space_after, morphology))
    return Sentence(repair_tree(tokens), Phrase("S", tuple(range(len(tokens)))))
