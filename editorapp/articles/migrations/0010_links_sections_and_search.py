from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_CREATE = {
    "sqlite": [
        r"""
        CREATE VIRTUAL TABLE articles_searchindex USING fts5(
            grams, content='', detail=none,
            tokenize="ascii tokenchars '!#$%&()*+,-./:;<=>?@[\]^_`{|}~'"
        )
        """
    ],
    "postgresql": [
        "CREATE TABLE articles_searchindex (rowid bigint PRIMARY KEY, grams integer[] NOT NULL)",
        # Stored apart from the ids, which are all that a search reads.
        "ALTER TABLE articles_searchindex ALTER grams SET STORAGE EXTERNAL, SET (toast_tuple_target = 128)",
        "CREATE INDEX articles_by_gram ON articles_searchindex USING gin (grams)",
        # For a common word, the planner would otherwise read every array.
        """
        CREATE FUNCTION articles_search(integer[]) RETURNS SETOF bigint
        LANGUAGE sql STABLE SET enable_seqscan = off
        AS 'SELECT rowid FROM articles_searchindex WHERE grams @> $1'
        """,
    ],
}


def create_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Create the empty index, in place of any that a restore has left. `migrate` then fills it."""
    drop_index(apps, editor)
    for statement in _CREATE[editor.connection.vendor]:
        editor.execute(statement, None)


def drop_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    editor.execute("DROP TABLE IF EXISTS articles_searchindex")
    if editor.connection.vendor == "postgresql":
        editor.execute("DROP FUNCTION IF EXISTS articles_search")


class Migration(migrations.Migration):
    dependencies = [
        ("articles", "0009_archive_indexes"),
    ]

    operations = [
        migrations.AddField(
            model_name="article",
            name="former_sections",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="article",
            name="section",
            field=models.CharField(blank=True, default="", max_length=100),
        ),
        migrations.AddField(
            model_name="article",
            name="summary_text",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="article",
            name="url",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.RunPython(create_index, drop_index),
    ]
