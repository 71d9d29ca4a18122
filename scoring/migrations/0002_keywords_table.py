from django.db import migrations

CREATE = {
    "sqlite": [
        """CREATE VIRTUAL TABLE scoring_keywords USING fts5(
            title, body, content='annotation_text', content_rowid='id',
            tokenize='porter unicode61 remove_diacritics 2')"""
    ],
    "postgresql": [
        "CREATE TABLE scoring_keywords (rowid bigint PRIMARY KEY, scoring_keywords tsvector)",
        "CREATE INDEX scoring_keywords_gin ON scoring_keywords USING gin (scoring_keywords)",
    ],
}


def create(apps, schema_editor):
    for statement in CREATE[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop(apps, schema_editor):
    schema_editor.execute("DROP TABLE scoring_keywords")


class Migration(migrations.Migration):
    dependencies = [("scoring", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
