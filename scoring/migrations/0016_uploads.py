import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0015_word_corrections"),
        ("scoring", "0015_model_refits"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
                ("options", models.JSONField(default=dict)),
                ("fingerprint", models.CharField(blank=True, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="UploadChunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attachment_name", models.CharField(blank=True, max_length=100)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="UploadItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("claimed_by", models.CharField(blank=True, max_length=300)),
                (
                    "attempt_count",
                    models.PositiveSmallIntegerField(db_column="attempts", default=0),
                ),
                ("error", models.TextField(blank=True)),
                ("index", models.PositiveIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("file", "File"),
                            ("entry", "Archive Entry"),
                            ("url", "Url"),
                            ("records", "Records"),
                            ("ratings", "Ratings"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.TextField()),
                ("byte_count", models.PositiveBigIntegerField(default=0)),
                ("is_staged", models.BooleanField(default=True)),
                ("is_urgent", models.BooleanField(default=False)),
                ("adding_started_at", models.DateTimeField(null=True)),
                ("character_count", models.PositiveBigIntegerField(default=0)),
                ("new_text_count", models.PositiveIntegerField(default=0)),
                ("duplicate_count", models.PositiveIntegerField(default=0)),
                ("summary", models.TextField(blank=True)),
                ("warnings", models.JSONField(default=list)),
                ("review_url_name", models.CharField(blank=True, max_length=100)),
                ("review_prompt", models.CharField(blank=True, max_length=200)),
                ("review_data", models.JSONField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="analysis",
            name="is_deferred",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="analysis",
            name="requested_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="analysis",
            index=models.Index(
                fields=["status", "is_deferred", "is_urgent", "requested_by", "text"],
                name="analysis_user_queue",
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="uploads",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="uploaditem",
            name="text",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotation.text",
            ),
        ),
        migrations.AddField(
            model_name="uploaditem",
            name="upload",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="items",
                to="scoring.upload",
            ),
        ),
        migrations.AddField(
            model_name="uploadchunk",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="chunks",
                to="scoring.uploaditem",
            ),
        ),
        migrations.AddIndex(
            model_name="uploaditem",
            index=models.Index(fields=["status", "is_urgent"], name="upload_item_queue"),
        ),
    ]
