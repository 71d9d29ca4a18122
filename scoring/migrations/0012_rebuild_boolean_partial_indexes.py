"""Rebuilds a partial index, for the reason that annotation's migration 0008 gives."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("scoring", "0011_rename_models_and_fields")]
    operations = [
        migrations.RemoveConstraint("modelversion", "one_active_model"),
        migrations.AddConstraint(
            "modelversion",
            models.UniqueConstraint(
                condition=models.Q(is_active=True), fields=("partition",), name="one_active_model"
            ),
        ),
    ]
