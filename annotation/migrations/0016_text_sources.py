"""Adds the table for the whole of each text that has apparatus."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0015_word_corrections"),
    ]

    operations = [
        migrations.CreateModel(
            name="TextSource",
            fields=[
                (
                    "text",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="source",
                        serialize=False,
                        to="annotation.text",
                    ),
                ),
                (
                    "spans",
                    models.JSONField(
                        help_text="[start, end, kind, is_kept] for each span of apparatus."
                    ),
                ),
                ("body", models.TextField()),
            ],
        ),
    ]
