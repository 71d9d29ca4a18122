"""Builds documents from tagged strings, so that feature tests do not depend on a parser."""

from scoring.engine.core.document import ROOT, Document, Phrase, Sentence, Token

POS_BY_TAG_PREFIX = {"NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "JJ": "ADJ", "RB": "ADV"}


def make_document(*tagged_sentences):
    """Return a `Document` with one sentence per string of space-separated tokens.

    Each token is `text/TAG`, `text/TAG/lemma` or `text/TAG/lemma/ENTITY`.
    """
    return Document(tuple(_make_sentence(sentence) for sentence in tagged_sentences))


def _make_sentence(tagged_sentence):
    tokens = tuple(_make_token(*item.split("/")) for item in tagged_sentence.split())
    return Sentence(tokens, Phrase("S", tuple(range(len(tokens)))))


def _make_token(text, tag, lemma="", entity=""):
    pos = next((pos for prefix, pos in POS_BY_TAG_PREFIX.items() if tag.startswith(prefix)), "X")
    return Token(text, lemma or text.lower(), pos, tag, ROOT, "dep", entity, space_after=True)
