"""Tests for keeping near-duplicates in one fold."""

import pytest

from annotation.ingestion.records import Record
from annotation.models import Text
from scoring.engine.ml.dataset import compute_group_ids
from scoring.library.add_texts import add_records
from scoring.training.dataset import build_examples
from scoring.training.retrain import load_rated_examples
from tests.support.factories import CEFR_PARTITION, SAMPLE_TEXTS, make_numbered_text, rate_text

RECORDS = [
    Record(make_numbered_text(1), group="first"),
    Record(make_numbered_text(2), group="second"),
    Record(SAMPLE_TEXTS[1], group="first"),
    Record(SAMPLE_TEXTS[2], group="second"),
    Record(SAMPLE_TEXTS[3], group="third"),
    Record(SAMPLE_TEXTS[4]),
    Record(SAMPLE_TEXTS[5]),
]


def load_stored_examples():
    add_records(RECORDS)
    for text in Text.objects.all():
        rate_text(text, "one", 2)
    return list(load_rated_examples(CEFR_PARTITION).values())


def build_file_examples():
    return build_examples((record, 2) for record in RECORDS)


@pytest.mark.parametrize("load_examples", [load_stored_examples, build_file_examples])
def test_near_duplicates_merge_their_groups(db, load_examples):
    group_ids = compute_group_ids(load_examples()).tolist()
    assert [group_ids.index(group_id) for group_id in group_ids] == [0, 0, 0, 0, 4, 5, 6]
