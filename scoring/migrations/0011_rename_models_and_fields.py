"""Renames models and fields in Python only. Every table, column and index keeps its name."""

import django.db.models.deletion
import django.db.models.functions.datetime
from django.db import migrations, models

STATE_OPERATIONS = [
    migrations.RenameModel("Markup", "TextSpans"),
    migrations.RenameModel("Topic", "TopicEmbedding"),
    migrations.RenameField("analysis", "attempts", "attempt_count"),
    migrations.RenameField("job", "attempts", "attempt_count"),
    migrations.RenameField("job", "done", "completed_count"),
    migrations.RenameField("job", "total", "total_count"),
    migrations.RenameField("scorerequest", "made_at", "created_at"),
    migrations.RenameField("analysis", "words", "word_count"),
    migrations.RenameField("analysis", "sentences", "sentence_count"),
    migrations.RenameField("analysis", "refusal", "rejection_reason"),
    migrations.RenameField("analysis", "patterns", "pattern_mask"),
    migrations.RenameField("score", "words", "word_count"),
    migrations.RenameField("score", "patterns", "pattern_mask"),
    migrations.RenameField("textspans", "outline", "spans"),
    migrations.RenameField("modelversion", "shelf", "partition"),
    migrations.RenameField("modelversion", "data", "training_data"),
    migrations.RemoveConstraint(
        model_name="modelversion",
        name="one_active_model",
    ),
    migrations.AlterField(
        model_name="analysis",
        name="attempt_count",
        field=models.PositiveSmallIntegerField(db_column="attempts", default=0),
    ),
    migrations.AlterField(
        model_name="analysis",
        name="pattern_mask",
        field=models.BigIntegerField(
            db_column="patterns", default=0, help_text="A bit for each one that occurs."
        ),
    ),
    migrations.AlterField(
        model_name="analysis",
        name="rejection_reason",
        field=models.TextField(blank=True, db_column="refusal"),
    ),
    migrations.AlterField(
        model_name="analysis",
        name="sentence_count",
        field=models.PositiveIntegerField(db_column="sentences", default=0),
    ),
    migrations.AlterField(
        model_name="analysis",
        name="word_count",
        field=models.PositiveIntegerField(db_column="words", default=0),
    ),
    migrations.AlterField(
        model_name="job",
        name="attempt_count",
        field=models.PositiveSmallIntegerField(db_column="attempts", default=0),
    ),
    migrations.AlterField(
        model_name="job",
        name="completed_count",
        field=models.PositiveBigIntegerField(db_column="done", default=0),
    ),
    migrations.AlterField(
        model_name="job",
        name="total_count",
        field=models.PositiveBigIntegerField(db_column="total", default=0),
    ),
    migrations.AlterField(
        model_name="modelversion",
        name="partition",
        field=models.CharField(db_column="shelf", default="en-cefr", max_length=20),
    ),
    migrations.AlterField(
        model_name="modelversion",
        name="training_data",
        field=models.JSONField(
            db_column="data", default=list, help_text="Each text's id, label and weight."
        ),
    ),
    migrations.AlterField(
        model_name="score",
        name="pattern_mask",
        field=models.BigIntegerField(db_column="patterns", default=0),
    ),
    migrations.AlterField(
        model_name="score",
        name="word_count",
        field=models.PositiveIntegerField(db_column="words", null=True),
    ),
    migrations.AlterField(
        model_name="scorerequest",
        name="created_at",
        field=models.DateTimeField(
            db_column="made_at", db_default=django.db.models.functions.datetime.Now()
        ),
    ),
    migrations.AlterField(
        model_name="textspans",
        name="spans",
        field=models.BinaryField(db_column="outline"),
    ),
    migrations.AlterField(
        model_name="textspans",
        name="text",
        field=models.OneToOneField(
            on_delete=django.db.models.deletion.CASCADE,
            primary_key=True,
            related_name="text_spans",
            serialize=False,
            to="annotation.text",
        ),
    ),
    migrations.AlterField(
        model_name="topicembedding",
        name="text",
        field=models.OneToOneField(
            on_delete=django.db.models.deletion.CASCADE,
            related_name="topic_embedding",
            to="annotation.text",
        ),
    ),
    migrations.AddConstraint(
        model_name="modelversion",
        constraint=models.UniqueConstraint(
            condition=models.Q(("is_active", True)), fields=("partition",), name="one_active_model"
        ),
    ),
    migrations.AlterModelTable(
        name="textspans",
        table="scoring_markup",
    ),
    migrations.AlterModelTable(
        name="topicembedding",
        table="scoring_topic",
    ),
]


class Migration(migrations.Migration):
    dependencies = [
        ("scoring", "0010_search_index"),
        ("annotation", "0007_rename_models_and_fields"),
    ]
    operations = [migrations.SeparateDatabaseAndState(state_operations=STATE_OPERATIONS)]
