"""Selects the tables and columns of a backup.

The schema comes from the migration state, so it does not depend on the current model classes.
"""

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model

type MigrationKey = tuple[str, str]  # (app label, migration name)

# Every table of these apps is backed up, except EXCLUDED_TABLE_LABELS. Other apps hold only
# transient data, such as sessions.
BACKUP_APP_LABELS = ("annotation", "scoring")
EXCLUDED_TABLE_LABELS = (
    "scoring.worker",
    "scoring.scorerequest",
    "scoring.searchindexcount",
    "scoring.searchindexentry",
    "scoring.upload",
    "scoring.uploaditem",
    "scoring.uploadchunk",
)


def get_applied_migrations() -> list[MigrationKey]:
    """Return the sorted keys of the applied migrations of `BACKUP_APP_LABELS`."""
    return sorted(
        key for key in MigrationLoader(connection).applied_migrations if key[0] in BACKUP_APP_LABELS
    )


def are_migrations_known(migrations: Iterable[MigrationKey]) -> bool:
    """Return whether this version of Levelshelf includes all of `migrations`."""
    return set(migrations) <= set(MigrationLoader(None).graph.nodes)


def get_table_label(model: type[Model]) -> str:
    """Return the name of `model` in a backup: "annotation.text" for the table annotation_text.

    The label derives from `db_table`, so renaming a model does not change the backup format.
    """
    app_label = model._meta.app_label
    return f"{app_label}.{model._meta.db_table.removeprefix(f'{app_label}_')}"


def get_historical_models(migrations: list[MigrationKey]) -> dict[str, type[Model]]:
    """Return the backed-up models in their state after `migrations`, by table label."""
    state = MigrationLoader(None).project_state(migrations)
    return {
        get_table_label(model): model
        for model in state.apps.get_models(include_auto_created=True)
        if (meta := model._meta).app_label in BACKUP_APP_LABELS
        and meta.managed
        and get_table_label(model) not in EXCLUDED_TABLE_LABELS
    }


def get_stored_fields(model: type[Model]) -> dict[str, Field[Any, Any]]:
    """Return the fields of `model` by column name, without the generated columns."""
    return {
        str(field.column): field for field in model._meta.concrete_fields if not field.generated
    }
