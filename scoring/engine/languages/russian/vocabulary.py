"""Finds the words of a parsed Russian text, with levels estimated from their frequency."""

from wordfreq import zipf_frequency

from scoring.engine.core.document import Document, Token
from scoring.engine.core.vocabulary import VocabularyItem
from scoring.engine.languages.russian.word_frequency import get_token_level

# Words at or above this level are too rare for the tagger and the lemmatizer to be reliable.
MIN_RARE_LEVEL = 5


def find_vocabulary(document: Document) -> list[list[VocabularyItem]]:
    """Return the words of each sentence. A rare word with a capital letter is taken for a name."""
    capitalized_forms = _find_capitalized_forms(document)
    return [
        [
            VocabularyItem((index,), _get_headword(token, level), token.pos, level)
            for index, token in enumerate(sentence.tokens)
            if (level := get_token_level(token))
            and not (level >= MIN_RARE_LEVEL and token.text in capitalized_forms)
        ]
        for sentence in document.sentences
    ]


def _find_capitalized_forms(document: Document) -> set[str]:
    """Return the token texts that contain a capital letter other than a sentence-initial one."""
    forms = set()
    for sentence in document.sentences:
        for word_index, word in enumerate(sentence.words):
            for token in word.tokens:
                letters = token.text if word_index else token.text[1:]
                if letters != letters.lower():
                    forms.add(token.text)
    return forms


def _get_headword(token: Token, level: int) -> str:
    """Return the lower-case lemma of `token`, or its text if the lemma is not a real word."""
    lemma = token.lemma.lower()
    is_word = level < MIN_RARE_LEVEL or zipf_frequency(lemma, "ru")
    return lemma if is_word else token.text.lower()
