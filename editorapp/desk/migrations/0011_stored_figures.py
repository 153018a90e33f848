from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import OuterRef, Subquery

from summarizer.evaluation.distance import edit_distance

_BATCH_SIZE = 5000


def fill_figures(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Work out what the reports need of the submitted edits. Their warnings are not known."""
    edits, summaries, revisions = (
        apps.get_model(name).objects.using(editor.connection.alias)
        for name in ("desk.Edit", "desk.Summary", "articles.Revision")
    )
    # The oldest comes last, and stays. As a subquery, this takes SQLite minutes.
    newest_first = summaries.order_by("-pk").values_list("article", "slot", "edit", "published_at")
    firsts = {(article, slot): (edit, time) for article, slot, edit, time in newest_first}
    published = dict(firsts.values())
    first_revision = revisions.filter(article=OuterRef("claim__article")).order_by("number")
    rows = edits.filter(state="submitted").order_by("pk")
    rows = rows.values_list(
        "pk", "draft__text", "text", Subquery(first_revision.values("received_at")[:1])
    )
    last = 0
    while batch := list(rows.filter(pk__gt=last)[:_BATCH_SIZE]):
        figures = [
            (
                None if draft is None else edit_distance(draft, final),
                (published[pk] - arrived_at).total_seconds() if pk in published else None,
                pk,
            )
            for pk, draft, final, arrived_at in batch
        ]
        with editor.connection.cursor() as cursor:  # bulk_update is many times slower.
            cursor.executemany(
                "UPDATE desk_edit SET edit_distance = %s, publication_seconds = %s WHERE id = %s",
                figures,
            )
        last = batch[-1][0]


class Migration(migrations.Migration):
    dependencies = [("desk", "0010_unrated_articles_and_ends")]
    operations = [
        migrations.AddField("edit", "draft_length", models.FloatField(blank=True, null=True)),
        migrations.AddField("edit", "final_length", models.FloatField(blank=True, null=True)),
        migrations.AddField(
            "edit", "edit_distance", models.PositiveIntegerField(blank=True, null=True)
        ),
        migrations.AddField(
            "edit", "publication_seconds", models.FloatField(blank=True, null=True)
        ),
        migrations.AddField(
            "edit", "warnings_shown", models.PositiveSmallIntegerField(blank=True, null=True)
        ),
        migrations.AddField(
            "edit", "warnings_acted_on", models.PositiveSmallIntegerField(blank=True, null=True)
        ),
        migrations.AddField("edit", "warned_words", models.JSONField(blank=True, null=True)),
        migrations.RunPython(fill_figures, migrations.RunPython.noop),
    ]
