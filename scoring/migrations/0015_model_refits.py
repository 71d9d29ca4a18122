import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scoring", "0014_score_request_operation"),
    ]

    operations = [
        migrations.AddField(
            model_name="modelversion",
            name="replaces",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="replacements",
                to="scoring.modelversion",
            ),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="reuses_labels",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("train", "Training"),
                    ("refit", "Refitting the model"),
                    ("rescore", "Updating the library's levels"),
                    ("collection", "Downloading OneStopEnglish"),
                    ("study", "Running the study"),
                ],
                max_length=20,
            ),
        ),
    ]
