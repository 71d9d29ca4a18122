"""Adds the word corrections table, and the timestamp that invalidates cached word lists."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0014_duplicate_uploads'),
    ]

    operations = [
        migrations.AddField(
            model_name='wordlist',
            name='updated_at',
            field=models.DateTimeField(auto_now=True),
        ),
        migrations.CreateModel(
            name='WordCorrection',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('partition', models.CharField(max_length=20)),
                ('key', models.TextField(help_text='The result of `make_word_key(word)`.')),
                ('word', models.CharField(max_length=100)),
                ('difficulty', models.FloatField()),
                ('corrected_at', models.DateTimeField(auto_now=True)),
                ('corrected_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('partition', 'key'), name='one_word_correction')],
            },
        ),
    ]
