from django.db import migrations

# For each table, its column of text ids and the columns whose changes matter to a search.
WATCHED = {
    "annotation_text": (
        "id",
        "shelf, private_to_id, added_by_id, deleted_at, word_count, licence, "
        "teacher_difficulty, publisher_difficulty",
    ),
    "scoring_score": ("text_id", "difficulty, words, patterns"),
}


def create(apps, schema_editor):
    is_sqlite = schema_editor.connection.vendor == "sqlite"
    key = "integer PRIMARY KEY AUTOINCREMENT" if is_sqlite else "bigserial PRIMARY KEY"
    schema_editor.execute(
        f"CREATE TABLE scoring_change (id {key}, text_id bigint NOT NULL, "
        "token double precision NOT NULL DEFAULT (random()))"
    )
    # A reader needs a row to remember its place by.
    schema_editor.execute("INSERT INTO scoring_change (text_id) VALUES (0)")
    for table, (text_id, columns) in WATCHED.items():
        for event, row in (("INSERT", "NEW"), (f"UPDATE OF {columns}", "NEW"), ("DELETE", "OLD")):
            name = f"{table}_logs_{event.split()[0].lower()}"
            trigger = f"CREATE TRIGGER {name} AFTER {event} ON {table} FOR EACH ROW"
            log = f"INSERT INTO scoring_change (text_id) VALUES ({row}.{text_id});"
            if is_sqlite:
                schema_editor.execute(f"{trigger} BEGIN {log} END")
            else:
                schema_editor.execute(
                    f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql "
                    f"AS $$ BEGIN {log} RETURN NULL; END $$"
                )
                schema_editor.execute(f"{trigger} EXECUTE FUNCTION {name}()")


class Migration(migrations.Migration):
    dependencies = [("annotation", "0005_tokens"), ("scoring", "0005_version_data")]
    operations = [migrations.RunPython(create)]
