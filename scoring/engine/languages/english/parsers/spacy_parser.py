"""The default English parser: spaCy's small model, with phrase trees derived from dependencies."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from spacy.pipeline import Lemmatizer
from spacy.tokens import Doc
from thinc.types import Ints2d

from scoring.engine.core.document import Sentence, Token
from scoring.engine.core.parser import Parser, group_by_block
from scoring.engine.core.segmentation import SentenceBlock
from scoring.engine.languages.english.parsers.constituency import build_constituency_tree
from scoring.engine.languages.english.parsers.dependencies import merge_roots
from scoring.engine.languages.english.parsers.entities import EntityRecogniser
from scoring.engine.languages.english.parsers.install import SPACY_DIRECTORY_NAME
from scoring.engine.languages.english.parsers.numpy_inference import (
    ContextEncoder,
    Tagger,
    TransitionAnnotator,
)
from scoring.engine.languages.english.parsers.pos_tags import (
    INFLECTED_TAGS,
    POS_BY_TAG,
    find_have_contractions,
    get_lemma_override,
    get_universal_pos,
)
from scoring.engine.languages.english.parsers.spacy_model import FORM_CACHE_SIZE, load_components
from scoring.engine.languages.english.parsers.ud_conversion import to_universal_dependencies

PARSER_COMPONENTS = ("vocab", "tokenizer", "tok2vec", "tagger", "parser", "lemmatizer")


class LemmatisedToken(NamedTuple):
    text: str
    word: str  # in lower case
    lemma: str
    tag: str


class SpacyParser(Parser):
    batch_character_count = 120_000  # Bigger batches take more memory and are no faster.

    def __init__(self, models_directory: Path) -> None:
        self._model_directory = models_directory / SPACY_DIRECTORY_NAME
        self._nlp = load_components(self._model_directory, PARSER_COMPONENTS)
        self._encoder = ContextEncoder(self._nlp.get_pipe("tok2vec"))
        self._tagger = Tagger(self._nlp.get_pipe("tagger"))
        self._annotator = TransitionAnnotator(self._nlp.get_pipe("parser"))
        self._lemmatizer = cast(Lemmatizer, self._nlp.get_pipe("lemmatizer"))
        lemma_index = self._lemmatizer.lookups.get_table("lemma_index")
        for pos, lemmas in list(lemma_index.items()):
            # Membership tests on the original lists take linear time.
            lemma_index[pos] = frozenset(lemmas)
        labels = (*self._nlp.pipe_labels["parser"], "")
        self._label_by_id = {self._nlp.vocab.strings[label]: label for label in labels}
        self._lemmatise_token_cached = lru_cache(FORM_CACHE_SIZE)(self._lemmatise_token)

    def parse_blocks(self, blocks: Sequence[SentenceBlock]) -> Iterator[list[Sentence]]:
        docs, boundaries_by_doc = zip(*map(self._tokenize_block, blocks), strict=True)
        vectors = self._encoder(docs)
        self._annotator.annotate_docs(docs, vectors)
        tags = iter(self._tagger(vectors))
        for doc, boundaries in zip(docs, boundaries_by_doc, strict=True):
            yield list(self._iter_sentences(doc, boundaries, list(islice(tags, len(doc)))))

    def mark_entities(self, blocks: Iterator[list[Sentence]]) -> Iterator[list[Sentence]]:
        untagged_blocks = list(blocks)
        return group_by_block(
            self._recogniser.tag_entities(list(chain.from_iterable(untagged_blocks))),
            untagged_blocks,
        )

    @cached_property
    def _recogniser(self) -> EntityRecogniser:
        return EntityRecogniser(self._model_directory, self._nlp.vocab)

    def _tokenize_block(self, block: SentenceBlock) -> tuple[Doc, list[int]]:
        """Return a `Doc` for `block` with fixed sentence boundaries, and the boundary indices."""
        doc = self._nlp.make_doc(" ".join(block))
        offsets = list(accumulate((len(sentence) + 1 for sentence in block), initial=0))
        boundaries = np.searchsorted(doc.to_array(["IDX"]).ravel(), offsets)
        sentence_start_flags = np.full((len(doc), 1), -1)
        sentence_start_flags[boundaries[:-1]] = 1
        doc.from_array(["SENT_START"], cast(Ints2d, sentence_start_flags.astype(np.uint64)))
        return doc, boundaries.tolist()

    def _iter_sentences(
        self, doc: Doc, boundaries: list[int], tags: list[str]
    ) -> Iterator[Sentence]:
        columns = doc.to_array(["ORTH", "DEP", "HEAD", "SPACY"]).T
        lemmatised_tokens = list(
            map(self._lemmatise_token_cached, columns[0].tolist(), tags, strict=True)
        )
        labels = [self._label_by_id[label_id] for label_id in columns[1].tolist()]
        # spaCy stores each head as a signed offset from its token, in an unsigned array.
        head_offsets = columns[2].astype(np.int64).tolist()
        spaces = columns[3].astype(bool).tolist()
        for start, end in pairwise(boundaries):
            clearnlp_heads = merge_roots(
                [index + offset for index, offset in enumerate(head_offsets[start:end])]
            )
            spaces[end - 1] = False
            yield _build_sentence(
                lemmatised_tokens[start:end], labels[start:end], clearnlp_heads, spaces[start:end]
            )

    def _lemmatise_token(self, string_id: int, tag: str) -> LemmatisedToken:
        """Return the `LemmatisedToken` for spaCy's string ID `string_id` and `tag`."""
        text = self._nlp.vocab.strings[string_id]
        return LemmatisedToken(
            text, text.lower(), get_lemma_override(text, tag) or self._compute_lemma(text, tag), tag
        )

    def _compute_lemma(self, text: str, tag: str) -> str:
        word = text.lower()
        if tag not in INFLECTED_TAGS:
            return word
        token = Doc(self._nlp.vocab, words=[word])[0]
        token.pos_ = POS_BY_TAG[tag]
        candidates = self._lemmatizer.rule_lemmatize(token)
        # The lemma tables come from WordNet, which returns "comic_strip" for "comics".
        return next((lemma for lemma in candidates if "_" not in lemma), word)


def _build_sentence(
    lemmatised_tokens: list[LemmatisedToken],
    labels: list[str],
    clearnlp_heads: list[int],
    spaces: list[bool],
) -> Sentence:
    """Build a `Sentence` from spaCy's annotations. Its phrase tree is built on first access."""
    texts, words, lemmas, tags = map(list, zip(*lemmatised_tokens, strict=True))
    ud_heads, relations = to_universal_dependencies(words, tags, labels, clearnlp_heads)
    for index in find_have_contractions(words, tags, relations):
        lemmas[index] = "have"
    pos_tags = map(get_universal_pos, words, tags, relations, strict=True)
    entities = [""] * len(texts)
    tokens = map(
        Token, texts, lemmas, pos_tags, tags, ud_heads, relations, entities, spaces, strict=True
    )
    return Sentence(
        tuple(tokens), partial(build_constituency_tree, words, tags, labels, clearnlp_heads, spaces)
    )
