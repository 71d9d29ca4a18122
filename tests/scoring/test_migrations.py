"""Tests of the data migration that requeues texts whose stored spans are unreadable."""

import zlib
from types import SimpleNamespace

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from scoring.models import Analysis, Score, TextSpans, WorkStatus
from tests.support.factories import EASY_TEXT, HARD_TEXT, add_scored_text

JSON_SPANS = zlib.compress(b'[[[0,15,4,1.5]],[[0,3,"she",1]],[]]')


def run_migration():
    loader = MigrationLoader(connection)
    migration = loader.get_migration_by_prefix("scoring", "0009_requeue_json_outlines")
    apps = loader.project_state(("scoring", migration.name)).apps
    (operation,) = migration.operations
    operation.code(apps, SimpleNamespace(connection=connection))


@pytest.mark.parametrize("stored_spans", [JSON_SPANS, b"corrupt"], ids=["json", "corrupt"])
def test_migration_requeues_only_texts_with_unreadable_spans(teacher_client, stored_spans):
    old_text, current_text = add_scored_text(EASY_TEXT), add_scored_text(HARD_TEXT)
    TextSpans.objects.filter(text=old_text).update(spans=stored_spans)

    run_migration()

    assert list(TextSpans.objects.values_list("pk", flat=True)) == [current_text.pk]
    assert dict(Analysis.objects.values_list("pk", "status")) == {
        old_text.pk: WorkStatus.PENDING,
        current_text.pk: WorkStatus.DONE,
    }
    assert Score.objects.filter(text=old_text).exists()
    for path in (f"/texts/{old_text.pk}/", f"/texts/{old_text.pk}/handout/"):
        assert teacher_client.get(path).status_code == 200
        assert teacher_client.get(path, {"passage": 40}).status_code == 200
