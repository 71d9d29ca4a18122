"""Rebuilds the partial indexes whose condition tests a boolean column.

On SQLite, Django 5.2 wrote the condition as `WHERE is_current`, and Django 6.1 queries with
`is_current = 1`. SQLite uses a partial index only if the query repeats its condition.
"""

from django.db import migrations, models

OPEN_FOR_RATING = models.Q(
    ("deleted_at__isnull", True), ("private_to__isnull", True), ("open_for_rating", True)
)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0007_rename_models_and_fields")]
    operations = [
        migrations.RemoveIndex("text", "text_by_rating_count"),
        migrations.AddIndex(
            "text",
            models.Index(
                condition=OPEN_FOR_RATING,
                fields=["partition", "rating_count", "shuffle_key"],
                name="text_by_rating_count",
            ),
        ),
        migrations.RemoveIndex("text", "text_by_shuffle"),
        migrations.AddIndex(
            "text",
            models.Index(
                condition=OPEN_FOR_RATING,
                fields=["partition", "shuffle_key"],
                name="text_by_shuffle",
            ),
        ),
        migrations.RemoveConstraint("rating", "one_current_rating_per_rater"),
        migrations.AddConstraint(
            "rating",
            models.UniqueConstraint(
                condition=models.Q(is_current=True),
                fields=("text", "rater"),
                name="one_current_rating_per_rater",
            ),
        ),
    ]
