from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0008_rebuild_boolean_partial_indexes"),
    ]

    operations = [
        migrations.AddField(
            model_name="rating",
            name="text_revision",
            field=models.PositiveIntegerField(db_default=1, default=1),
        ),
        migrations.AddField(
            model_name="text",
            name="revision",
            field=models.PositiveIntegerField(db_default=1, default=1),
        ),
    ]
