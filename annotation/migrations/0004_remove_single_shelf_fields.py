from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("annotation", "0003_fill_shelves")]
    operations = [
        migrations.RemoveField(model_name="rater", name="severity"),
        migrations.RemoveField(model_name="school", name="scale_key"),
    ]
