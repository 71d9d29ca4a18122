"""The optional English parser: Stanza, whose phrase trees come from a constituency model."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import stanza

from scoring.engine.core.document import Sentence, Token
from scoring.engine.core.parser import Parser, group_by_block
from scoring.engine.core.segmentation import MAX_SENTENCE_LENGTH, SentenceBlock
from scoring.engine.core.stanza_support import STANZA_BATCH_CHARACTER_COUNT, get_stanza_directory
from scoring.engine.languages.english.parsers.install import STANZA_PROCESSORS
from scoring.engine.languages.english.parsers.pos_tags import get_lemma_override
from scoring.engine.languages.english.parsers.treebank import read_tree

# Universal Dependencies 2.15 merged these subtypes, but older models still output them.
RENAMED_RELATIONS = {
    f"{relation}:{subtype}": f"{relation}:unmarked"
    for relation in ("nmod", "obl")
    for subtype in ("npmod", "tmod")
}


class StanzaParser(Parser):
    batch_character_count = STANZA_BATCH_CHARACTER_COUNT

    def __init__(self, models_directory: Path) -> None:
        # By default, Stanza uses a GPU if one is available.
        self._pipeline = stanza.Pipeline(
            "en",
            dir=str(get_stanza_directory(models_directory)),
            processors=STANZA_PROCESSORS,
            download_method=None,
            tokenize_no_ssplit=True,
            tokenize_max_seqlen=MAX_SENTENCE_LENGTH,  # A longer token would become "<UNK>".
            logging_level="ERROR",
        )

    def parse_blocks(self, blocks: Sequence[SentenceBlock]) -> Iterator[list[Sentence]]:
        sentence_texts = list(chain.from_iterable(blocks))
        stanza_sentences = self._pipeline("\n\n".join(sentence_texts)).sentences
        # On a mismatch, sentences would be assigned to the wrong documents.
        if len(stanza_sentences) != len(sentence_texts):
            raise RuntimeError(
                f"Stanza returned {len(stanza_sentences)} sentences, expected {len(sentence_texts)}"
            )
        return group_by_block(map(to_sentence, stanza_sentences), blocks)


def to_sentence(sentence: stanza.models.common.doc.Sentence) -> Sentence:
    """Convert a Stanza `sentence` to a `Sentence` with one `Token` per Stanza word.

    A Stanza token such as "didn't" can contain several words.
    """
    tokens = []
    for token in sentence.tokens:
        entity = (token.ner or "O").partition("-")[2]
        has_space_after = bool(token.spaces_after) and token is not sentence.tokens[-1]
        word_texts = _split_token_text(token.text, [word.text for word in token.words])
        for word, text in zip(token.words, word_texts, strict=True):
            tokens.append(
                Token(
                    text=text,
                    lemma=_resolve_lemma(text, word.xpos, word.lemma or text),
                    pos=word.upos,
                    tag=word.xpos,
                    head=word.head - 1,
                    relation=RENAMED_RELATIONS.get(word.deprel, word.deprel),
                    entity=entity,
                    space_after=has_space_after and word is token.words[-1],
                )
            )
    return Sentence(tuple(tokens), read_tree(str(sentence.constituency)))


def _resolve_lemma(text: str, tag: str, stanza_lemma: str) -> str:
    # Stanza uses the context to resolve "'s" and "'d" to "have", which the overrides cannot do.
    if stanza_lemma == "have":
        return stanza_lemma
    return get_lemma_override(text, tag) or stanza_lemma.lower()


def _split_token_text(token_text: str, words: Sequence[str]) -> list[str]:
    """Split `token_text` into one substring per item of `words`.

    Stanza may respell the words ("won't" as "will not"), so only their lengths are used.
    """
    suffixes: list[str] = []
    for word in reversed(words[1:]):
        split_index = max(1, len(token_text) - len(word))
        token_text, suffixes = token_text[:split_index], [token_text[split_index:], *suffixes]
    return [token_text, *suffixes]
