"""Russian test helpers: the real parser, two model-written texts, and a builder of fixed trees."""

from pathlib import Path

from scoring.engine.core.document import Document, Phrase, Sentence, Token
from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.languages import load_language
from scoring.engine.parser_loading import load_parser

EASY_TEXT = (
    "Это наш дом. Тут живёт кот. Он спит. Мама дома. Она пьёт чай. Папа тоже дома. "
    "Я иду в сад. Там есть ёлка. Мой брат ждёт меня. Мы рады."
)
HARD_TEXT = (
    "Государственное регулирование экономики, осуществляемое органами исполнительной власти, "
    "предполагает согласование интересов производителей, потребителей и общественных объединений. "
    "Учитывая неравномерность развития регионов, законодатель устанавливает дифференцированные "
    "нормативы, которые обеспечивают перераспределение бюджетных поступлений между территориями."
)


def parse_russian(text):
    return next(load_parser("slovnet", Path(), "ru").parse_texts([text]))


def compute_russian_features(text):
    return load_language("ru").compute_features(parse_russian(text), WordRanks())


def make_annotated_document(*sentences):
    """Make a Document from lines of "text pos head relation features...", with 1-based heads."""
    return Document(tuple(map(_build_sentence, sentences)))


def _build_sentence(lines):
    tokens = tuple(
        Token(text, text.lower(), pos, "", int(head) - 1, relation, "", True, frozenset(features))
        for text, pos, head, relation, *features in map(str.split, lines.strip().splitlines())
    )
    return Sentence(tokens, Phrase("S", tuple(range(len(tokens)))))
