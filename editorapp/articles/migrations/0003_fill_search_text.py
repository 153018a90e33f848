import unicodedata

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def fill(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    revisions = apps.get_model("articles", "Revision").objects.using(editor.connection.alias)
    last = 0
    while rows := list(
        revisions.filter(pk__gt=last)
        .order_by("pk")
        .values_list("pk", "article__key", "title", "body")[:500]
    ):
        for pk, key, title, body in rows:
            text = unicodedata.normalize("NFKC", f"{key}\n{title}\n{body}")
            revisions.filter(pk=pk).update(search_text=text.casefold().replace("〜", "~"))
        last = rows[-1][0]


class Migration(migrations.Migration):
    dependencies = [("articles", "0002_urgency_and_search")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
