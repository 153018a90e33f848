import re

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

JAPANESE = re.compile(r"[\u3041-\u30fa\u3400-\u9fff\uff66-\uff9d]")
LATIN = re.compile(r"[A-Za-z]")


def is_english(text: str) -> bool:
    opening = text.lstrip()[:2000]
    return len(LATIN.findall(opening)) > 10 * len(JAPANESE.findall(opening))


def fill(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    revisions = apps.get_model("articles", "Revision").objects.using(editor.connection.alias)
    last = 0
    while rows := list(
        revisions.filter(pk__gt=last).order_by("pk").values_list("pk", "title", "body")[:500]
    ):
        english = [pk for pk, title, body in rows if is_english(f"{title}\n{body}")]
        revisions.filter(pk__in=english).update(language="en")
        last = rows[-1][0]


class Migration(migrations.Migration):
    dependencies = [("articles", "0004_language")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
