"""Tests of the table labels and column names in a backup."""

from django.db import migrations, models
from django.db.migrations.loader import MigrationLoader

from config.backup.tables import get_stored_fields, get_table_label


def test_label_and_columns_are_unchanged_by_state_only_renames():
    # "Turn" is the name of the `Assignment` model at this migration.
    state = MigrationLoader(None).project_state(("annotation", "0006_deleted_by"))
    expected_columns = set(get_stored_fields(state.apps.get_model("annotation", "Turn")))
    for operation in (
        migrations.AlterModelTable("Turn", "annotation_turn"),
        migrations.AlterField("Turn", "outcome", models.TextField(db_column="outcome")),
        migrations.RenameField("Turn", "outcome", "renamed_field"),
        migrations.RenameModel("Turn", "RenamedModel"),
    ):
        operation.state_forwards("annotation", state)

    model = state.apps.get_model("annotation", "RenamedModel")
    assert get_table_label(model) == "annotation.turn"
    assert set(get_stored_fields(model)) == expected_columns
    assert get_stored_fields(model)["outcome"].name == "renamed_field"
