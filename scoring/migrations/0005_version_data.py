from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("scoring", "0004_stemmed_keywords")]

    operations = [
        migrations.AddField(
            model_name="modelversion",
            name="data",
            field=models.JSONField(default=list, help_text="Each text's id, label and weight."),
        )
    ]
