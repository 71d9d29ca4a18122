"""Deletes outlines stored in the old all-JSON format, and queues their texts for analysis.

Until a worker has analysed such a text, its pages show its level but no highlighting.
"""

import zlib
from itertools import batched

from django.db import migrations

BATCH_SIZE = 500


def is_json_outline(stored):
    """Return whether `stored` lacks the newline that ends the current format's JSON header."""
    try:
        return b"\n" not in zlib.decompress(stored)
    except zlib.error:  # A corrupt outline must not stop the upgrade, and also needs replacing.
        return True


def requeue_json_outlines(apps, schema_editor):
    database_alias = schema_editor.connection.alias
    markups = apps.get_model("scoring", "Markup").objects.using(database_alias)
    analyses = apps.get_model("scoring", "Analysis").objects.using(database_alias)
    rows = markups.values_list("pk", "outline").iterator(chunk_size=BATCH_SIZE)
    text_ids = [text_id for text_id, stored in rows if is_json_outline(stored)]
    for batch in batched(text_ids, BATCH_SIZE):
        markups.filter(pk__in=batch).delete()
        analyses.filter(pk__in=batch, status="done").update(
            status="pending", attempts=0, is_urgent=False
        )


class Migration(migrations.Migration):
    dependencies = [("scoring", "0008_complete_first_release_json")]

    operations = [migrations.RunPython(requeue_json_outlines, migrations.RunPython.noop)]
