"""Fixtures for the grammar pattern tests."""

import pytest

from scoring.engine.languages.english.grammar import find_patterns


@pytest.fixture(scope="session")
def find_matches(parse_text):
    """Return a function that lists (matched words, label) for pattern `key` in `text`."""

    def list_matches(key, text):
        return [
            (" ".join(sentence.tokens[index].text for index in match.tokens), match.label)
            for sentence in parse_text(text).sentences
            for match in find_patterns(sentence)
            if match.key == key
        ]

    return list_matches
