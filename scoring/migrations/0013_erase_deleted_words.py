import logging

from django.db import OperationalError, migrations

logger = logging.getLogger(__name__)


def erase_deleted_words(apps, schema_editor):
    """Erase the words of purged and edited texts from SQLite's FTS5 index and free pages."""
    connection = schema_editor.connection
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO scoring_keywords (scoring_keywords) VALUES ('rebuild')")
        if connection.Database.sqlite_version_info >= (3, 42):
            cursor.execute(
                "INSERT INTO scoring_keywords (scoring_keywords, rank) VALUES ('secure-delete', 1)"
            )
        if connection.in_atomic_block:
            return  # `restore` migrates in a transaction, where VACUUM cannot run.
        # The first releases ran without `PRAGMA secure_delete`, so free pages can hold texts.
        (temp_store,) = cursor.execute("PRAGMA temp_store").fetchone()
        cursor.execute("PRAGMA temp_store = FILE")  # VACUUM copies the whole database.
        try:
            cursor.execute("VACUUM")
        except OperationalError as error:
            logger.warning("VACUUM failed, so free pages may hold deleted texts: %s", error)
        cursor.execute(f"PRAGMA temp_store = {temp_store}")


class Migration(migrations.Migration):
    atomic = False  # VACUUM cannot run in a transaction.
    dependencies = [("scoring", "0012_rebuild_boolean_partial_indexes")]
    operations = [migrations.RunPython(erase_deleted_words, migrations.RunPython.noop)]
