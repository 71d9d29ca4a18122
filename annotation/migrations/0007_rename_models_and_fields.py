"""Renames models and fields in Python only. Every table, column and index keeps its name."""

import annotation.models.texts
import annotation.models.users
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

STATE_OPERATIONS = [
    migrations.RenameModel("Turn", "Assignment"),
    migrations.RenameModel("Sighting", "LevelExposure"),
    migrations.RenameModel("Sketch", "MinHashKey"),
    migrations.RenameModel("Token", "ApiToken"),
    migrations.RenameField("rating", "seconds", "duration_seconds"),
    migrations.RenameField("rating", "given_at", "created_at"),
    migrations.RenameField("assignment", "outcome", "status"),
    migrations.RenameField("flag", "turn", "assignment"),
    migrations.RenameField("flag", "verdict", "resolution"),
    migrations.RenameField("levelguide", "shelf", "partition"),
    migrations.RenameField("levelguide", "number", "level_number"),
    migrations.RenameField("wordlist", "shelf", "partition"),
    migrations.RenameField("wordlist", "size", "word_count"),
    migrations.RenameField("text", "shelf", "partition"),
    migrations.RenameField("text", "shuffle", "shuffle_key"),
    migrations.RenameField("apitoken", "made_at", "created_at"),
    migrations.RenameField("apitoken", "used_at", "last_used_at"),
    migrations.RenameField("severity", "shelf", "partition"),
    migrations.RemoveConstraint(
        model_name="levelguide",
        name="one_guide",
    ),
    migrations.RemoveConstraint(
        model_name="severity",
        name="one_severity",
    ),
    migrations.RemoveConstraint(
        model_name="text",
        name="one_shared_copy",
    ),
    migrations.RemoveConstraint(
        model_name="text",
        name="one_private_copy",
    ),
    migrations.RemoveConstraint(
        model_name="wordlist",
        name="one_word_list",
    ),
    migrations.RemoveIndex(
        model_name="assignment",
        name="turn_by_outcome",
    ),
    migrations.RemoveIndex(
        model_name="text",
        name="text_by_rating_count",
    ),
    migrations.RemoveIndex(
        model_name="text",
        name="text_by_shuffle",
    ),
    migrations.RemoveIndex(
        model_name="text",
        name="text_by_collection",
    ),
    migrations.RemoveIndex(
        model_name="text",
        name="text_levels",
    ),
    migrations.RemoveIndex(
        model_name="text",
        name="text_rated",
    ),
    migrations.AlterField(
        model_name="apitoken",
        name="created_at",
        field=models.DateTimeField(db_column="made_at", default=django.utils.timezone.now),
    ),
    migrations.AlterField(
        model_name="apitoken",
        name="last_used_at",
        field=models.DateTimeField(db_column="used_at", null=True),
    ),
    migrations.AlterField(
        model_name="apitoken",
        name="user",
        field=models.ForeignKey(
            on_delete=django.db.models.deletion.CASCADE,
            related_name="api_tokens",
            to=settings.AUTH_USER_MODEL,
        ),
    ),
    migrations.AlterField(
        model_name="assignment",
        name="rater",
        field=models.ForeignKey(
            on_delete=django.db.models.deletion.CASCADE,
            related_name="assignments",
            to="annotation.rater",
        ),
    ),
    migrations.AlterField(
        model_name="assignment",
        name="status",
        field=models.CharField(
            choices=[
                ("waiting", "Pending"),
                ("rated", "Rated"),
                ("imported", "Imported"),
                ("skipped", "Skipped"),
                ("flagged", "Flagged"),
            ],
            db_column="outcome",
            default="waiting",
            max_length=10,
        ),
    ),
    migrations.AlterField(
        model_name="assignment",
        name="text",
        field=models.ForeignKey(
            on_delete=django.db.models.deletion.CASCADE,
            related_name="assignments",
            to="annotation.text",
        ),
    ),
    migrations.AlterField(
        model_name="flag",
        name="assignment",
        field=models.OneToOneField(
            db_column="turn_id",
            on_delete=django.db.models.deletion.CASCADE,
            related_name="flag",
            to="annotation.assignment",
        ),
    ),
    migrations.AlterField(
        model_name="flag",
        name="resolution",
        field=models.CharField(
            blank=True,
            choices=[("withdrawn", "Withdrawn"), ("dismissed", "Dismissed")],
            db_column="verdict",
            max_length=10,
        ),
    ),
    migrations.AlterField(
        model_name="levelexposure",
        name="rater",
        field=models.ForeignKey(
            on_delete=django.db.models.deletion.CASCADE,
            related_name="level_exposures",
            to="annotation.rater",
        ),
    ),
    migrations.AlterField(
        model_name="levelexposure",
        name="text",
        field=models.ForeignKey(
            on_delete=django.db.models.deletion.CASCADE,
            related_name="level_exposures",
            to="annotation.text",
        ),
    ),
    migrations.AlterField(
        model_name="levelguide",
        name="anchor",
        field=models.ForeignKey(
            null=True,
            on_delete=django.db.models.deletion.SET_NULL,
            related_name="anchored_guides",
            to="annotation.text",
        ),
    ),
    migrations.AlterField(
        model_name="levelguide",
        name="level_number",
        field=models.PositiveSmallIntegerField(db_column="number"),
    ),
    migrations.AlterField(
        model_name="levelguide",
        name="partition",
        field=models.CharField(db_column="shelf", default="en-cefr", max_length=20),
    ),
    migrations.AlterField(
        model_name="minhashkey",
        name="text",
        field=models.ForeignKey(
            on_delete=django.db.models.deletion.CASCADE,
            related_name="minhash_keys",
            to="annotation.text",
        ),
    ),
    migrations.AlterField(
        model_name="rating",
        name="created_at",
        field=models.DateTimeField(db_column="given_at", default=django.utils.timezone.now),
    ),
    migrations.AlterField(
        model_name="rating",
        name="duration_seconds",
        field=models.FloatField(db_column="seconds", null=True),
    ),
    migrations.AlterField(
        model_name="severity",
        name="partition",
        field=models.CharField(db_column="shelf", max_length=20),
    ),
    migrations.AlterField(
        model_name="text",
        name="partition",
        field=models.CharField(db_column="shelf", default="en-cefr", max_length=20),
    ),
    migrations.AlterField(
        model_name="text",
        name="shuffle_key",
        field=models.FloatField(
            db_column="shuffle", default=annotation.models.texts.generate_shuffle_key
        ),
    ),
    migrations.AlterField(
        model_name="wordlist",
        name="partition",
        field=models.CharField(db_column="shelf", max_length=20),
    ),
    migrations.AlterField(
        model_name="wordlist",
        name="word_count",
        field=models.PositiveIntegerField(db_column="size"),
    ),
    migrations.AlterField(
        model_name="user",
        name="languages",
        field=models.JSONField(
            default=annotation.models.users.get_default_languages,
            help_text="Codes of the languages that the user may rate.",
        ),
    ),
    migrations.AddIndex(
        model_name="assignment",
        index=models.Index(fields=["rater", "status", "id"], name="turn_by_outcome"),
    ),
    migrations.AddIndex(
        model_name="text",
        index=models.Index(
            condition=models.Q(
                ("deleted_at__isnull", True),
                ("private_to__isnull", True),
                ("open_for_rating", True),
            ),
            fields=["partition", "rating_count", "shuffle_key"],
            name="text_by_rating_count",
        ),
    ),
    migrations.AddIndex(
        model_name="text",
        index=models.Index(
            condition=models.Q(
                ("deleted_at__isnull", True),
                ("private_to__isnull", True),
                ("open_for_rating", True),
            ),
            fields=["partition", "shuffle_key"],
            name="text_by_shuffle",
        ),
    ),
    migrations.AddIndex(
        model_name="text",
        index=models.Index(
            condition=models.Q(("deleted_at__isnull", True), ("private_to__isnull", True)),
            fields=["partition", "collection", "open_for_rating"],
            name="text_by_collection",
        ),
    ),
    migrations.AddIndex(
        model_name="text",
        index=models.Index(
            fields=[
                "partition",
                "id",
                "deleted_at",
                "private_to",
                "teacher_difficulty",
                "publisher_difficulty",
                "short_licence",
            ],
            name="text_levels",
        ),
    ),
    migrations.AddIndex(
        model_name="text",
        index=models.Index(
            condition=models.Q(
                ("deleted_at__isnull", True),
                ("private_to__isnull", True),
                ("teacher_difficulty__isnull", False),
            ),
            fields=["partition", "teacher_difficulty", "deleted_at", "private_to"],
            name="text_rated",
        ),
    ),
    migrations.AddConstraint(
        model_name="levelguide",
        constraint=models.UniqueConstraint(
            fields=("partition", "scale", "level_number"), name="one_guide"
        ),
    ),
    migrations.AddConstraint(
        model_name="severity",
        constraint=models.UniqueConstraint(fields=("rater", "partition"), name="one_severity"),
    ),
    migrations.AddConstraint(
        model_name="text",
        constraint=models.UniqueConstraint(
            condition=models.Q(("deleted_at__isnull", True), ("private_to__isnull", True)),
            fields=("checksum", "partition"),
            name="one_shared_copy",
        ),
    ),
    migrations.AddConstraint(
        model_name="text",
        constraint=models.UniqueConstraint(
            condition=models.Q(("deleted_at__isnull", True), ("private_to__isnull", False)),
            fields=("checksum", "partition", "private_to"),
            name="one_private_copy",
        ),
    ),
    migrations.AddConstraint(
        model_name="wordlist",
        constraint=models.UniqueConstraint(fields=("partition", "name"), name="one_word_list"),
    ),
    migrations.AlterModelTable(
        name="apitoken",
        table="annotation_token",
    ),
    migrations.AlterModelTable(
        name="assignment",
        table="annotation_turn",
    ),
    migrations.AlterModelTable(
        name="levelexposure",
        table="annotation_sighting",
    ),
    migrations.AlterModelTable(
        name="minhashkey",
        table="annotation_sketch",
    ),
]


class Migration(migrations.Migration):
    dependencies = [("annotation", "0006_deleted_by"), ("scoring", "0010_search_index")]
    operations = [migrations.SeparateDatabaseAndState(state_operations=STATE_OPERATIONS)]
