"""Moves ScoreRequest here from the removed `api` app. Rows expire in seconds: none are copied."""

from django.db import migrations, models
from django.db.models.functions import Now


class Migration(migrations.Migration):
    dependencies = [("scoring", "0006_change_log")]

    operations = [
        migrations.CreateModel(
            name="ScoreRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("made_at", models.DateTimeField(db_default=Now())),
                ("scale", models.CharField(blank=True, max_length=10)),
                (
                    "texts",
                    models.JSONField(help_text="Erased by the worker that takes them.", null=True),
                ),
                ("results", models.JSONField(null=True)),
                ("has_failed", models.BooleanField(default=False)),
            ],
        ),
        migrations.RunSQL("DROP TABLE IF EXISTS api_scorerequest", migrations.RunSQL.noop),
    ]
