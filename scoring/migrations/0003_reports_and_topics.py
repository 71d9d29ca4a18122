import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0004_remove_single_shelf_fields'),
        ('scoring', '0002_keywords_table'),
    ]

    operations = [
        migrations.CreateModel(
            name='Markup',
            fields=[
                ('text', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='markup', serialize=False, to='annotation.text')),
                ('outline', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Topic',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('vector', models.BinaryField()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name='modelversion',
            name='one_active_model',
        ),
        migrations.AddField(
            model_name='analysis',
            name='embedding',
            field=models.BinaryField(default=b''),
        ),
        migrations.AddField(
            model_name='analysis',
            name='patterns',
            field=models.BigIntegerField(default=0, help_text='A bit for each one that occurs.'),
        ),
        migrations.AddField(
            model_name='modelversion',
            name='shelf',
            field=models.CharField(default='en-cefr', max_length=20),
        ),
        migrations.AddField(
            model_name='score',
            name='patterns',
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='score',
            name='words',
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name='modelversion',
            name='scale',
            field=models.CharField(choices=[('esl', 'ESL'), ('cefr', 'CEFR'), ('ru-grade', 'school grade')], max_length=10),
        ),
        migrations.AddConstraint(
            model_name='modelversion',
            constraint=models.UniqueConstraint(condition=models.Q(('is_active', True)), fields=('shelf',), name='one_active_model'),
        ),
        migrations.AddField(
            model_name='topic',
            name='text',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='topic', to='annotation.text'),
        ),
        migrations.DeleteModel(
            name='Keywords',
        ),
    ]
