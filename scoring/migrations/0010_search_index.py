import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

# `scoring.models.search.BIN_EDGES` when this migration was written.
BIN_EDGES = (
    *(-1e9, 1.3999999992, 1.499999999, 2.1999999992, 2.499999999, 2.9999999992, 3.499999999),
    *(3.7999999991999998, 4.499999999, 4.5999999992, 5.499999999, 6.499999999, 7.499999999),
    *(8.499999999, 9.499999999, 10.499999999),
)


def drop_change_log(apps, schema_editor):
    for table in ("annotation_text", "scoring_score"):
        for event in ("insert", "update", "delete"):
            name = f"{table}_logs_{event}"
            if schema_editor.connection.vendor == "sqlite":
                schema_editor.execute(f"DROP TRIGGER IF EXISTS {name}")
            else:
                schema_editor.execute(f"DROP FUNCTION IF EXISTS {name}() CASCADE")
    schema_editor.execute("DROP TABLE scoring_change")


def fill_entries(apps, schema_editor):
    difficulty = "COALESCE(teacher_difficulty, publisher_difficulty, score.difficulty)"
    level_bin = " + ".join([f"CASE WHEN {difficulty} >= %s THEN 1 ELSE 0 END"] * len(BIN_EDGES))
    schema_editor.execute(
        f"""INSERT INTO scoring_searchindexentry (
            text_id, "partition", private_to_id, added_by_id, difficulty, level_bin,
            is_rated, word_count, pattern_mask, short_licence)
        SELECT id, shelf, private_to_id, added_by_id, {difficulty}, {level_bin},
            teacher_difficulty IS NOT NULL, COALESCE(score.words, word_count),
            COALESCE(score.patterns, 0), short_licence
        FROM annotation_text LEFT JOIN scoring_score score ON score.text_id = id
        WHERE deleted_at IS NULL ORDER BY id""",
        BIN_EDGES,
    )
    schema_editor.execute(
        """INSERT INTO scoring_searchindexcount ("partition", private_to_id, level_bin, entry_count)
        SELECT "partition", private_to_id, level_bin, count(*)
        FROM scoring_searchindexentry GROUP BY 1, 2, 3"""
    )
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("ANALYZE scoring_searchindexentry")


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0006_deleted_by"),
        ("scoring", "0009_requeue_json_outlines"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RunPython(drop_change_log),
        migrations.CreateModel(
            name="SearchIndexCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("partition", models.CharField(max_length=20)),
                ("level_bin", models.PositiveSmallIntegerField()),
                ("entry_count", models.IntegerField()),
                (
                    "private_to",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SearchIndexEntry",
            fields=[
                ("partition", models.CharField(max_length=20)),
                ("level_bin", models.PositiveSmallIntegerField()),
                ("text_id", models.BigAutoField(primary_key=True, serialize=False)),
                ("difficulty", models.FloatField(null=True)),
                ("is_rated", models.BooleanField()),
                ("word_count", models.PositiveIntegerField()),
                ("pattern_mask", models.BigIntegerField()),
                ("short_licence", models.TextField()),
                (
                    "added_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "private_to",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "search index entries",
                "indexes": [
                    models.Index(
                        fields=[
                            "level_bin",
                            "partition",
                            "word_count",
                            "private_to",
                            "pattern_mask",
                            "is_rated",
                            "added_by",
                            "short_licence",
                        ],
                        name="search_entry_level_counts",
                    ),
                    models.Index(
                        condition=models.Q(("is_rated", True)),
                        fields=["text_id"],
                        name="search_entry_rated",
                    ),
                ],
            },
        ),
        migrations.RunPython(fill_entries),
    ]
