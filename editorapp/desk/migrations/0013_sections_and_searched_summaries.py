import unicodedata
from collections import defaultdict

import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def fill(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    # The index must hold the summaries too, so any entries that it has already are made again.
    if editor.connection.vendor == "sqlite":
        editor.execute(
            "INSERT INTO articles_searchindex (articles_searchindex) VALUES ('delete-all')"
        )
    else:
        editor.execute("TRUNCATE articles_searchindex")
    summaries = apps.get_model("desk", "Summary").objects.using(editor.connection.alias)
    live = summaries.filter(is_current=True, withdrawn_at=None)
    last = summaries.aggregate(last=models.Max("article"))["last"] or 0
    for start in range(0, last + 1, 5000):
        texts = defaultdict(list)
        batch = live.filter(article__gte=start, article__lt=start + 5000)
        for article_id, text in batch.values_list("article", "text"):
            texts[article_id].append(
                unicodedata.normalize("NFKC", text).casefold().replace("〜", "~")
            )
        with editor.connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE articles_article SET summary_text = %s WHERE id = %s",
                [("\n".join(own), article_id) for article_id, own in texts.items()],
            )


class Migration(migrations.Migration):
    dependencies = [
        ("articles", "0010_links_sections_and_search"),
        ("desk", "0012_handovers"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ChosenSection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "editor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("editor", "name"), name="chosen_once")
                ],
            },
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
