"""Finds the phrases and hyphenated words of a text that only the school's word lists contain."""

import re
from collections.abc import Iterator
from functools import cache

from annotation.library.phrase_matching import PhraseMatcher
from annotation.library.word_keys import make_word_key
from scoring.engine.glosses import VocabularyOccurrence
from scoring.engine.spans import Occurrences, Span, WordForm, WordRow

WORD_SEPARATOR_PATTERN = re.compile(r",? |[-‐‑]")
MAX_SEPARATOR_LENGTH = 2


def find_school_phrases(
    body: str, words: Occurrences[WordForm], matcher: PhraseMatcher
) -> Iterator[VocabularyOccurrence]:
    """Yield the matches of `matcher` that consist of two or more `words`, in text order."""
    if not matcher.phrase_keys:
        return
    for rows in _iter_adjacent_rows(body, _select_candidates(words, matcher)):
        spellings = [(form.lemma, form.surface_form) for _, _, form in rows]
        for start_index, end_index, key in matcher.find_phrases(spellings):
            if end_index - start_index > 1:
                yield _build_occurrence(body, rows[start_index:end_index], key)


def _select_candidates(
    words: Occurrences[WordForm], matcher: PhraseMatcher
) -> Occurrences[WordForm]:
    """Return the adjacent `words` that are also adjacent in a phrase of `matcher`.

    Phrases contain words such as "the", so selecting single words would keep half of a book.
    """
    get_first_words, get_next_words = cache(matcher.get_first_words), cache(matcher.get_next_words)

    def is_phrase_pair(form: WordForm, next_form: WordForm) -> bool:
        return not get_next_words(form.lemma, form.surface_form).isdisjoint(
            get_first_words(next_form.lemma, next_form.surface_form)
        )

    phrase_words = words.select_values(
        lambda form: matcher.is_phrase_word(form.lemma, form.surface_form)
    )
    return phrase_words.select_pairs(is_phrase_pair, MAX_SEPARATOR_LENGTH)


def _iter_adjacent_rows(body: str, words: Occurrences[WordForm]) -> Iterator[list[WordRow]]:
    """Yield each maximal sequence of two or more `words` with only separators between them."""
    rows: list[WordRow] = []
    for row in words:
        if rows and not WORD_SEPARATOR_PATTERN.fullmatch(body, rows[-1][1], row[0]):
            if len(rows) > 1:
                yield rows
            rows = []
        rows.append(row)
    if len(rows) > 1:
        yield rows


def _build_occurrence(body: str, rows: list[WordRow], key: str) -> VocabularyOccurrence:
    span = Span(rows[0][0], rows[-1][1])
    surface_form = body[span.start : span.end].lower()
    # Unlike `key`, the surface form has its hyphens and diacritics.
    headword = surface_form if make_word_key(surface_form) == key else key
    level = max(form.level for _, _, form in rows)
    return VocabularyOccurrence([span], WordForm(headword, surface_form, level, phrase=headword))
