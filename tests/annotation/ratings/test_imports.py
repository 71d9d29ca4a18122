"""Tests for comparing a file's ratings with the stored ratings."""

import pytest

from annotation.ingestion.files import read_records
from annotation.ratings.imports import (
    collect_rating_values,
    prepare_import,
    would_replace_unattributed_ratings,
)
from annotation.scales import CEFR
from tests.support.factories import add_rated_versions

pytestmark = pytest.mark.django_db


def test_unattributed_rating_resolves_to_text_stored_under_wording_checksum():
    _, version = add_rated_versions()
    records = read_records("a.csv", f"text,value\n{version.body},5".encode())
    prepared = prepare_import(records, CEFR, "two")
    assert would_replace_unattributed_ratings(prepared)
    assert collect_rating_values(prepared, "two") == {(version.checksum, 5)}
