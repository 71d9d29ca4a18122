"""Adds the keys that the first release omitted from `Job.options` and `ModelVersion.comparison`."""

from django.db import migrations

FIRST_RELEASE_PARTITION_KEY = "en-cefr"
COMPARISON_DEFAULTS = {
    "formula": None,
    "commonest": None,
    "active_fingerprint": None,
    "left_out": 0,
    "is_flattering": False,
    "teachers": None,
    "levels": [],
    "curve": [],
    "changes": None,
}


def add_job_partition(job_model):
    """Set the "shelf" option of each training or study job that has none."""
    jobs = job_model.objects.filter(kind__in=("train", "study"))
    for job_id, options in list(jobs.values_list("pk", "options")):
        if "shelf" not in options:
            # SQLite compares JSON as text, so the key order must match that of new jobs.
            jobs.filter(pk=job_id).update(options={"shelf": FIRST_RELEASE_PARTITION_KEY, **options})


def add_comparison_defaults(version_model):
    """Add the missing keys of `COMPARISON_DEFAULTS` to each version's `comparison`."""
    versions = version_model.objects.all()
    for version_id, comparison in list(versions.values_list("pk", "comparison")):
        if COMPARISON_DEFAULTS.keys() - comparison.keys():
            versions.filter(pk=version_id).update(comparison=COMPARISON_DEFAULTS | comparison)


def add_missing_keys(apps, schema_editor):
    add_job_partition(apps.get_model("scoring", "Job"))
    add_comparison_defaults(apps.get_model("scoring", "ModelVersion"))


class Migration(migrations.Migration):
    dependencies = [("scoring", "0007_score_requests")]
    operations = [migrations.RunPython(add_missing_keys, migrations.RunPython.noop)]
