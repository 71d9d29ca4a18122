"""Parses texts, rejects those that cannot be scored, and computes the features of the rest."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import py3langid
from wordfreq import top_n_list

from scoring.engine.core.batches import iter_batches
from scoring.engine.core.document import Document
from scoring.engine.core.features import FeatureValues
from scoring.engine.core.parser import Parser
from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.encoder import Encoder
from scoring.engine.languages.base import LanguageSpec
from scoring.engine.languages.english.embedding import embed_documents

MIN_WORD_COUNT = 25
BATCH_TOKEN_COUNT = 5000
LANGUAGE_SAMPLE_WORD_COUNT = 200
SAMPLE_WINDOW_WORD_COUNT = 10
# The minimum proportion of a sample that the language's 200 and 3,000 most frequent words must
# cover. Both are checked, because French text can pass the 3,000-word check for English, and
# Bulgarian text the 200-word check for Russian.
MIN_COVERAGE_BY_LIST_SIZE = {200: 0.3, 3000: 0.55}
MIN_DISTINCT_COMMON_WORD_COUNT = 15

TOO_SHORT_MESSAGE = f"This text is too short to level: it needs at least {MIN_WORD_COUNT} words."
OTHER_LANGUAGE_MESSAGE = "This text does not seem to be in {}."


@dataclass(frozen=True)
class Measurement:
    """The result of analysing one text. A rejected text has no features or embedding."""

    word_count: int
    sentence_count: int
    features: FeatureValues
    rejection_reason: str  # why the text cannot be scored, or ""
    embedding: bytes = b""


@dataclass(frozen=True)
class Analyser:
    """Computes a Measurement for each text in one language."""

    language: LanguageSpec
    parser: Parser
    ranks: WordRanks
    encoder: Encoder | None = None

    def analyse_texts(
        self, texts: Sequence[str], required_keys: Iterable[str] | None = None
    ) -> Iterator[Measurement]:
        """Parse `texts` and yield a Measurement for each, in order.

        If `required_keys` is given and has no slow feature, slow features may be omitted or zero.
        """
        catalogue = self.language.catalogue
        skip_slow_features = required_keys is not None and not any(
            catalogue[key].is_slow for key in required_keys
        )
        documents = self.parser.parse_texts(texts, include_entities=not skip_slow_features)
        for batch in iter_batches(
            documents, BATCH_TOKEN_COUNT, lambda document: len(document.tokens)
        ):
            yield from self.measure_documents(batch, skip_slow_features=skip_slow_features)

    def measure_documents(
        self, documents: Sequence[Document], *, skip_slow_features: bool = False
    ) -> list[Measurement]:
        """Return a Measurement for each of the parsed `documents`, in order."""
        rejection_reasons = [
            _get_rejection_reason(document, self.language) for document in documents
        ]
        accepted_documents = {
            index: document
            for index, document in enumerate(documents)
            if not rejection_reasons[index]
        }
        features = {
            index: self._compute_features(document, skip_slow_features)
            for index, document in accepted_documents.items()
        }
        embeddings = {}
        if self.encoder:
            embedding_results = embed_documents(accepted_documents.values(), self.encoder)
            for index, result in zip(accepted_documents, embedding_results, strict=True):
                features[index] |= result.features
                embeddings[index] = result.embedding
        return [
            Measurement(
                word_count=len(document.words),
                sentence_count=len(document.sentences),
                features=features.get(index, {}),
                rejection_reason=rejection_reasons[index],
                embedding=embeddings.get(index, b""),
            )
            for index, document in enumerate(documents)
        ]

    def preload_resources(self) -> None:
        """Load the word lists and models, so that the first real text has no loading delay."""
        examples = ". ".join(pattern.example for pattern in self.language.patterns)
        list(self.analyse_texts([examples]))
        if self.encoder:
            self.encoder.embed_topics([examples])

    def _compute_features(self, document: Document, skip_slow_features: bool) -> FeatureValues:
        if skip_slow_features:
            return self.language.compute_fast_features(document)
        return self.language.compute_features(document, self.ranks)


def _get_rejection_reason(document: Document, language: LanguageSpec) -> str:
    """Return why `document` cannot be scored as a text in `language`, or "" if it can."""
    words = document.lowercase_words
    if len(words) < MIN_WORD_COUNT:
        return TOO_SHORT_MESSAGE
    # Sample windows from the whole text, so that a foreign epigraph does not decide the language.
    window_size = SAMPLE_WINDOW_WORD_COUNT
    stride = max(window_size, len(words) * window_size // LANGUAGE_SAMPLE_WORD_COUNT)
    window_starts = range(0, len(words), stride)
    sample = [word for start in window_starts for word in words[start : start + window_size]]
    if _has_common_word_coverage(language.code, sample):
        return ""
    detected_code, _ = py3langid.classify(" ".join(sample))
    return "" if detected_code == language.code else OTHER_LANGUAGE_MESSAGE.format(language.name)


def _has_common_word_coverage(language_code: str, sample: list[str]) -> bool:
    """Return whether the language's most frequent words cover enough of `sample` to identify it.

    This check lets most texts skip py3langid, which takes a second and 80 MB to load.
    """
    for list_size, min_coverage in MIN_COVERAGE_BY_LIST_SIZE.items():
        common_words = _load_common_words(language_code, list_size)
        matches = [word for word in sample if word in common_words]
        if len(matches) < min_coverage * len(sample):
            return False
        if len(set(matches)) < MIN_DISTINCT_COMMON_WORD_COUNT:
            return False
    return True


@cache
def _load_common_words(language_code: str, list_size: int) -> frozenset[str]:
    return frozenset(top_n_list(language_code, list_size))
