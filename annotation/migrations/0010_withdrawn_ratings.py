from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0009_revisions"),
    ]

    operations = [
        migrations.AddField(
            model_name="rating",
            name="is_withdrawn",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AlterField(
            model_name="flag",
            name="resolution",
            field=models.CharField(
                blank=True,
                choices=[
                    ("withdrawn", "Withdrawn"),
                    ("dismissed", "Dismissed"),
                    ("retracted", "Retracted"),
                ],
                db_column="verdict",
                max_length=10,
            ),
        ),
    ]
