"""Builds a text's `SpanIndex`, by aligning the tokens of its parse with its characters."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from scoring.engine.core.document import Document, Sentence, Token
from scoring.engine.core.patterns import Match
from scoring.engine.core.vocabulary import VocabularyItem
from scoring.engine.languages.base import LanguageSpec
from scoring.engine.spans import MatchRow, SentenceSpan, Span, SpanIndex, WordForm, WordRow

LETTER = re.compile(r"[^\W_ʼ]")
NOT_LETTERS = re.compile(r"[\W_ʼ]+")
# Parsers drop list markers, so a token may start some letters after the previous token's end.
MAX_LOOKAHEAD_LETTER_COUNT = 100


def build_span_index(body: str, document: Document, language: LanguageSpec) -> SpanIndex:
    """Return the SpanIndex of the text `body`, whose parse is `document`."""
    token_spans = _iter_token_spans(body, document.tokens)
    difficulties = (
        language.compute_sentence_difficulties(document).tolist() if document.sentences else []
    )
    sentences = []
    words: list[WordRow] = []
    matches: list[MatchRow] = []
    for sentence, difficulty, items in zip(
        document.sentences, difficulties, language.find_vocabulary(document), strict=True
    ):
        spans = [next(token_spans) for _ in sentence.tokens]
        aligned_spans = [span for span in spans if span]
        if not aligned_spans:
            continue
        extent = _expand_over_punctuation(body, aligned_spans[0].start, aligned_spans[-1].end)
        sentences.append(SentenceSpan(*extent, len(sentence.words), round(difficulty, 2)))
        words += sorted(
            row for item in items for row in _iter_word_rows(body, sentence, item, spans)
        )
        phrase_matches = [
            Match(item.pattern_key, item.tokens, item.headword)
            for item in items
            if item.pattern_key
        ]
        for key, token_indices, label in (*language.find_patterns(sentence), *phrase_matches):
            if match_spans := _merge_adjacent_spans(token_indices, spans):
                matches.append((match_spans[0][0], key, label, match_spans))
    return SpanIndex.from_rows(sentences, words, sorted(matches))


def _iter_word_rows(
    body: str, sentence: Sentence, item: VocabularyItem, token_spans: Sequence[Span | None]
) -> Iterator[WordRow]:
    """Yield one row if `item` is a word, or one for each of its words if it is a phrase."""
    spans = {index: span for index in item.tokens if (span := token_spans[index])}
    if item.pattern_key:
        for index, (start, end) in spans.items():
            lemma, surface_form = sentence.tokens[index].lemma.lower(), body[start:end].lower()
            yield (
                start,
                end,
                WordForm(lemma, surface_form, item.value, item.pos, item.inflection, item.headword),
            )
    elif spans:
        start, end = spans[min(spans)].start, spans[max(spans)].end
        surface_form = body[start:end].lower()
        yield (
            start,
            end,
            WordForm(item.headword, surface_form, item.value, item.pos, item.inflection),
        )


def _iter_token_spans(body: str, tokens: Sequence[Token]) -> Iterator[Span | None]:
    """Yield the span in `body` of each of `tokens`, or None if it cannot be aligned.

    Only letters and digits are compared, because the parser's input has normalized punctuation and
    no accents.
    """
    unaccented_letters = {
        ord(character): unicodedata.normalize("NFD", character)[0]
        for character in set(body)
        if LETTER.match(character)
    }
    unaccented_letters = {
        code_point: letter
        for code_point, letter in unaccented_letters.items()
        if chr(code_point) != letter
    }
    letters = NOT_LETTERS.sub("", body).translate(unaccented_letters)
    letter_offsets = [match.start() for match in LETTER.finditer(body)]
    cursor = 0
    for token in tokens:
        token_letters = token.text
        if not (token_letters.isascii() and token_letters.isalnum()):
            token_letters = NOT_LETTERS.sub("", token_letters).translate(unaccented_letters)
        match_index = (
            letters.find(
                token_letters, cursor, cursor + len(token_letters) + MAX_LOOKAHEAD_LETTER_COUNT
            )
            if token_letters
            else -1
        )
        if match_index < 0:
            yield None
        else:
            cursor = match_index + len(token_letters)
            yield Span(letter_offsets[match_index], letter_offsets[cursor - 1] + 1)


def _expand_over_punctuation(body: str, start: int, end: int) -> Span:
    """Extend a sentence's span over its opening quotes or brackets and its closing punctuation."""
    while start and body[start - 1] in "\"'“‘„«([":
        start -= 1
    while end < len(body) and not (body[end].isspace() or body[end].isalnum()):
        end += 1
    return Span(start, end)


def _merge_adjacent_spans(
    token_indices: Sequence[int], token_spans: Sequence[Span | None]
) -> list[list[int]]:
    """Return a [start, end] pair for each sequence of consecutive indices in `token_indices`."""
    merged_spans: list[list[int]] = []
    for index in token_indices:
        if span := token_spans[index]:
            if merged_spans and index - 1 in token_indices:
                merged_spans[-1][1] = span.end
            else:
                merged_spans.append(list(span))
    return merged_spans
