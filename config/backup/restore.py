"""Restores a backup: recreates its schema, inserts its rows, and applies later migrations.

All steps run in one transaction (both databases have transactional DDL), so a failed restore
changes nothing.
"""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import F, Model

from annotation.models import Text
from config.backup.archive import Manifest, read_rows
from config.backup.tables import (
    BACKUP_APP_LABELS,
    MigrationKey,
    get_historical_models,
    get_stored_fields,
)
from scoring.engine.core.batches import iter_batches
from scoring.models import Analysis, Job, TopicEmbedding, WorkStatus
from scoring.search import full_text
from scoring.search.indexing import rebuild_entries

INSERT_BATCH_SIZE = 200
DROP_TABLE_SQL = {"sqlite": "DROP TABLE IF EXISTS {}", "postgresql": "DROP TABLE {} CASCADE"}


def has_data() -> bool:
    """Return whether any application table has a row, ignoring transient and derived tables.

    It uses raw SQL, because the schema may be of any version.
    """
    # Stored table names. `scoring_change` exists only before migration 0010, and is never empty.
    ignored_prefixes = (
        "scoring_worker",
        "scoring_scorerequest",
        full_text.FULL_TEXT_TABLE,
        "scoring_change",
    )
    with connection.cursor() as cursor:
        for table in (name for name in _list_app_tables() if not name.startswith(ignored_prefixes)):
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def restore_backup(path: Path, manifest: Manifest) -> None:
    """Replace all data with the backup at `path`. `manifest` is the result of `verify_backup`."""
    # SQLite allows schema changes in a transaction only if constraint checks were disabled first.
    with connection.constraint_checks_disabled(), transaction.atomic(), ZipFile(path) as archive:
        _drop_tables()
        _apply_migrations([*manifest.migrations, *_find_independent_migrations()])
        models = get_historical_models(manifest.migrations)
        for label, table in manifest.tables.items():
            _insert_rows(models[label], table.columns, read_rows(archive, label))
        _reset_sequences(*models.values())
        connection.check_constraints()
        _apply_migrations(MigrationLoader(None).graph.leaf_nodes())
        _rebuild_full_text_index()
        rebuild_entries()
        _reset_runtime_state()
        if connection.vendor == "postgresql":
            connection.cursor().execute(f"ANALYZE {', '.join(_list_app_tables())}")


def _list_app_tables() -> list[str]:
    """Return the sorted names of the existing tables of `BACKUP_APP_LABELS`."""
    prefixes = tuple(f"{app}_" for app in BACKUP_APP_LABELS)
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def _drop_tables() -> None:
    """Drop the tables of `BACKUP_APP_LABELS`, and mark their migrations as unapplied."""
    with connection.cursor() as cursor:
        # In name order, SQLite's FTS table is dropped first, which also drops its shadow tables.
        for table in _list_app_tables():
            cursor.execute(
                DROP_TABLE_SQL[connection.vendor].format(connection.ops.quote_name(table))
            )
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    recorder.migration_qs.filter(app__in=BACKUP_APP_LABELS).delete()


def _find_independent_migrations() -> list[MigrationKey]:
    """Return the leaf migrations that do not depend on `BACKUP_APP_LABELS`.

    They are applied before the rows are inserted, because on SQLite the constraints of every row
    are checked after each migration.
    """
    graph = MigrationLoader(None).graph
    return [
        leaf
        for leaf in graph.leaf_nodes()
        if all(app not in BACKUP_APP_LABELS for app, _ in graph.forwards_plan(leaf))
    ]


def _apply_migrations(targets: list[MigrationKey]) -> None:
    """Apply `targets` and their dependencies, without unapplying any migration."""

    def check_deferred_constraints(event: str, *args: object) -> None:
        # PostgreSQL cannot alter a table that has pending deferred constraint checks.
        if event == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, check_deferred_constraints)
    required_keys = {
        key for target in targets for key in executor.loader.graph.forwards_plan(target)
    }
    full_plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [
        (migration, is_backwards)
        for migration, is_backwards in full_plan
        if (migration.app_label, migration.name) in required_keys
    ]
    executor.migrate(targets, plan)


def _insert_rows(model: type[Model], columns: list[str], rows: Iterable[list[Any]]) -> None:
    """Insert `rows` with raw SQL, because the ORM would overwrite automatic timestamps."""
    fields = [get_stored_fields(model)[name] for name in columns]
    quote = connection.ops.quote_name
    statement = (
        f"INSERT INTO {quote(model._meta.db_table)} "
        f"({', '.join(map(quote, columns))}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )
    with connection.cursor() as cursor:
        prepared_rows = (
            [
                field.get_db_prep_save(field.to_python(value), cursor.db)
                for field, value in zip(fields, row, strict=True)
            ]
            for row in rows
        )
        for batch in iter_batches(prepared_rows, INSERT_BATCH_SIZE):
            cursor.executemany(statement, batch)


def _rebuild_full_text_index() -> None:
    connection.cursor().execute(f"DELETE FROM {full_text.FULL_TEXT_TABLE}")
    all_texts = Text.objects.only("partition", "title", "body").iterator(INSERT_BATCH_SIZE)
    for texts in iter_batches(all_texts, INSERT_BATCH_SIZE):
        full_text.index_texts(texts)


def _reset_runtime_state() -> None:
    """Delete sessions, requeue running work, and invalidate cached topic embeddings."""
    Session.objects.all().delete()
    for queryset in (Analysis.objects.all(), Job.objects.all()):
        queryset.filter(status=WorkStatus.RUNNING).update(
            status=WorkStatus.PENDING, attempt_count=0
        )
    # A running server caches topic embeddings by id, so assign ids that it has not cached.
    TopicEmbedding.objects.update(id=F("text") + time.time_ns() // 1000)
    _reset_sequences(TopicEmbedding)


def _reset_sequences(*models: type[Model]) -> None:
    for statement in connection.ops.sequence_reset_sql(no_style(), models):
        connection.cursor().execute(statement)
