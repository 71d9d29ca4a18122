import annotation.models.users
import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Severity',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('shelf', models.CharField(max_length=20)),
                ('value', models.FloatField()),
            ],
            options={
                'verbose_name_plural': 'severities',
            },
        ),
        migrations.CreateModel(
            name='Sketch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BigIntegerField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='Tag',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='WordList',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('shelf', models.CharField(max_length=20)),
                ('name', models.TextField()),
                ('size', models.PositiveIntegerField()),
                ('difficulties', models.JSONField(help_text='By word, the level at which it is known.')),
            ],
        ),
        migrations.RemoveConstraint(
            model_name='levelguide',
            name='one_guide',
        ),
        migrations.RemoveIndex(
            model_name='text',
            name='text_by_rating_count',
        ),
        migrations.RemoveIndex(
            model_name='text',
            name='text_by_shuffle',
        ),
        migrations.RemoveIndex(
            model_name='text',
            name='text_by_collection',
        ),
        migrations.RemoveIndex(
            model_name='text',
            name='text_levels',
        ),
        migrations.RemoveIndex(
            model_name='text',
            name='text_rated',
        ),
        migrations.AddField(
            model_name='levelguide',
            name='shelf',
            field=models.CharField(default='en-cefr', max_length=20),
        ),
        migrations.AddField(
            model_name='school',
            name='scale_keys',
            field=models.JSONField(default=dict, help_text='By language code.'),
        ),
        migrations.AddField(
            model_name='text',
            name='deleted_at',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='text',
            name='private_to',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='private_texts', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='text',
            name='shelf',
            field=models.CharField(default='en-cefr', max_length=20),
        ),
        migrations.AddField(
            model_name='user',
            name='languages',
            field=models.JSONField(default=annotation.models.users.get_default_languages, help_text='Those she may rate.'),
        ),
        migrations.AlterField(
            model_name='levelguide',
            name='scale',
            field=models.CharField(choices=[('esl', 'ESL'), ('cefr', 'CEFR'), ('ru-grade', 'school grade')], max_length=10),
        ),
        migrations.AlterField(
            model_name='rating',
            name='scale',
            field=models.CharField(choices=[('esl', 'ESL'), ('cefr', 'CEFR'), ('ru-grade', 'school grade')], max_length=10),
        ),
        migrations.AddField(
            model_name='text',
            name='short_licence',
            field=models.GeneratedField(db_persist=True, expression=django.db.models.functions.text.Left('licence', 100), output_field=models.TextField()),
        ),
        migrations.AlterField(
            model_name='text',
            name='checksum',
            field=models.CharField(max_length=64),
        ),
        # Changes nothing, but has SQLite rebuild the table with the body as its last column again.
        migrations.SeparateDatabaseAndState(state_operations=[
            migrations.AlterField(model_name='text', name='body', field=models.TextField(null=True)),
        ]),
        migrations.AlterField(model_name='text', name='body', field=models.TextField()),
        migrations.AddIndex(
            model_name='text',
            index=models.Index(condition=models.Q(('deleted_at__isnull', True), ('private_to__isnull', True), ('open_for_rating', True)), fields=['shelf', 'rating_count', 'shuffle'], name='text_by_rating_count'),
        ),
        migrations.AddIndex(
            model_name='text',
            index=models.Index(condition=models.Q(('deleted_at__isnull', True), ('private_to__isnull', True), ('open_for_rating', True)), fields=['shelf', 'shuffle'], name='text_by_shuffle'),
        ),
        migrations.AddIndex(
            model_name='text',
            index=models.Index(condition=models.Q(('deleted_at__isnull', True), ('private_to__isnull', True)), fields=['shelf', 'collection', 'open_for_rating'], name='text_by_collection'),
        ),
        migrations.AddIndex(
            model_name='text',
            index=models.Index(fields=['shelf', 'id', 'deleted_at', 'private_to', 'teacher_difficulty', 'publisher_difficulty', 'short_licence'], name='text_levels'),
        ),
        migrations.AddIndex(
            model_name='text',
            index=models.Index(condition=models.Q(('deleted_at__isnull', True), ('private_to__isnull', True), ('teacher_difficulty__isnull', False)), fields=['shelf', 'teacher_difficulty', 'deleted_at', 'private_to'], name='text_rated'),
        ),
        migrations.AddIndex(
            model_name='text',
            index=models.Index(condition=models.Q(('deleted_at__isnull', False)), fields=['deleted_at'], name='text_deleted'),
        ),
        migrations.AddConstraint(
            model_name='levelguide',
            constraint=models.UniqueConstraint(fields=('shelf', 'scale', 'number'), name='one_guide'),
        ),
        migrations.AddConstraint(
            model_name='text',
            constraint=models.UniqueConstraint(condition=models.Q(('deleted_at__isnull', True), ('private_to__isnull', True)), fields=('checksum', 'shelf'), name='one_shared_copy'),
        ),
        migrations.AddConstraint(
            model_name='text',
            constraint=models.UniqueConstraint(condition=models.Q(('deleted_at__isnull', True), ('private_to__isnull', False)), fields=('checksum', 'shelf', 'private_to'), name='one_private_copy'),
        ),
        migrations.AddField(
            model_name='severity',
            name='rater',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='severities', to='annotation.rater'),
        ),
        migrations.AddField(
            model_name='sketch',
            name='text',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sketches', to='annotation.text'),
        ),
        migrations.AddField(
            model_name='tag',
            name='text',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tags', to='annotation.text'),
        ),
        migrations.AddConstraint(
            model_name='wordlist',
            constraint=models.UniqueConstraint(fields=('shelf', 'name'), name='one_word_list'),
        ),
        migrations.AddConstraint(
            model_name='severity',
            constraint=models.UniqueConstraint(fields=('rater', 'shelf'), name='one_severity'),
        ),
        migrations.AddConstraint(
            model_name='tag',
            constraint=models.UniqueConstraint(fields=('name', 'text'), name='one_tag'),
        ),
    ]
