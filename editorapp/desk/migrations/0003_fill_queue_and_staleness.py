from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F


def mark(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    claims, summaries, revisions = (
        apps.get_model(name).objects.using(editor.connection.alias)
        for name in ("desk.Claim", "desk.Summary", "articles.Revision")
    )
    claims.exclude(submitted_at=None).update(ratings_asked=True)
    summaries.update(changed_at=F("published_at"))
    outdated = summaries.filter(is_current=True, edit__claim__revision__is_current=False)
    for summary in list(outdated):
        updated_at = revisions.get(article=summary.article_id, is_current=True).received_at
        summary.stale_at = summary.changed_at = max(updated_at, summary.published_at)
        summary.save()


def fill_queue(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    claims, summaries, revisions, entries = (
        apps.get_model(name).objects.using(editor.connection.alias)
        for name in ("desk.Claim", "desk.Summary", "articles.Revision", "desk.Entry")
    )
    stale = set(summaries.exclude(stale_at=None).values_list("article", flat=True))
    settled = claims.exclude(submitted_at=None).values("revision")
    waiting = revisions.filter(is_current=True).exclude(pk__in=settled).values_list("pk", "article")
    entries.bulk_create(
        entries.model(revision_id=pk, article_id=article, priority=3 if article in stale else 0)
        for pk, article in waiting
    )


class Migration(migrations.Migration):
    dependencies = [("desk", "0002_review_and_feeds")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop) for step in (mark, fill_queue)
    ]
