"""Lets a ScoreRequest ask for vocabulary instead of scores."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("scoring", "0013_erase_deleted_words")]

    operations = [
        migrations.AddField(
            model_name="scorerequest",
            name="operation",
            field=models.CharField(
                choices=[("score", "Score"), ("vocabulary", "Vocabulary")],
                default="score",
                max_length=10,
            ),
        ),
    ]
