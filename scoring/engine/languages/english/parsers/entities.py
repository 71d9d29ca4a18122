"""Tags named entities (names, dates and amounts) with spaCy's entity recogniser."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from scoring.engine.core.document import Sentence
from scoring.engine.core.word_sets import make_word_set
from scoring.engine.languages.english.parsers.numpy_inference import (
    ContextEncoder,
    TransitionAnnotator,
)
from scoring.engine.languages.english.parsers.spacy_model import load_components

NAME_AND_NUMBER_TAGS = frozenset({"NNP", "NNPS", "CD"})
TIME_AND_QUANTITY_LEMMAS = make_word_set(
    "second minute hour day week weekend month year decade century morning afternoon evening "
    "night noon midnight today tonight yesterday tomorrow spring summer autumn winter season "
    "daily weekly monthly annual first third fourth fifth half quarter dozen hundred thousand "
    "million billion"
)


class EntityRecogniser:
    """Runs spaCy's `ner` component, only on the sentences that may contain an entity."""

    def __init__(self, model_directory: Path, vocab: Vocab) -> None:
        self._vocab = vocab
        pipe = load_components(model_directory, ["ner"], vocab).get_pipe("ner")
        self._annotator = TransitionAnnotator(pipe)
        self._encoder = ContextEncoder(pipe)

    def tag_entities(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Return a copy of `sentences` with `Token.entity` set."""
        docs_by_index = {
            index: Doc(self._vocab, words=[token.text for token in sentence.tokens])
            for index, sentence in enumerate(sentences)
            if _is_entity_candidate(sentence)
        }
        if candidate_docs := list(docs_by_index.values()):
            self._annotator.annotate_docs(candidate_docs, self._encoder(candidate_docs))
        tagged_sentences = list(sentences)
        for index, doc in docs_by_index.items():
            tagged_sentences[index] = _copy_entity_labels(sentences[index], doc)
        return tagged_sentences


def _is_entity_candidate(sentence: Sentence) -> bool:
    return any(
        token.tag in NAME_AND_NUMBER_TAGS
        or token.lemma in TIME_AND_QUANTITY_LEMMAS
        or (token.pos in ("ADJ", "NOUN") and not token.text.islower())
        for token in sentence.tokens
    )


def _copy_entity_labels(sentence: Sentence, doc: Doc) -> Sentence:
    """Return a copy of `sentence` whose tokens have the entity labels from `doc`."""
    tokens = list(sentence.tokens)
    for entity in doc.ents:
        for index in range(entity.start, entity.end):
            tokens[index] = tokens[index]._replace(entity=entity.label_)
    return replace(sentence, tokens=tuple(tokens))
