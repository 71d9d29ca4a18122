from django.db import migrations

# Not frozen: the index must use the same stemmer as the queries.
from scoring.engine.stems import extract_stems

MAX_TITLE_LENGTH = 1000
MAX_DISTINCT_STEM_COUNT = 40_000

CREATE = {
    "sqlite": ["CREATE VIRTUAL TABLE scoring_keywords USING fts5(title, body, tokenize='ascii')"],
    "postgresql": [
        """CREATE TABLE scoring_keywords (
            rowid bigint PRIMARY KEY, title tsvector, words tsvector, stems text)
            WITH (toast_tuple_target = 128)""",
        # A search visits every matching row, so the rows are kept small enough to stay in memory.
        """ALTER TABLE scoring_keywords ALTER words SET STORAGE EXTERNAL,
            ALTER title SET STORAGE MAIN, ALTER stems SET STORAGE MAIN""",
        "CREATE INDEX scoring_keywords_title ON scoring_keywords USING gin (title)",
        "CREATE INDEX scoring_keywords_words ON scoring_keywords USING gin (words)",
    ],
}
INSERT = {
    "sqlite": "INSERT INTO scoring_keywords (rowid, title, body) VALUES (%s, %s, %s)",
    "postgresql": """INSERT INTO scoring_keywords (rowid, title, words, stems) VALUES (
        %s, to_tsvector('simple', %s),
        setweight(to_tsvector('simple', %s), 'A') || to_tsvector('simple', %s), %s)""",
}


def build_insert_parameters(vendor, text_id, title, body):
    """Return the parameters of `INSERT[vendor]` for a text. All texts were English."""
    title_stems, body_stems = extract_stems(title[:MAX_TITLE_LENGTH], "en"), extract_stems(body, "en")
    stemmed_title = " ".join(title_stems)
    if vendor == "sqlite":
        return text_id, stemmed_title, " ".join(body_stems)
    vocabulary = set(list(dict.fromkeys(body_stems))[:MAX_DISTINCT_STEM_COUNT])
    indexed_body = " ".join(stem for stem in body_stems if stem in vocabulary)
    all_stems = " ".join(["", *title_stems, "/", *body_stems, ""])
    return text_id, stemmed_title, stemmed_title, indexed_body, all_stems


def rebuild(apps, schema_editor):
    vendor = schema_editor.connection.vendor
    schema_editor.execute("DROP TABLE scoring_keywords")
    for statement in CREATE[vendor]:
        schema_editor.execute(statement)
    texts = apps.get_model("annotation", "Text").objects.order_by("pk")
    last = 0
    while rows := list(texts.filter(pk__gt=last).values_list("pk", "title", "body")[:1000]):
        parameters = [build_insert_parameters(vendor, *row) for row in rows]
        with schema_editor.connection.cursor() as cursor:
            cursor.executemany(INSERT[vendor], parameters)
        last = rows[-1][0]


class Migration(migrations.Migration):
    dependencies = [("scoring", "0003_reports_and_topics")]
    operations = [migrations.RunPython(rebuild)]
