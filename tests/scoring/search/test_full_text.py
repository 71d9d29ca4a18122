"""Tests for the full-text table."""

import hashlib

from scoring.search.full_text import find_matching_ids, parse_query
from tests.support.factories import add_text


def test_text_that_exceeds_tsvector_limit_is_stored_and_searchable(db):
    hashes = [hashlib.sha256(str(number).encode()).hexdigest() for number in range(30_000)]
    text = add_text("\n".join(hashes))

    def search(query_text):
        return list(find_matching_ids(parse_query(query_text, "en")))

    assert search(hashes[0]) == search(f"{hashes[1]} {hashes[-1]}") == [text.pk]
    assert search(f'"{hashes[-2]} {hashes[-1]}"') == [text.pk]
    assert search("quokka") == search(f"{hashes[0]} quokka") == []
