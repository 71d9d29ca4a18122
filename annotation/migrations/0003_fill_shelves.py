from django.db import migrations

# Not frozen: MinHash keys are stored, so this function's output never changes.
from annotation.ingestion.text.minhash import compute_minhash_keys


def fill(apps, schema_editor):
    Rater, School, Severity, Sketch, Text = (
        apps.get_model("annotation", name)
        for name in ("Rater", "School", "Severity", "Sketch", "Text")
    )
    for school in School.objects.all():
        school.scale_keys = {"en": school.scale_key}
        school.save()
    Severity.objects.bulk_create(
        Severity(rater=rater, shelf="en-cefr", value=rater.severity)
        for rater in Rater.objects.exclude(severity=0)
    )
    bodies = Text.objects.values_list("pk", "body").iterator()
    Sketch.objects.bulk_create(
        (Sketch(text_id=pk, key=key) for pk, body in bodies for key in compute_minhash_keys(body)), 5000
    )


class Migration(migrations.Migration):
    dependencies = [("annotation", "0002_shelves_and_privacy")]
    operations = [migrations.RunPython(fill)]
