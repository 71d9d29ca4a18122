"""Adds the counter that invalidates a user's sessions and password links."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0010_withdrawn_ratings")]

    operations = [
        migrations.AddField(
            model_name="user",
            name="credential_version",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
    ]
