"""Fixtures for the vocabulary tests."""

import pytest

from scoring.engine.languages.english.vocabulary.items import find_vocabulary


@pytest.fixture(scope="session")
def find_items(parse_text):
    """Return a function that lists (the item's words, the item) for each item of `text`."""

    def list_items(text):
        document = parse_text(text)
        return [
            (" ".join(sentence.tokens[index].text for index in item.tokens), item)
            for sentence, items in zip(document.sentences, find_vocabulary(document), strict=True)
            for item in items
        ]

    return list_items
